import { resolve } from 'node:path';
import { exact } from '../../runtime/model/prices.js';
import { modelsIn } from '../../sim/scenarios/scenario.js';
import { PUBLISHED_FIGURES, type PublishedFigure } from '../analysis/published.js';
import { mean, type Value } from '../analysis/statistics.js';
import type { Seed } from './design.js';
import { type Effect, effectsOf } from './effects.js';
import { type RunRecord, readExperimentManifest, readSeeds, runFolder, type StoredDesign } from './folder.js';
import { outcomesOf } from './outcomes.js';
import { corrected, type Paired, paired } from './statistics.js';

export interface ExperimentRun extends RunRecord {
  seed: Seed;
  /** An ordinary run folder. */
  dir: string;
}

/** An arm against the baseline, on one metric. */
export interface Contrast extends Paired {
  arm: string;
  metric: string;
  /** Holm-corrected, over all the contrasts of the experiment. */
  p: Value;
}

/** The sums over an arm's runs, and the mean of each metric. */
export interface ArmSummary extends Omit<RunRecord, 'digest' | 'metrics'> {
  means: Record<string, Value>;
}

export interface ExperimentResult {
  /** `paused` whenever seeds are missing, also after a crash or while it runs. */
  status: 'done' | 'paused';
  dir: string;
  design: StoredDesign;
  /** The seeds that all arms have finished. Nothing below but the cost counts any other. */
  wholeSeeds: number;
  runs: ExperimentRun[];
  arms: ArmSummary[];
  /** By metric, then by arm. */
  contrasts: Contrast[];
  /** Those of its `factors`, by metric and then by term. */
  effects: Effect[];
  /** Context for the metrics of this experiment. */
  published: PublishedFigure[];
  /** All that the experiment has paid, for an unfinished seed too. */
  costUsd: number;
  /** The most that may have been billed on top, for requests whose reply never came. */
  unconfirmedUsd: number;
  budgetUsd?: number;
  models: string[];
  /** Some cohort ran on the offline model, whose behaviour is no evidence about language models. */
  ruleBased: boolean;
  pause?: { kind: string; message: string };
}

function summaryOf(arm: string, runs: ExperimentRun[], metrics: string[]): ArmSummary {
  const sum = (key: keyof Omit<ArmSummary, 'arm' | 'means'>) => runs.reduce((all, run) => all + (run[key] ?? 0), 0);
  const ifKnown = (key: 'refusals' | 'cutOff') => (runs.some((run) => run[key] === null) ? null : sum(key));
  return {
    arm,
    costUsd: exact(sum('costUsd')),
    sessions: sum('sessions'),
    failedSessions: sum('failedSessions'),
    modelCalls: sum('modelCalls'),
    unusableReplies: sum('unusableReplies'),
    refusals: ifKnown('refusals'),
    cutOff: ifKnown('cutOff'),
    means: Object.fromEntries(metrics.map((name) => [name, mean(runs.flatMap((run) => run.metrics[name] ?? []))])),
  };
}

/**
 * The design, runs and contrasts of an experiment's folder, finished or not. It runs nothing and needs no plugin.
 *
 * @example
 * for (const { arm, metric, difference, p } of readExperiment('runs/herding').contrasts) console.log(arm, metric, difference, p);
 */
export function readExperiment(dir: string): ExperimentResult {
  const { design, budgetUsd, costUsd, unconfirmedUsd, pause, heads } = readExperimentManifest(dir);
  const seeds = readSeeds(dir, { design, heads });
  const names = design.arms.map(({ name }) => name);
  const runs = seeds.flatMap(({ seed, runs: records }) =>
    records
      .filter(({ arm }) => names.includes(arm))
      .map(({ arm, ...run }) => ({ arm, seed, ...run, dir: resolve(runFolder(dir, arm, seed)) })),
  );
  const valuesOf = (arm: string | undefined, metric: string) =>
    seeds.map((seed) => seed.runs.find((run) => run.arm === arm)?.metrics[metric] ?? null);
  const tests = design.metrics.flatMap((metric) =>
    names.slice(1).map((arm) => ({ arm, metric, ...paired(valuesOf(arm, metric), valuesOf(names[0], metric)) })),
  );
  const spentUsd = seeds.reduce((sum, seed) => sum + seed.spentUsd, 0);
  const models = modelsIn(design.arms);
  const runsOf = (arm: string) => runs.filter((run) => run.arm === arm);
  return {
    status: seeds.length === design.seeds.length ? 'done' : 'paused',
    dir: resolve(dir),
    design,
    wholeSeeds: seeds.length,
    runs,
    arms: names.map((arm) => summaryOf(arm, runsOf(arm), design.metrics)),
    contrasts: corrected(tests),
    effects: effectsOf(design.factors ?? [], design.metrics, valuesOf),
    published: outcomesOf(design).flatMap(({ name, metric }) =>
      PUBLISHED_FIGURES.filter((each) => each.metric === metric).map((each) => ({ ...each, metric: name })),
    ),
    costUsd: exact(Math.max(costUsd, spentUsd)),
    unconfirmedUsd,
    budgetUsd,
    models,
    ruleBased: models.includes('offline'),
    pause,
  };
}
