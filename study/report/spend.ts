import { Spend } from '../../runtime/model/spend.js';
import type { Layout } from '../../sim/store/layout.js';
import { tapedCalls } from '../tables/side-files.js';
import type { TickSpend } from './data.js';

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
