import { isDeepStrictEqual } from 'node:util';
import type { KnownEvent } from '../../features/events.js';
import { fileUnder } from '../../runtime/grouping.js';
import { contrast } from '../../sim/run/describe.js';
import { History } from './history.js';
import { gaugeAtEnd } from './metrics.js';

export interface RunDiff {
  identical: boolean;
  digests: [string, string];
  /** `line` is the same in both journals. `tick` is `null` before the first one. */
  firstDifference?: { line: number; tick: number | null; events: [string, string] };
  /** For each tick that both runs have: how many agents have by then done anything different. */
  diverged: { tick: number; agents: number }[];
  /** A value is `null` where that run gives the metric nothing to measure. */
  metrics: { metric: string; values: [number | null, number | null] }[];
  ruleBased: boolean;
}

function byAgent(events: KnownEvent[]): Map<string, KnownEvent[]> {
  const groups = new Map<string, KnownEvent[]>();
  for (const event of events) {
    if ('agent' in event && event.agent !== undefined) fileUnder(groups, event.agent, event);
  }
  return groups;
}

/** Compares two saved runs, such as a fork and its parent. Neither is re-executed. */
export function diff(dir: string, otherDir: string): RunDiff {
  const [a, b] = [new History(dir), new History(otherDir)];
  const agents = new Set<string>();
  const diverged: RunDiff['diverged'] = [];
  let firstDifference: RunDiff['firstDifference'];
  for (let tick = -1, line = 1; ; tick++) {
    const [ours, theirs] = [a.next(), b.next()];
    if (!ours && !theirs) break;
    if (!firstDifference && a.position.digest !== b.position.digest) {
      const index = Math.max(0, ours?.findIndex((event, at) => !isDeepStrictEqual(event, theirs?.[at])) ?? 0);
      firstDifference = {
        line: line + index,
        tick: tick < 0 ? null : tick,
        events: contrast(ours?.[index], theirs?.[index]),
      };
    }
    if (!ours || !theirs) continue;
    line += ours.length;
    const [left, right] = [byAgent(ours), byAgent(theirs)];
    for (const name of [...left.keys(), ...right.keys()])
      if (!isDeepStrictEqual(left.get(name), right.get(name))) agents.add(name);
    if (tick >= 0) diverged.push({ tick, agents: agents.size });
  }
  const [one, other] = [gaugeAtEnd(a).read(), gaugeAtEnd(b).read()];
  const metrics = Object.keys({ ...one, ...other }).map((metric): RunDiff['metrics'][number] => ({
    metric,
    values: [one[metric] ?? null, other[metric] ?? null],
  }));
  return {
    identical: !firstDifference,
    digests: [a.position.digest, b.position.digest],
    firstDifference,
    diverged,
    metrics,
    ruleBased: a.ruleBased || b.ruleBased,
  };
}
