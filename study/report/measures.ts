import { fileSize } from '../../runtime/files.js';
import { Spend } from '../../runtime/model/spend.js';
import { numericProbes } from '../../sim/scenarios/study-fields.js';
import type { Layout } from '../../sim/store/layout.js';
import { History } from '../analysis/history.js';
import { Gauge, metricsByTick, type TickMetrics } from '../analysis/metrics.js';
import { tapedCalls } from '../analysis/unchained.js';
import type { TickSpend } from './data.js';

const INEQUALITY = ['activityGini', 'scoreGini', 'karmaGini', 'followerGini'];
/** Each point goes over every agent and all that was written. */
const POINTS_IF_LARGE = 10;
const LARGE_JOURNAL = 256 * 1024 * 1024;

/** Inequality, and the mean answer to each probe. */
export function chartedMetrics(dir: string): TickMetrics[] {
  const history = new History(dir);
  const probes = [...new Set(numericProbes(new Gauge(history, {}).questions.probes))].map(
    (name) => `probe.${name}.mean`,
  );
  const isLarge = fileSize(history.layout.journal) > LARGE_JOURNAL;
  return metricsByTick(dir, [...INEQUALITY, ...probes], isLarge ? POINTS_IF_LARGE : undefined);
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
    ...{ tick, usd, inputTokens, cachedTokens, unpricedCalls },
  }));
}
