import { z } from 'zod';
import { InputError } from '../../runtime/errors.js';
import type { Estimate, Range } from '../../sim/run/estimate.js';
import { DEFAULT_BUDGET_USD } from '../../sim/run/money.js';
import { checkOptions, type RunOptions, runFields } from '../../sim/run/options.js';
import type { Scenario } from '../../sim/scenarios/scenario.js';
import { type EstimateOptions, estimateFields, estimateWith, type Pilot, readPilot } from '../estimate.js';
import { MOST_RUNS } from './coverage.js';
import { type DesignOptions, designFields, readDesign } from './design.js';
import type { ExperimentSource } from './design-file.js';
import { isExperiment, scenarioOf } from './folder.js';
import { readExperiment } from './results.js';
import { POWER, sdInterval, seedsNeeded } from './statistics.js';

/** The sums over all runs. `agents` and `ticks` are those of the baseline's. */
export interface ExperimentEstimate extends Estimate {
  arms: number;
  seeds: number;
  /** The cost of one run of each arm, without batches. */
  runCostUsd: Record<string, Range | null>;
}

/** What it takes to detect an effect on the primary metric. */
export interface PowerEstimate {
  metric: string;
  effect: number;
  /** The chance of detecting it, in each arm. */
  power: number;
  pilotSeeds: number;
  /** Of the paired differences in the pilot, in the arm where they vary most. */
  sd: number;
  /** At that `sd`. */
  seeds: number;
  /** At the two ends of the 80% interval of the `sd`, which a small pilot leaves wide. */
  seedsRange: [low: number, high: number];
  runs: number;
  /** For all those runs. `null` if a model has no known price. */
  costUsd: number | null;
  /** Whether the cost is the pilot's own for each seed, or is forecast as for any run. */
  costBasis: 'pilot' | 'forecast';
  /** The pilot ran on the offline model, whose spread says nothing about a language model's. */
  ruleBased: boolean;
}

function combined(ranges: Range[], combine: (values: number[]) => number): Range {
  const of = (which: keyof Range) => combine(ranges.map((range) => range[which]));
  return { low: of('low'), likely: of('likely'), high: of('high') };
}

/** The first seed of each arm stands for all of its seeds. */
export async function estimateArms(scenarios: Scenario[], seeds: number, options: RunOptions, pilot?: Pilot) {
  const each = await Promise.all(
    scenarios.map((scenario) => estimateWith(scenario, { ...options, onNotice: undefined }, pilot)),
  );
  const sum = (values: number[]) => seeds * values.reduce((all, value) => all + value, 0);
  const total = (of: (one: Estimate) => Range) => combined(each.map(of), sum);
  const unpricedModels = [...new Set(each.flatMap((one) => one.unpricedModels))];
  const cost = (of: (one: Estimate) => Estimate['direct']) =>
    unpricedModels.length > 0 ? null : total((one) => of(one).costUsd as Range);
  const batched = (one: Estimate) => one.batch ?? one.direct;
  // Runs that are open together share their batches, so the longest sets the pace.
  const batchSeconds = combined(
    each.map((one) => batched(one).seconds),
    (values) => Math.ceil(seeds / Math.max(1, Math.floor(MOST_RUNS / each.length))) * Math.max(...values),
  );
  return {
    ...(each[0] as Estimate),
    arms: scenarios.length,
    seeds,
    sessions: sum(each.map(({ sessions }) => sessions)),
    modelCalls: total(({ modelCalls }) => modelCalls),
    inputTokens: total(({ inputTokens }) => inputTokens),
    outputTokens: total(({ outputTokens }) => outputTokens),
    direct: { costUsd: cost(({ direct }) => direct), seconds: total(({ direct }) => direct.seconds) },
    byArm: each.map(({ direct }) => direct.costUsd),
    batch: each.some(({ batch }) => batch) ? { costUsd: cost(batched), seconds: batchSeconds } : undefined,
    models: [...new Set(each.flatMap(({ models }) => models))],
    unpricedModels,
    ruleBased: each.some(({ ruleBased }) => ruleBased),
  };
}

