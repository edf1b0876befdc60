import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { simulate } from '../../study/index.js';
import { folder } from './runs.js';
import { contentsOf, copyOf } from './saved.js';
import { watchingWrites } from './writes.js';

export const isOpen = (dir) => existsSync(join(dir, 'run.json'));

/** All but the files that record the order of arrival and what it cost. */
export function outcomeOf(dir) {
  const { 'tape.ndjson': _, 'ledger.ndjson': __, 'run.json': ___, ...files } = contentsOf(dir);
  return files;
}

export async function uninterrupted(scenario, options) {
  const out = join(folder(), 'run');
  let writes = 0;
  const summary = await watchingWrites(
    () => {
      if (isOpen(out)) writes++;
    },
    () => simulate(scenario, { ...options, out }),
  );
  return { ...summary, writes, outcome: outcomeOf(out) };
}

/** Gives the folder as a process leaves it that dies in write number `at`, or as `work` leaves it if that ends first. */
export async function crashing(dir, { at, share }, work) {
  const death = new Error('The process is dead.');
  let [writes, left] = [0, undefined];
  const die = (writePart) => {
    if (!left && !(isOpen(dir) && writes++ === at)) return;
    if (!left) writePart(share);
    left ??= copyOf(dir);
    throw death;
  };
  await watchingWrites(die, work).catch((error) => expect(error).toBe(death));
  return left ?? dir;
}
