// Where two runs part, and how their metrics differ over the ticks that both have.
import { isDeepStrictEqual } from 'node:util';
import type { KnownEvent } from '../../features/events.js';
import { InputError } from '../../runtime/errors.js';
import { fileUnder } from '../../runtime/grouping.js';
import { contrast } from '../../sim/run/describe.js';
import { checkOptions, type ProviderOptions, providerFields } from '../../sim/run/options.js';
import { loadExtensions } from '../../sim/run/plugins.js';
import { definitionOf } from '../../sim/scenarios/outcome-fields.js';
import type { Registry } from '../../sim/scenarios/registry.js';
import { RunReader } from '../tables/reader.js';
import { findMetric, type OwnMetrics, ownMetrics } from './catalogue.js';
import { Gauge } from './metrics.js';

export interface RunDiff {
  identical: boolean;
  digests: [string, string];
  /** `line` is the same in both journals. `tick` is `null` before the first one. */
  firstDifference?: { line: number; tick: number | null; events: [string, string] };
  /** For each tick that both runs have: how many agents have by then done anything different. */
  diverged: { tick: number; agents: number }[];
  /** The ticks of each run. */
  ticks: [number, number];
  /** After the ticks that both runs have. A value is `null` where that run gives the metric nothing to measure. */
  metrics: { metric: string; values: [number | null, number | null] }[];
  /** The metrics that a scenario lists and that could not be measured, such as those of a plugin that was not given. */
  unmeasured: { metric: string; reason: string }[];
  ruleBased: boolean;
}

const NEEDS_PLUGIN = 'It is a metric of a plugin. Give that with --plugin.';

function byAgent(events: KnownEvent[]): Map<string, KnownEvent[]> {
  const groups = new Map<string, KnownEvent[]>();
  for (const event of events) {
    if ('agent' in event && event.agent !== undefined) fileUnder(groups, event.agent, event);
  }
  return groups;
}

function nextEvents(run: RunReader): KnownEvent[] | undefined {
  const events: KnownEvent[] = [];
  return run.advance((event) => events.push(event)) ? events : undefined;
}

/** Every metric of either run, measured on both. Where the two define one name differently, the first run's holds. */
function measured(runs: RunReader[], own: OwnMetrics): Pick<RunDiff, 'metrics' | 'unmeasured'> {
  const gauges = runs.map((run) => new Gauge(run, own));
  const listed = gauges.flatMap((gauge) => gauge.listed);
  const isListed = (name: string) => listed.some((each) => each.name === name);
  const usual = [...new Set(gauges.flatMap(({ names }) => names))].filter((name) => !isListed(name)).map(definitionOf);
  const found: ReturnType<typeof measured> = { metrics: [], unmeasured: [] };
  const add = (definitions: typeof listed) => {
    const [one, other] = gauges.map((gauge) => gauge.read(definitions));
    for (const { name } of definitions)
      found.metrics.push({ metric: name, values: [one?.[name] ?? null, other?.[name] ?? null] });
  };
  for (const definition of listed.filter((each) => each === listed.find(({ name }) => name === each.name))) {
    try {
      add([definition]);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      const isUnknown = definition.metric !== undefined && !findMetric(definition.metric, own);
      found.unmeasured.push({ metric: definition.name, reason: isUnknown ? NEEDS_PLUGIN : error.message });
    }
  }
  add(usual);
  return found;
}

/** `diff`, with the metrics and the tables of plugins that are already loaded. */
export function diffWith(dir: string, otherDir: string, own: OwnMetrics = {}, registry?: Registry): RunDiff {
  const [a, b] = [new RunReader(dir, registry), new RunReader(otherDir, registry)];
  try {
    return compare(a, b, own);
  } finally {
    for (const run of [a, b]) run.close();
  }
}

function compare(a: RunReader, b: RunReader, own: OwnMetrics): RunDiff {
  const shared = Math.min(a.countTicks(), b.countTicks());
  let figures: ReturnType<typeof measured> | undefined;
  const agents = new Set<string>();
  const diverged: RunDiff['diverged'] = [];
  let firstDifference: RunDiff['firstDifference'];
  for (let tick = -1, line = 1; ; tick++) {
    const [ours, theirs] = [nextEvents(a), nextEvents(b)];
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
    if (tick + 1 === shared) figures = measured([a, b], own);
  }
  return {
    identical: !firstDifference,
    digests: [a.position.digest, b.position.digest],
    firstDifference,
    diverged,
    ticks: [a.ticks, b.ticks],
    ...(figures ?? { metrics: [], unmeasured: [] }),
    ruleBased: a.ruleBased || b.ruleBased,
  };
}

/** Compares two saved runs, such as a fork and its parent. Neither is re-executed. */
export function diff(dir: string, otherDir: string): RunDiff {
  return diffWith(dir, otherDir);
}

/**
 * The same, with the metrics of plugins, which have to be loaded first.
 * @example const { metrics } = await compareRuns('runs/a', 'runs/b', { plugins: ['notes.mjs'] });
 */
export async function compareRuns(
  dir: string,
  otherDir: string,
  options: Pick<ProviderOptions, 'plugins'> = {},
): Promise<RunDiff> {
  checkOptions(providerFields.pick({ plugins: true }), options);
  const extensions = await loadExtensions(options);
  return diffWith(dir, otherDir, ownMetrics(extensions), extensions.registry);
}