/** What a whole experiment would take. It calls no model, writes nothing and needs no key. A folder is its own `pilot`. */
export async function estimateExperiment(
  source: ExperimentSource,
  { seeds, arms, pilot: given, ...options }: DesignOptions & EstimateOptions = {},
): Promise<ExperimentEstimate> {
  checkOptions(estimateFields.extend(designFields), { ...options, seeds, arms, pilot: given });
  const design = await readDesign(source, { ...options, seeds, arms });
  const scenarios = design.arms.map(({ scenario }) => scenario);
  const pilot = given ?? (typeof source === 'string' && isExperiment(source) ? source : undefined);
  const { byArm, ...sums } = await estimateArms(
    scenarios,
    design.seeds.length,
    options,
    pilot ? await readPilot(pilot, options) : undefined,
  );
  const runCostUsd = Object.fromEntries(design.arms.map(({ name }, index) => [name, byArm[index] ?? null]));
  return { ...sums, runCostUsd, budgetUsd: design.budgetUsd ?? DEFAULT_BUDGET_USD };
}

/**
 * From the folder of a pilot, the seeds and dollars that it takes to detect `effect`, in the primary metric's units.
 * With `model`, the dollars are forecast for that model.
 */
export async function estimatePower(
  dir: string,
  { effect, ...options }: Pick<RunOptions, 'model' | 'batch' | 'prices' | 'plugins' | 'onNotice'> & { effect: number },
): Promise<PowerEstimate> {
  const fields = runFields.pick({ model: true, batch: true, prices: true, plugins: true, onNotice: true });
  checkOptions(fields.extend({ effect: z.number() }), { ...options, effect });
  if (!effect) throw new InputError('--effect: give a size other than 0, in the units of the primary metric.');
  const { design, contrasts, runs, wholeSeeds, ruleBased, models } = readExperiment(dir);
  const [metric = ''] = design.metrics;
  const primary = contrasts.filter((contrast) => contrast.metric === metric && contrast.sd !== null);
  const sd = Math.max(0, ...primary.map((contrast) => contrast.sd ?? 0));
  if (sd === 0) {
    throw new InputError(
      `${dir}: the differences in ${metric} show no spread to plan from. Run a pilot with two arms and more seeds.`,
    );
  }
  // A seed in which the metric has no value gives no pair.
  const seedsAt = (sdOf: (sd: number, pairs: number) => number) =>
    Math.ceil(
      Math.max(
        ...primary.map(
          ({ sd, pairs }) => (seedsNeeded(effect, sdOf(sd ?? 0, pairs), contrasts.length) * wholeSeeds) / pairs,
        ),
      ),
    );
  const seeds = seedsAt((sd) => sd);
  const [low = seeds, high = seeds] = [0, 1].map((end) => seedsAt((sd, pairs) => sdInterval(sd, pairs)[end] ?? sd));
  const paid = runs.reduce((sum, run) => sum + run.costUsd, 0);
  const isOwn = paid > 0 && !options.batch && models.every((model) => model === (options.model ?? model));
  const forecast = async () => {
    const scenarios = design.arms.map((arm) => scenarioOf(dir, arm, design.seeds[0] ?? 1));
    const { direct, batch = direct } = await estimateArms(
      scenarios,
      seeds,
      options,
      await readPilot(dir, { plugins: options.plugins }),
    );
    return (options.batch ? batch : direct).costUsd?.likely ?? null;
  };
  return {
    metric,
    effect,
    power: POWER,
    pilotSeeds: wholeSeeds,
    sd,
    seeds,
    seedsRange: [low, high],
    runs: seeds * design.arms.length,
    costUsd: isOwn ? (paid / wholeSeeds) * seeds : await forecast(),
    costBasis: isOwn ? 'pilot' : 'forecast',
    ruleBased,
  };
}
