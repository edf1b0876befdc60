// An experiment keeps a copy of its plugins, so that others can check it. Stoa never runs the copy by itself.
import { copyFileSync, existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join, relative, sep } from 'node:path';
import { InputError } from '../../runtime/errors.js';
import { hashOfCode, isSameCode, type PluginCode } from '../../sim/run/plugin-code.js';
import { readDocument } from '../../sim/store/records.js';
import { NAMES, type StoredDesign } from './folder.js';

/** No arm can have this name. */
const FOLDER = `${NAMES.inputs}/_plugins`;

/** The innermost folder that holds all these files. */
function commonFolder(files: string[], folder = dirname(files[0] ?? '')): string {
  const holdsAll = files.every((file) => relative(folder, file).split(sep)[0] !== '..');
  return holdsAll || dirname(folder) === folder ? folder : commonFolder(files, dirname(folder));
}

/** Node reads a `.js` file as the `type` of the nearest package.json says. */
function moduleTypeIn(folder: string): string {
  const path = join(folder, 'package.json');
  if (existsSync(path)) return Object(readDocument(path)).type === 'module' ? 'module' : 'commonjs';
  return dirname(folder) === folder ? 'commonjs' : moduleTypeIn(dirname(folder));
}

/** Copies each plugin's files under `dir`, and gives the copies' paths from there. The first of each is its module. */
export function copyPlugins(dir: string, plugins: PluginCode[]): string[][] {
  return plugins.map(({ files }, index) => {
    const [from, to] = [commonFolder(files), `${FOLDER}/${index + 1}`];
    const copies = files.map((file) => {
      const copy = [to, ...relative(from, file).split(sep)].join('/');
      mkdirSync(dirname(join(dir, copy)), { recursive: true });
      copyFileSync(file, join(dir, copy));
      return copy;
    });
    const type = moduleTypeIn(dirname(files[0] ?? ''));
    const packageFile = join(dir, to, 'package.json');
    if (type === 'module' && files.some((file) => /\.[jt]s$/.test(file)) && !existsSync(packageFile))
      writeFileSync(packageFile, `${JSON.stringify({ type })}\n`);
    return copies;
  });
}

/** Throws unless the copies are the code that the design pinned. */
export function checkCopies(dir: string, { plugins, pluginFiles = [] }: StoredDesign): void {
  for (const [index, copies] of pluginFiles.entries()) {
    const isInside = copies.every((copy) => copy.startsWith(`${FOLDER}/`) && !copy.split(/[/\\]/).includes('..'));
    if (!isInside || hashOfCode(copies.map((copy) => join(dir, copy))) !== plugins[index])
      throw new InputError(
        `${join(dir, FOLDER)}: this is not the code of the experiment's plugins. Restore it from a copy.`,
      );
  }
}

/** How to give an experiment's plugins, as the end of a message. */
export function pluginAdvice(dir: string, { pluginFiles = [] }: StoredDesign): string {
  const flags = pluginFiles.map(([entry = '']) => `--plugin ${join(dir, entry)}`);
  return flags.length > 0
    ? `The folder keeps a copy. If you trust that code, give ${flags.join(' ')}`
    : 'Give the same --plugin files.';
}

export function checkSamePlugins(dir: string, design: StoredDesign, given: PluginCode[]): void {
  if (!isSameCode(design.plugins, given))
    throw new InputError(`${dir}: this experiment was begun with other plugins. ${pluginAdvice(dir, design)}`);
}
