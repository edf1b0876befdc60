import { z } from 'zod';
import { InputError } from '../../runtime/errors.js';
import { type Estimate, estimate, type Range } from '../../sim/run/estimate.js';
import { DEFAULT_BUDGET_USD } from '../../sim/run/money.js';
import { checkOptions, type RunOptions, runFields } from '../../sim/run/options.js';
import type { Scenario } from '../../sim/scenarios/scenario.js';
import { type ExperimentSource, readDesign, seedCount } from './design.js';
import { scenarioOf } from './folder.js';
import { readExperiment } from './results.js';
import { POWER, seedsNeeded } from './statistics.js';

/** The sums over all runs. `agents` and `ticks` are those of the baseline's. */
export interface ExperimentEstimate extends Estimate {
  arms: number;
  seeds: number;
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
  seeds: number;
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
async function estimateArms(scenarios: Scenario[], seeds: number, options: RunOptions) {
  const each = await Promise.all(scenarios.map((scenario) => estimate(scenario, { ...options, onNotice: undefined })));
  const sum = (values: number[]) => seeds * values.reduce((all, value) => all + value, 0);
  const total = (of: (one: Estimate) => Range) => combined(each.map(of), sum);
  const unpricedModels = [...new Set(each.flatMap((one) => one.unpricedModels))];
  const cost = (of: (one: Estimate) => Estimate['direct']) =>
    unpricedModels.length > 0 ? null : total((one) => of(one).costUsd as Range);
  const batched = (one: Estimate) => one.batch ?? one.direct;
  // The arms of a seed share their batches, so the longest sets the pace.
  const batchSeconds = combined(
    each.map((one) => batched(one).seconds),
    (values) => seeds * Math.max(...values),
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
    batch: each.some(({ batch }) => batch) ? { costUsd: cost(batched), seconds: batchSeconds } : undefined,
    unpricedModels,
    ruleBased: each.some(({ ruleBased }) => ruleBased),
  };
}

/** What a whole experiment would take. It calls no model, writes nothing and needs no key. */
export async function estimateExperiment(
  source: ExperimentSource,
  { seeds, ...options }: RunOptions & { seeds?: number } = {},
): Promise<ExperimentEstimate> {
  checkOptions(runFields.extend({ seeds: seedCount }), { ...options, seeds });
  const design = await readDesign(source, { ...options, seeds });
  const scenarios = design.arms.map(({ scenario }) => scenario);
  const sums = await estimateArms(scenarios, design.seeds.length, options);
  return { ...sums, budgetUsd: design.budgetUsd ?? DEFAULT_BUDGET_USD };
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
  const needs = primary.map(({ sd, pairs }) => (seedsNeeded(effect, sd ?? 0, contrasts.length) * wholeSeeds) / pairs);
  const seeds = Math.ceil(Math.max(...needs));
  const paid = runs.reduce((sum, run) => sum + run.costUsd, 0);
  const isOwn = paid > 0 && !options.batch && models.every((model) => model === (options.model ?? model));
  const forecast = async () => {
    const scenarios = design.arms.map((arm) => scenarioOf(dir, arm, design.seeds[0] ?? 1));
    const { direct, batch = direct } = await estimateArms(scenarios, seeds, options);
    return (options.batch ? batch : direct).costUsd?.likely ?? null;
  };
  return {
    metric,
    effect,
    power: POWER,
    pilotSeeds: wholeSeeds,
    sd,
    seeds,
    runs: seeds * design.arms.length,
    costUsd: isOwn ? (paid / wholeSeeds) * seeds : await forecast(),
    costBasis: isOwn ? 'pilot' : 'forecast',
    ruleBased,
  };
}
