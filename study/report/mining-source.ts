// The page of a folder of mined atoms.
import { miningLayout, readMining } from '../../mining/folder.js';
import type { MiningData } from './data.js';
import { type Limits, Selection } from './selection.js';
import { nameOf, type PageSource, stampOf } from './source.js';

export function miningSource(dir: string, limits: Limits): PageSource {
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
