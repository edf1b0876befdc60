import { existsSync, realpathSync } from 'node:fs';
import { isAbsolute, relative, resolve, sep } from 'node:path';
import { InputError } from '../../runtime/errors.js';
import { bundled } from '../../runtime/files.js';
import { linksUnder } from '../store/layout.js';
import { withPaths } from './scenario.js';
import type { PartialScenario } from './schema.js';

const MOST_NAMED = 10;

export interface ReachOptions {
  confine?: boolean;
  onNotice?: (message: string) => void;
}

const real = (path: string) => (existsSync(path) ? realpathSync(path) : resolve(path));

function isUnder(folder: string, path: string): boolean {
  const way = relative(folder, path);
  return way.split(sep)[0] !== '..' && !isAbsolute(way);
}

/**
 * The one door for the paths that a file from somebody else names, before any of them is read. Those that lead outside
 * both `folder` and the working folder, by themselves or through a link, are named, or with `confine` refused.
 */
export function checkReach(
  paths: string[],
  folder: string,
  place: string,
  { confine, onNotice }: ReachOptions,
): string[] {
  const roots = [folder, '.', bundled('souls/cast'), bundled('sim/scenarios')].map(real);
  const [reached, outside] = [new Set(paths.map(real)), [] as string[]];
  for (const path of reached) {
    if (!roots.some((root) => isUnder(root, path))) outside.push(path);
    else for (const link of linksUnder(path)) reached.add(real(link));
  }
  if (outside.length === 0) return [];
  const more = outside.length > MOST_NAMED ? [`and ${outside.length - MOST_NAMED} more`] : [];
  const list = [...outside.slice(0, MOST_NAMED), ...more].map((path) => `\n  ${path}`).join('');
  const lead = `${place} reaches outside its own folder and the working folder:${list}\n`;
  if (confine) throw new InputError(`${lead}--confine refuses that. Copy what it needs into its folder.`);
  onNotice?.(`${lead}What is read there is copied into the run, and may go to the model. --confine refuses it.`);
  return outside;
}

/** The paths of a scenario, which must be absolute by now. */
export function pathsOf(scenario: PartialScenario): string[] {
  const paths: string[] = [];
  withPaths(scenario, (path) => {
    paths.push(path);
    return path;
  });
  return paths;
}
