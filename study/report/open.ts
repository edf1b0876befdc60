import { stringify } from 'yaml';
import { InputError } from '../../runtime/errors.js';
import { counted } from '../../runtime/text.js';
import type { ProviderOptions } from '../../sim/run/options.js';
import { loadExtensions } from '../../sim/run/plugins.js';
import { isExperiment, pathIn } from '../experiment/folder.js';
import { isMiningFolder, miningLayout, readMining } from '../mining/folder.js';
import type { ExperimentData, MiningData } from './data.js';
import { RunSource } from './run-source.js';
import { LIMITS, type Limits, Selection } from './selection.js';
import { nameOf, type Source, stampOf } from './source.js';

async function experimentSource(dir: string): Promise<Source> {
  // Its statistics are slow to load, and a run's report needs none.
  const { readExperiment } = await import('../experiment/results.js');
  const read = (): ExperimentData => {
    const { design, runs, status, wholeSeeds, arms, contrasts, effects, published, costUsd, models, ruleBased, pause } =
      readExperiment(dir);
    const progress = `This experiment has finished ${wholeSeeds} of ${counted(design.seeds.length, 'seed')}.`;
    return {
      ...{ kind: 'experiment', name: design.name, hash: design.hash, seeds: design.seeds.length },
      ...{ status, wholeSeeds, arms, contrasts, effects, published, costUsd, models, ruleBased },
      notices: status === 'done' ? [] : [`${progress} ${pause?.message ?? ''}`.trim()],
      leftOut: [],
      metrics: design.metrics,
      changes: design.arms.map(({ name, changes }) => ({
        arm: name,
        text: Object.keys(changes).length > 0 ? stringify(changes).trim() : '',
      })),
      runs: runs.map(({ arm, seed, metrics }) => ({ arm, seed, metrics })),
    };
  };
  return { read, stamp: () => stampOf(pathIn(dir, 'manifest'), pathIn(dir, 'results')) };
}

function miningSource(dir: string, limits: Limits): Source {
  const read = (): MiningData => {
    const runs = readMining(dir);
    const selection = new Selection(limits);
    const newestFirst = runs.flatMap(({ atoms }) => atoms).reverse();
    const kept = new Set(selection.first(newestFirst, limits.forumSize, 'atoms', 'the latest'));
    return {
      kind: 'mining',
      name: nameOf(dir),
      ruleBased: runs.some(({ model, signal_model }) => [model, signal_model].includes('offline')),
      notices: [],
      leftOut: selection.leftOut,
      runs: runs.map((run) => ({ ...run, atoms: run.atoms.filter((atom) => kept.has(atom)) })),
    };
  };
  return { read, stamp: () => stampOf(miningLayout(dir).chain, miningLayout(dir).evals) };
}

/** Whatever the folder holds: a run, an experiment or mined atoms. */
export async function openSource(
  dir: string,
  parent?: string,
  limits = LIMITS,
  plugins?: ProviderOptions['plugins'],
): Promise<Source> {
  if (!isExperiment(dir) && !isMiningFolder(dir))
    return new RunSource(dir, parent, limits, (await loadExtensions({ plugins })).registry);
  if (plugins?.length)
    throw new InputError(`${dir}: only the page of a run shows a plugin's tables. Leave out --plugin.`);
  if (parent !== undefined) throw new InputError(`${dir}: only a fork has a parent. Leave out --parent.`);
  return isExperiment(dir) ? experimentSource(dir) : miningSource(dir, limits);
}
