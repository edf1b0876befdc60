import { Ledger } from '../../runtime/model/ledger.js';
import { exact } from '../../runtime/model/prices.js';
import { Spend } from '../../runtime/model/spend.js';
import type { Spent } from '../../runtime/text.js';
import type { Layout } from '../../sim/store/layout.js';
import { tapedCalls } from '../analysis/unchained.js';
import type { TickSpend } from './data.js';

export const NOTHING_SPENT: Spent = { costUsd: 0, unconfirmedUsd: 0, unpricedCalls: 0 };

/** As the run's summary gives it. */
export function costOf(layout: Layout, ticks: TickSpend[]): Spent {
  const ledger = new Ledger(layout.ledger);
  ledger.close();
  return {
    costUsd: exact(ticks.reduce((sum, { usd }) => sum + usd, 0)),
    unconfirmedUsd: exact(ledger.heldUsd),
    unpricedCalls: ticks.reduce((sum, { unpricedCalls }) => sum + unpricedCalls, 0),
  };
}

/** What the run itself paid in each tick, an unfinished one included. Empty if no provider answered. */
export function spendByTick(layout: Layout, ticks: number): TickSpend[] {
  const spends = Array.from({ length: ticks }, () => new Spend());
  let isTaped = false;
  for (const call of tapedCalls(layout)) {
    if (call.inherited) continue;
    const tick = Math.max(0, Math.min(call.tick, ticks));
    spends[tick] ??= new Spend();
    spends[tick].add({ model: call.model, usd: call.usd, usage: call.usage });
    isTaped = true;
  }
  if (!isTaped) return [];
  return spends.map(({ usd, inputTokens, cachedTokens, unpricedCalls }, tick) => ({
    tick,
    usd,
    inputTokens,
    cachedTokens,
    unpricedCalls,
  }));
}
