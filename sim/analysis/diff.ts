import { isDeepStrictEqual } from 'node:util';
import { World, type WorldEvent } from '../engine/world.js';
import { committedTicks } from '../store/journal.js';
import { layoutOf } from '../store/layout.js';
import { readManifest, stagesOf } from '../store/manifest.js';
import { countsOf } from './counts.js';
import { contrast } from './describe.js';

export interface RunDiff {
  identical: boolean;
  digests: [string, string];
  /** `line` is the same in both journals. `tick` is `null` before the first one. */
  firstDifference?: { line: number; tick: number | null; events: [string, string] };
  /** For each tick that both runs have: how many agents have by then done anything different. */
  diverged: { tick: number; agents: number }[];
  metrics: { metric: string; values: [number, number] }[];
  ruleBased: boolean;
}

function byAgent(events: WorldEvent[]): Map<string, WorldEvent[]> {
  const groups = new Map<string, WorldEvent[]>();
  for (const event of events) {
    if ('agent' in event && event.agent !== undefined && !groups.get(event.agent)?.push(event))
      groups.set(event.agent, [event]);
  }
  return groups;
}

function reader(dir: string) {
  const layout = layoutOf(dir);
  const models = stagesOf(readManifest(layout)).flatMap(({ scenario }) => scenario.cohorts.map(({ model }) => model));
  const world = new World();
  const ticks = committedTicks(layout.journal, world);
  const run = {
    world,
    digest: '',
    ruleBased: models.includes('offline'),
    next(): WorldEvent[] | undefined {
      const { value } = ticks.next();
      run.digest = value?.position.digest ?? run.digest;
      return value?.events;
    },
  };
  return run;
}

/** Compares two saved runs, such as a fork and its parent. Neither is re-executed. */
export function diff(dir: string, otherDir: string): RunDiff {
  const [a, b] = [reader(dir), reader(otherDir)];
  const agents = new Set<string>();
  const diverged: RunDiff['diverged'] = [];
  let firstDifference: RunDiff['firstDifference'];
  for (let tick = -1, line = 1; ; tick++) {
    const [ours, theirs] = [a.next(), b.next()];
    if (!ours && !theirs) break;
    if (!firstDifference && a.digest !== b.digest) {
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
  const other: Record<string, number> = countsOf(b.world);
  const metrics = Object.entries(countsOf(a.world)).map(([metric, value]): RunDiff['metrics'][number] => ({
    metric,
    values: [value, other[metric] ?? 0],
  }));
  return {
    identical: !firstDifference,
    digests: [a.digest, b.digest],
    firstDifference,
    diverged,
    metrics,
    ruleBased: a.ruleBased || b.ruleBased,
  };
}
