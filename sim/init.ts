import { cpSync, existsSync } from 'node:fs';
import { join } from 'node:path';
import { bundledConstitution } from '../constitution/gate.js';
import { InputError } from '../runtime/errors.js';
import { bundled, fileError, makeFolder } from '../runtime/files.js';
import { bundledSouls } from './scenarios/people.js';

/** Writes a scenario to edit, with its own copy of the cast and the constitution. It overwrites nothing. */
export function init(dir = '.'): { scenario: string; files: string[] } {
  const sources = {
    'scenario.yaml': bundled('sim/scenarios/starter.yaml'),
    'scenario.schema.json': bundled('scenario.schema.json'),
    'constitution.md': bundledConstitution(),
    souls: bundledSouls(),
  };
  const files = Object.keys(sources).map((name) => join(dir, name));
  const taken = [...files, join(dir, 'run.json')].find((path) => existsSync(path));
  if (taken) throw new InputError(`${taken}: this already exists. Choose another folder, as in "stoa init my-study".`);
  makeFolder(dir);
  try {
    for (const [name, source] of Object.entries(sources)) cpSync(source, join(dir, name), { recursive: true });
  } catch (error) {
    throw fileError(dir, error);
  }
  return { scenario: join(dir, 'scenario.yaml'), files };
}
