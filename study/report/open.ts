// Finds out what a folder holds, and opens the source of its page.
import { isMiningFolder } from '../../mining/folder.js';
import { InputError } from '../../runtime/errors.js';
import type { ProviderOptions } from '../../sim/run/options.js';
import { loadExtensions } from '../../sim/run/plugins.js';
import { isExperiment } from '../experiment/folder.js';
import { ownMetrics } from '../metrics/catalogue.js';
import { experimentSource } from './experiment-source.js';
import { miningSource } from './mining-source.js';
import { type RunSettings, RunSource } from './run-source.js';
import { LIMITS, type Limits } from './selection.js';
import type { PageSource } from './source.js';

export const noPlugins = (dir: string) =>
  new InputError(`${dir}: only the page of a run shows a plugin's tables. Leave out --plugin.`);

interface SourceOptions extends Pick<RunSettings, 'parent' | 'isShared'>, Pick<ProviderOptions, 'plugins'> {
  limits?: Limits;
}

/** Whatever the folder holds: a run, an experiment or mined atoms. */
export async function openSource(
  dir: string,
  { parent, plugins, limits = LIMITS, isShared }: SourceOptions,
): Promise<PageSource> {
  const extensions = await loadExtensions({ plugins });
  const { registry } = extensions;
  const settings = { parent, limits, registry, own: ownMetrics(extensions), isShared, exhausted: new Map() };
  const openRun = (run: string) => new RunSource(run, settings);
  if (!isExperiment(dir) && !isMiningFolder(dir)) return openRun(dir);
  if (parent !== undefined) throw new InputError(`${dir}: only a fork has a parent. Leave out --parent.`);
  if (isExperiment(dir)) return experimentSource(dir, openRun, isShared);
  if (plugins?.length) throw noPlugins(dir);
  return miningSource(dir, limits);
}
