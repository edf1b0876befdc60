import { Pause } from '../errors.js';
import { counted, dollars } from '../text.js';
import type { Claim, Hold, Ledger } from './ledger.js';
import type { Spend } from './spend.js';

export interface Allowance {
  budgetUsd: number;
  /** How many calls may be made of whose cost nothing is known. */
  maxCalls: number;
}

/** Holds the rule that money spent, plus the worst case of all that is unaccounted for, never passes the limit. */
export class Budget {
  private inFlight = 0;
  private waiting: (() => void)[] = [];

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
  shortOf({ usd, unpriced }: Claim): Promise<void> | undefined {
    const fits = unpriced ? this.leftCalls > 0 && this.leftUsd > 0 : usd === 0 || usd <= this.leftUsd;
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
    try {
      return await send(hold);
    } finally {
      this.inFlight--;
      // Not at once: if this call failed, its rate limit or pause must take hold before the next is sent.
      for (const wake of this.waiting.splice(0)) setImmediate(wake);
    }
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
