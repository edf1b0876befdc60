// Takes chunks through the three steps of mining: extraction, the citation gate and the signal filter.

import { atomKey } from '../souls/atoms.js';
import { type Asker, type MinerOptions, modelsOf } from './asker.js';
import { type CitedAtom, cite } from './citation.js';
import type { KeptAtom } from './folder.js';
import type { Chunk } from './material.js';
import { askForAtoms, askForScores, type Candidate, type Review } from './questions.js';

export const LEAST_SIGNAL = 0.6;
/** Chunks are scored a few at a time, so that a balance which runs dry leaves finished work. */
const CHUNKS_AT_ONCE = 16;

/** What came of some chunks. */
class Findings {
  readonly atoms: KeptAtom[] = [];
  /** The chunks that were scored. */
  readonly done: Chunk[] = [];
  readonly uncited: string[] = [];
  readonly weak: string[] = [];
  private readonly cited = new Set<string>();

  get review(): Review {
    const { uncited, weak } = this;
    return { raw: this.cited.size + uncited.length, cited: this.cited.size, kept: this.atoms.length, uncited, weak };
  }

  /** The atoms that pass the citation gate. One that is reported twice counts once. */
  gate(chunk: Chunk, candidates: Candidate[]): CitedAtom[] {
    return candidates.flatMap(({ passage: number, quote }) => {
      const passage = chunk[number - 1];
      const atom = passage && cite(quote, passage);
      if (!atom) this.uncited.push(quote);
      if (!atom || this.cited.has(atomKey(atom))) return [];
      this.cited.add(atomKey(atom));
      return [atom];
    });
  }

  filter(chunk: Chunk, atoms: CitedAtom[], scores: number[]): void {
    for (const [index, atom] of atoms.entries()) {
      const signal = scores[index] ?? 0;
      if (signal >= LEAST_SIGNAL) this.atoms.push({ ...atom, signal });
      else this.weak.push(atom.text);
    }
    this.done.push(chunk);
  }
}

/** Extracts, gates and scores. Only what the gate lets through is ever shown to the model that scores. */
export async function sift(
  chunks: Chunk[],
  brief: string,
  asker: Asker,
  options: MinerOptions & { subject: string },
): Promise<Findings> {
  const { subject, batch, concurrency = 0, onProgress } = options;
  const { model, signalModel } = modelsOf(options);
  const findings = new Findings();
  const step = batch ? chunks.length : Math.max(CHUNKS_AT_ONCE, concurrency);
  for (let from = 0; from < chunks.length && !asker.outOfCredit; from += step) {
    const group = chunks.slice(from, from + step);
    const found = await asker.ask(
      model,
      group.map((chunk) => askForAtoms(subject, brief, chunk)),
    );
    const gated = group.flatMap((chunk, index) =>
      found[index] ? [{ chunk, atoms: findings.gate(chunk, found[index]) }] : [],
    );
    for (const { chunk, atoms } of gated) if (atoms.length === 0) findings.done.push(chunk);
    const toScore = gated.filter(({ atoms }) => atoms.length > 0);
    const scores = await asker.ask(
      signalModel,
      toScore.map(({ atoms }) => askForScores(subject, atoms)),
    );
    for (const [index, { chunk, atoms }] of toScore.entries())
      if (scores[index]) findings.filter(chunk, atoms, scores[index]);
    // A model that can answer none of these is not given the rest to fail at.
    if (findings.done.length === 0 && !asker.outOfCredit) throw asker.stopped();
    onProgress?.({ done: from + group.length, ticks: chunks.length, costUsd: asker.costUsd ?? 0 });
  }
  return findings;
}
