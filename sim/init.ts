import { appendFileSync, cpSync, existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { stringify } from 'yaml';
import { bundledConstitution } from '../constitution/gate.js';
import { InputError } from '../runtime/errors.js';
import { bundled, fileError, makeFolder } from '../runtime/files.js';
import { bundledSouls } from './scenarios/people.js';
import { BUILT_IN, type Registry } from './scenarios/registry.js';
import { wordingOf } from './scenarios/wording.js';

const WORDING_HEAD = `# Every fixed sentence that an agent reads. Change any, and delete those that you leave as they are.
# A sentence may use the {{slots}} that it has here. Keep the tags in angle brackets, and the words PASS, FAIL and none.
`;

/** Writes a scenario to edit, with its own copy of the cast and the constitution, and with `wording` every fixed sentence. It overwrites nothing. */
export function init(dir = '.', { wording = false } = {}): { scenario: string; files: string[] } {
  return initWith(dir, wording ? BUILT_IN : undefined);
}

/** With a registry, it writes the wording of that too, and beside a scenario nothing else. */
export function initWith(dir = '.', worded?: Registry): { scenario: string; files: string[] } {
  const [scenario, wording] = [join(dir, 'scenario.yaml'), join(dir, 'wording.yaml')];
  const isWordingOnly = worded && existsSync(scenario);
  const sources = isWordingOnly
    ? {}
    : {
        'scenario.yaml': bundled('sim/scenarios/starter.yaml'),
        'scenario.schema.json': bundled('scenario.schema.json'),
        'constitution.md': bundledConstitution(),
        souls: bundledSouls(),
      };
  const files = [...Object.keys(sources).map((name) => join(dir, name)), ...(worded ? [wording] : [])];
  const taken = [...files, join(dir, 'run.json')].find((path) => existsSync(path));
  if (taken) throw new InputError(`${taken}: this already exists. Choose another folder, as in "stoa init my-study".`);
  makeFolder(dir);
  try {
    for (const [name, source] of Object.entries(sources)) cpSync(source, join(dir, name), { recursive: true });
    if (worded) writeFileSync(wording, WORDING_HEAD + stringify(wordingOf(worded), { lineWidth: 0 }));
    if (worded && !isWordingOnly) appendFileSync(scenario, '\nwording: ./wording.yaml\n');
  } catch (error) {
    throw fileError(dir, error);
  }
  return { scenario, files };
}
