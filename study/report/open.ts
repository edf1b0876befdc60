import { InputError } from '../../runtime/errors.js';
import type { ProviderOptions } from '../../sim/run/options.js';
import { loadExtensions } from '../../sim/run/plugins.js';
import { ownMetrics } from '../analysis/own-metrics.js';
import { isExperiment } from '../experiment/folder.js';
import { isMiningFolder, miningLayout, readMining } from '../mining/folder.js';
import type { MiningData } from './data.js';
import { RunSource } from './run-source.js';
import { LIMITS, type Limits, Selection } from './selection.js';
import { nameOf, type Source, stampOf } from './source.js';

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

export const noPlugins = (dir: string) =>
  new InputError(`${dir}: only the page of a run shows a plugin's tables. Leave out --plugin.`);

/** Whatever the folder holds: a run, an experiment or mined atoms. */
export async function openSource(
  dir: string,
  parent?: string,
  limits = LIMITS,
  plugins?: ProviderOptions['plugins'],
): Promise<Source> {
  const { registry, ...extensions } = await loadExtensions({ plugins });
  const openRun = (run: string) => new RunSource(run, parent, limits, registry, ownMetrics(extensions));
  if (!isExperiment(dir) && !isMiningFolder(dir)) return openRun(dir);
  if (parent !== undefined) throw new InputError(`${dir}: only a fork has a parent. Leave out --parent.`);
  // Its statistics are slow to load, and a run's report needs none.
  if (isExperiment(dir)) return (await import('./experiment-source.js')).experimentSource(dir, openRun);
  if (plugins?.length) throw noPlugins(dir);
  return miningSource(dir, limits);
}
