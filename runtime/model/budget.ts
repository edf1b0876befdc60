import { Pause } from '../errors.js';
import { counted, dollars } from '../text.js';
import type { Claim, Hold, Ledger } from './ledger.js';
import type { Spend } from './spend.js';

export interface Allowance {
  budgetUsd: number;
  /** How many calls may be made of whose cost nothing is known. */
  maxCalls: number;
}

/** The share of what the budget has left that one provider's failures in a row may hold before the run pauses. */
const OUTAGE_SHARE = 1 / 3;

function add(sum: { usd: number; calls: number }, { usd, unpriced }: Claim, sign: 1 | -1): void {
  sum.usd += sign * usd;
  if (unpriced) sum.calls += sign;
}

/** Holds the rule that money spent, plus the worst case of all that is unaccounted for, never passes the limit. */
export class Budget {
  private inFlight = 0;
  private waiting: (() => void)[] = [];
  /** The holds of the requests in flight. */
  private readonly atStake = { usd: 0, calls: 0 };
  /** By provider: what its failures have left held since it last answered. */
  private readonly lost = new Map<string, { usd: number; calls: number }>();

  constructor(
    private readonly limits: Allowance,
    private readonly spend: Spend,
    private readonly ledger: Ledger,
  ) {}

  get leftUsd(): number {
    return this.limits.budgetUsd - this.spend.usd - this.ledger.heldUsd;
  }

  get leftCalls(): number {
    return this.limits.maxCalls - this.ledger.unpriced;
  }

  /**
   * Nothing if the claim fits now, and otherwise a wait after which to ask again. Calls in flight mostly cost far less
   * than their worst case, so it pauses only when none is left.
   */
  shortOf({ usd, unpriced, batch }: Claim): Promise<void> | undefined {
    // An outage fails all requests in flight at once. With what it has cost so far, they may hold half of what there is.
    const spare = { usd: 0, calls: 0 };
    for (const sum of this.inFlight === 0 || batch ? [] : [this.atStake, ...this.lost.values(), { usd, calls: 1 }]) {
      spare.usd += sum.usd;
      spare.calls += sum.calls;
    }
    const fits = unpriced
      ? this.leftCalls > spare.calls && this.leftUsd > 0
      : usd === 0 || usd <= this.leftUsd - spare.usd;
    if (fits) return undefined;
    if (this.inFlight === 0) throw unpriced && this.leftUsd > 0 ? this.uncounted() : this.exhausted(usd);
    return new Promise((resolve) => this.waiting.push(resolve));
  }

  /** Runs `send` once its claim fits. `send` releases its hold when it knows what was billed; an open one counts as spent. */
  async within<T>(claimOf: () => Claim, send: (hold: Hold) => Promise<T>): Promise<T> {
    let claim = claimOf();
    for (let short = this.shortOf(claim); short; short = this.shortOf(claim)) {
      await short;
      claim = claimOf();
    }
    const hold = this.ledger.hold(claim);
    this.inFlight++;
    add(this.atStake, hold, 1);
    try {
      return await send(hold);
    } finally {
      this.inFlight--;
      add(this.atStake, hold, -1);
      // Not at once: if this call failed, its rate limit or pause must take hold before the next is sent.
      for (const wake of this.waiting.splice(0)) setImmediate(wake);
    }
  }

  noteAnswer(provider: string): void {
    this.lost.delete(provider);
  }

  /** Counts a failure whose hold stays open, and pauses the run before an outage can use the budget up. */
  noteFailure(provider: string, hold: Hold, message: string): void {
    const lost = this.lost.get(provider) ?? { usd: 0, calls: 0 };
    this.lost.set(provider, lost);
    add(lost, hold, 1);
    const isTooMuch = (part: number, left: number) => part > 0 && part >= OUTAGE_SHARE * (part + left);
    const leftUsd = this.leftUsd + this.atStake.usd - hold.usd;
    const leftCalls = this.leftCalls + this.atStake.calls - Number(hold.unpriced ?? 0);
    if (isTooMuch(lost.usd, leftUsd) || isTooMuch(lost.calls, leftCalls))
      throw new Pause(
        'outage',
        `${provider} keeps failing, and may bill each failure, so the run stops before that uses up its budget. Last: ${message}`,
      );
  }

  private uncounted(): Pause {
    return new Pause(
      'calls',
      `No price is known and no cost was reported for ${counted(this.ledger.unpriced, 'call')}, so no budget can hold. ` +
        "Give the model's price with --prices FILE, or allow more calls with --max-calls.",
    );
  }

  private exhausted(usd: number): Pause {
    const held =
      this.ledger.heldUsd > 0 ? `, up to ${dollars(this.ledger.heldUsd)} may be billed for calls of unknown cost` : '';
    return new Pause(
      'budget',
      `The budget of ${dollars(this.limits.budgetUsd)} cannot cover another call: ${dollars(this.spend.usd)} is spent${held}, ` +
        `and the next could cost ${usd > 0 ? `up to ${dollars(usd)}` : 'anything'}. Raise --budget to go on.`,
    );
  }
}
