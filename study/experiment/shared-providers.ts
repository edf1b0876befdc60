import { readRecords } from '../../runtime/chain.js';
import type { Order } from '../../runtime/model/account.js';
import type { NotWorking } from '../../runtime/model/health.js';
import type { Ledger } from '../../runtime/model/ledger.js';
import { Remote, type RemoteSettings } from '../../runtime/model/remote.js';
import type { Reply } from '../../runtime/model/request.js';
import { checkSpend } from '../../runtime/model/spend.js';
import { keyText, Tape, type TapeEntry } from '../../runtime/model/tape.js';
import { failureOf, type RelayedReplies } from './job.js';

/** How long a batch waits for a run that has not asked yet. Its worker may be dead. */
const GATHER_MS = 10_000;

/** A tape that also gives back what each reply cost. */
class PendingTape extends Tape {
  readonly entries = new Map<string, TapeEntry>();

  constructor(path: string) {
    super(path);
    for (const entry of readRecords<TapeEntry>(path)) this.entries.set(keyText(entry), entry);
  }

  override record(entry: TapeEntry): void {
    super.record(entry);
    this.entries.set(keyText(entry), entry);
  }
}

interface Asking {
  arm: string;
  orders: Order[];
  resolve(replies: Reply[]): void;
  reject(error: unknown): void;
}

/**
 * The one door to the providers for all the arms of a seed, wherever they run. So there is one budget, one rate limit
 * and one ledger of batches, no worker holds a key, and a reply is on this machine's disk before a worker sees it.
 */
export class SharedProviders {
  private readonly tape: PendingTape;
  private readonly remote: Remote;
  private readonly recovered: Promise<unknown>;
  /** The last fan-out of each arm. A dead worker's may still be in flight when its successor asks for the same. */
  private readonly turns = new Map<string, Promise<unknown>>();
  /** The arms whose next fan-out a batch waits for. */
  private readonly expected = new Set<string>();
  private gathered: Asking[] = [];
  private timer?: NodeJS.Timeout;
  private isSending = false;

  /** `spentBefore` is what the earlier seeds cost, and `knownUsd` what the experiment last knew itself to have spent. */
  constructor(
    private readonly settings: RemoteSettings,
    private readonly models: string[],
    path: string,
    ledger: Ledger,
    spentBefore: number,
    knownUsd: number,
  ) {
    this.tape = new PendingTape(path);
    this.tape.spend.usd += spentBefore;
    checkSpend(path, this.tape.spend, knownUsd);
    this.remote = new Remote(settings, this.tape, ledger);
    // An open batch is collected before any arm can ask for its items again. A failure here halts every later fetch.
    this.recovered = this.remote.fetch([]).catch(() => {});
  }

  /** By the whole experiment. */
  get spentUsd(): number {
    return this.tape.spend.usd;
  }

  notes(): string[] {
    return this.remote.notes();
  }

  expect(arm: string): void {
    this.expected.add(arm);
  }

  release(arm: string): void {
    this.expected.delete(arm);
    this.gather();
  }

  ask(arm: string, orders: Order[]): Promise<RelayedReplies> {
    const turn = (this.turns.get(arm) ?? this.recovered)
      .then(async () => ({ entries: await this.fetch(arm, orders) }))
      .catch((error) => ({ failure: failureOf(error, this.settings.signal) }));
    this.turns.set(arm, turn);
    return turn;
  }

  /** Waits for the calls in flight, since they are paid for. Gives the pause if the seed's model was not working. */
  async close(): Promise<NotWorking | undefined> {
    await Promise.all([this.recovered, ...this.turns.values()]);
    const pause = this.remote.health.endTick();
    if (pause) this.tape.withdraw(pause.replies());
    this.tape.close();
    return pause;
  }

  private async fetch(arm: string, given: Order[]): Promise<TapeEntry[]> {
    const stranger = given.find(({ request }) => !this.models.includes(request.settings.model));
    if (stranger) throw new RangeError('A worker asked for a model that is not in the design.');
    // Two arms may make the very same request, and each gets a reply of its own.
    const orders = given.map((order) => ({ ...order, key: { ...order.key, request: `${arm}/${order.key.request}` } }));
    const isTaped = orders.every(({ key }) => this.tape.has(key));
    const replies = isTaped ? [] : await (this.settings.batch ? this.inBatch(arm, orders) : this.remote.fetch(orders));
    return orders.map(({ key, request }, index) => ({
      ...(this.tape.entries.get(keyText(key)) ?? {
        ...key,
        model: request.settings.model,
        usd: 0,
        reply: replies[index] as Reply,
      }),
      request: key.request.slice(arm.length + 1),
    }));
  }

  private inBatch(arm: string, orders: Order[]): Promise<Reply[]> {
    return new Promise((resolve, reject) => {
      this.gathered.push({ arm, orders, resolve, reject });
      this.gather();
    });
  }

  /** A batch goes out once every run in progress has a fan-out in it. */
  private gather(): void {
    if (this.isSending || this.gathered.length === 0) return;
    const isAllIn = [...this.expected].every((arm) => this.gathered.some((each) => each.arm === arm));
    if (isAllIn) void this.send();
    else this.timer ??= setTimeout(() => this.send(), GATHER_MS);
  }

  private async send(): Promise<void> {
    clearTimeout(this.timer);
    const askings = this.gathered;
    [this.gathered, this.timer, this.isSending] = [[], undefined, true];
    try {
      const replies = await this.remote.fetch(askings.flatMap(({ orders }) => orders));
      for (const { orders, resolve } of askings) resolve(replies.splice(0, orders.length));
    } catch (error) {
      for (const { reject } of askings) reject(error);
    }
    this.isSending = false;
    this.gather();
  }
}
