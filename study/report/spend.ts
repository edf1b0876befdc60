// What a run has cost: by tick for its charts, and in all as its summary says.
import { Ledger } from '../../runtime/model/ledger.js';
import { exact } from '../../runtime/model/prices.js';
import { Spend } from '../../runtime/model/spend.js';
import type { Spent } from '../../runtime/text.js';
import type { RunReader } from '../tables/reader.js';
import { tapedCalls } from '../tables/side-files.js';
import type { TickSpend } from './data.js';

export const NOTHING_SPENT: Spent = { costUsd: 0, unconfirmedUsd: 0, unpricedCalls: 0 };

/** The table `calls` leaves out an unfinished tick, which was paid for all the same, so this goes by the tape. */
export function costOf({ layout }: RunReader): Spent {
  const [spend, ledger] = [new Spend(), new Ledger(layout.ledger)];
  ledger.close();
  for (const { model, usd, inherited } of tapedCalls(layout)) if (!inherited) spend.add({ model, usd });
  return { costUsd: exact(spend.usd), unconfirmedUsd: exact(ledger.heldUsd), unpricedCalls: spend.unpricedCalls };
}

/** What the run itself paid in each tick. Empty if no provider answered. */
export function spendByTick(run: RunReader): TickSpend[] {
  const spends = Array.from({ length: run.ticks }, (_, tick) => ({ tick, usd: 0, inputTokens: 0, cachedTokens: 0 }));
  let isTaped = false;
  for (const { tick, costUsd, inputTokens, cacheReadTokens, inherited, afterwards } of run.rows('calls')) {
    const spend = spends[Math.max(0, Math.min(tick, run.ticks - 1))];
    if (!spend || inherited || afterwards) continue;
    spend.usd += costUsd ?? 0;
    spend.inputTokens += inputTokens ?? 0;
    spend.cachedTokens += cacheReadTokens ?? 0;
    isTaped = true;
  }
  return isTaped ? spends : [];
}
