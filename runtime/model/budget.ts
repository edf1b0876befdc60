import { Pause } from '../errors.js';
import type { BatchOrder, Hold, Ledger } from './ledger.js';
import { dollars } from './prices.js';
import type { Spend } from './spend.js';

/** Holds the rule that money spent, plus the worst case of all that is unaccounted for, never passes the limit. */
export class Budget {
  private inFlight = 0;
  private waiting: (() => void)[] = [];

  constructor(
    private readonly limitUsd: number,
    private readonly spend: Spend,
    private readonly ledger: Ledger,
  ) {}

  get leftUsd(): number {
    return this.limitUsd - this.spend.usd - this.ledger.heldUsd;
  }

  /**
   * Nothing if `usd` fits now, and otherwise a wait after which to ask again. Calls in flight mostly cost far less
   * than their worst case, so it pauses only when none is left.
   */
  shortOf(usd: number): Promise<void> | undefined {
    if (usd === 0 || usd <= this.leftUsd) return undefined;
    if (this.inFlight === 0) throw this.exhausted(usd);
    return new Promise((resolve) => this.waiting.push(resolve));
  }

  /** Runs `send` once `usd` fits. `send` releases its hold when it knows what was billed; an open one counts as spent. */
  async within<T>(usd: number, send: (hold: Hold) => Promise<T>, batch?: BatchOrder): Promise<T> {
    for (let short = this.shortOf(usd); short; short = this.shortOf(usd)) await short;
    const hold = this.ledger.hold(usd, batch);
    this.inFlight++;
    try {
      return await send(hold);
    } finally {
      this.inFlight--;
      // Not at once: if this call failed, its rate limit or pause must take hold before the next is sent.
      for (const wake of this.waiting.splice(0)) setImmediate(wake);
    }
  }

  private exhausted(usd: number): Pause {
    const held =
      this.ledger.heldUsd > 0 ? `, up to ${dollars(this.ledger.heldUsd)} may be billed for lost replies` : '';
    return new Pause(
      'budget',
      `The budget of ${dollars(this.limitUsd)} cannot cover another call: ${dollars(this.spend.usd)} is spent${held}, ` +
        `and the next could cost up to ${dollars(usd)}. Raise --budget to go on.`,
    );
  }
}
