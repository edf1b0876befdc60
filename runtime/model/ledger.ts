import { randomBytes } from 'node:crypto';
import { Appender } from '../ndjson.js';
import type { TapeKey } from './tape.js';

export interface BatchOrder {
  model: string;
  /** Wall-clock time just before it was submitted. */
  at: number;
  /** In the order of their ids. */
  items: TapeKey[];
  /** The provider's id, once it is known. */
  id?: string;
}

/** Money set aside for a request that has been sent and not yet accounted for. */
export interface Hold {
  hold: string;
  usd: number;
  batch?: BatchOrder;
}

type Entry = Hold | { submitted: string; id: string } | { released: string };

/**
 * What is out with a provider, written before it is sent. After a crash it tells what may have been billed
 * with no reply on the tape, and which batches are waiting to be collected.
 */
export class Ledger {
  readonly open = new Map<string, Hold>();
  /** The sum of the open holds. */
  heldUsd = 0;
  /** Every batch that this run is known to own. */
  readonly batchIds = new Set<string>();
  private readonly file: Appender;

  constructor(path: string) {
    this.file = Appender.reopen<Entry>(path, (entry) => this.apply(entry));
  }

  hold(usd: number, batch?: BatchOrder): Hold {
    const hold = { hold: randomBytes(8).toString('hex'), usd, batch };
    this.write(hold);
    if (batch) this.file.sync();
    return hold;
  }

  submitted({ hold }: Hold, id: string): void {
    this.write({ submitted: hold, id });
    this.file.sync();
  }

  release({ hold }: Hold): void {
    this.write({ released: hold });
  }

  close(): void {
    this.file.close();
  }

  private write(entry: Entry): void {
    this.file.add(JSON.stringify(entry));
    this.file.flush();
    this.apply(entry);
  }

  private apply(entry: Entry): void {
    if ('hold' in entry) {
      this.open.set(entry.hold, entry);
      this.heldUsd += entry.usd;
    } else if ('submitted' in entry) {
      const batch = this.open.get(entry.submitted)?.batch;
      if (batch) batch.id = entry.id;
      this.batchIds.add(entry.id);
    } else {
      this.heldUsd -= this.open.get(entry.released)?.usd ?? 0;
      this.open.delete(entry.released);
      if (this.open.size === 0) this.heldUsd = 0;
    }
  }
}
