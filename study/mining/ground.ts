import { statSync } from 'node:fs';
import { basename, dirname, extname, resolve } from 'node:path';
import { InputError } from '../../runtime/errors.js';
import { oneLine } from '../../runtime/text.js';
import { atomKey, readAtoms } from '../../souls/mining/atoms.js';
import { groundedCharacter } from '../../souls/mining/grounded.js';
import type { Character } from '../../souls/soul.js';
import { isMiningFolder, readMining } from './folder.js';

/** The character for an atoms file or an output folder. A file on its own gives its name to the subject. */
export function characterFrom(path: string): Character {
  const atoms = readAtoms(path);
  if (atoms.length === 0) throw new InputError(`${path}: no atom has been kept here. Mine more material first.`);
  const dir = statSync(path).isDirectory() ? path : dirname(path);
  const runs = isMiningFolder(dir) ? readMining(dir).filter((run) => run.atoms.length > 0) : [];
  const known = new Map(runs.flatMap((run) => run.atoms).map((atom) => [atomKey(atom), atom]));
  const evidence = atoms.map((atom) => {
    const { signal, context } = known.get(atomKey(atom)) ?? {};
    return { ...atom, signal, speaker: context?.speaker };
  });
  return groundedCharacter(oneLine(runs[0]?.subject ?? basename(resolve(path), extname(path))), evidence);
}
