// The files of an output folder of "stoa mine", and how each is read and written.

import { existsSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { InputError } from '../runtime/errors.js';
import { replaceFile } from '../runtime/files.js';
import { appendLine, ndjsonOf } from '../runtime/ndjson.js';
import { checkNoLinks, DRAFT, layoutOf } from '../sim/store/layout.js';
import { readRows } from '../sim/store/records.js';
import { type Atom, atomKey, atomsFileName, EVALS_FILE, readAtoms } from '../souls/atoms.js';
import type { CitedAtom, Context } from './citation.js';

const count = z.int().min(0);
const runId = z.string().regex(/^[\w-]+$/);

const evalSchema = z.object({
  run_id: runId,
  score: z.number(),
  atom_count_raw: count,
  atom_count_cited: count,
  atom_count_kept: count,
  primary_issue: z.enum(['no-transcript-substrate', 'credits-exhausted', 'no-subject-signal']).nullable(),
  /** Only on a pass for want of anything new. */
  reason: z.string().optional(),
});

const chainSchema = z.object({
  run_id: runId,
  ts: z.string(),
  subject: z.string(),
  /** `path` leads from the output folder. */
  sources: z.array(z.object({ shown: z.string(), path: z.string() })),
  since: z.string().nullable(),
  model: z.string(),
  signal_model: z.string(),
  brief_hash: z.string(),
  /** Lines in the sources, those that this run took, and those of them that it finished. */
  lines: z.object({ all: count, taken: count, scored: count }),
  gate: z.object({ passed: count, dropped: count }),
  filter: z.object({ passed: count, dropped: count }),
  failures: z.array(z.object({ kind: z.enum(['credits-exhausted', 'unusable-reply']), message: z.string() })),
  /** A mark for each line that was scored for the first time. */
  seen: z.array(z.string()),
});

const contextSchema = z.object({
  text: z.string(),
  source_ref: z.string(),
  signal: z.number(),
  context: z.object({
    kind: z.enum(['transcript', 'commit', 'message', 'post', 'comment']),
    speaker: z.string().nullable(),
    before: z.string(),
    span: z.string(),
    after: z.string(),
    breaks: z.array(z.int()).optional(),
  }),
});

export type EvalRow = z.output<typeof evalSchema>;
export type ChainRow = z.output<typeof chainSchema>;

export interface KeptAtom extends CitedAtom {
  signal: number;
}

/** An atom as it is read back. One that was added or changed by hand has no signal or context. */
export interface StoredAtom extends Atom {
  signal?: number;
  context?: Context;
}

/** The paths in an output folder. */
export function miningLayout(dir: string) {
  return {
    ...layoutOf(dir),
    evals: join(dir, EVALS_FILE),
    chain: join(dir, 'chain.ndjson'),
    brief: join(dir, 'brief.md'),
    oldBrief: join(dir, 'brief.previous.md'),
    terms: join(dir, 'budget.json'),
    feedback: join(dir, 'loader-feedback.log'),
  };
}

const contextsFile = (dir: string, id: string) => join(dir, `contexts-${id}.ndjson`);

export const readEvals = (dir: string): EvalRow[] => readRows(miningLayout(dir).evals, evalSchema);
export const readChain = (dir: string): ChainRow[] => readRows(miningLayout(dir).chain, chainSchema);

export function isMiningFolder(dir: string): boolean {
  return existsSync(miningLayout(dir).chain);
}

export function checkMiningFolder(dir: string): void {
  if (!isMiningFolder(dir))
    throw new InputError(
      `${dir}: nothing has been mined here (no chain.ndjson). Give the --out folder of "stoa mine".`,
    );
  checkNoLinks(miningLayout(dir));
}

export function atomsOfRun(dir: string, id: string): StoredAtom[] {
  const file = join(dir, atomsFileName(id));
  const rows = readRows(contextsFile(dir, id), contextSchema);
  const known = new Map(rows.map((row) => [atomKey(row), row]));
  return (existsSync(file) ? readAtoms(file) : []).map((atom) => ({ ...known.get(atomKey(atom)), ...atom }));
}

/** One run of `stoa mine`: its eval row, with what a report needs beside it. */
export interface MiningRun extends EvalRow, Pick<ChainRow, 'ts' | 'subject' | 'model' | 'signal_model'> {
  atoms: StoredAtom[];
}

/**
 * The runs of an output folder, oldest first. It needs none of their sources.
 *
 * @example
 * const scores = readMining('mined/ada').map(({ ts, score }) => [ts, score]);
 */
export function readMining(dir: string): MiningRun[] {
  checkMiningFolder(dir);
  const evals = new Map(readEvals(dir).map((row) => [row.run_id, row]));
  return readChain(dir).flatMap(({ run_id, ts, subject, model, signal_model }) => {
    const row = evals.get(run_id);
    return row ? [{ ...row, ts, subject, model, signal_model, atoms: atomsOfRun(dir, run_id) }] : [];
  });
}

/** A crash leaves the old file or the new. */
export function replaceText(dir: string, path: string, text: string): void {
  const draft = join(dir, `.${DRAFT}`);
  rmSync(draft, { force: true });
  writeFileSync(draft, text, { flush: true });
  replaceFile(draft, path);
}

/** The chain row marks material as seen, so the atoms are on disk before it. A run that dies sooner is made again. */
export function recordRun(dir: string, chain: ChainRow, evaluation: EvalRow, atoms: KeptAtom[]): void {
  const write = (path: string, rows: object[]) =>
    rows.length > 0 ? replaceText(dir, path, ndjsonOf(rows)) : rmSync(path, { force: true });
  write(contextsFile(dir, chain.run_id), atoms);
  write(
    join(dir, atomsFileName(chain.run_id)),
    atoms.map(({ text, source_ref, ts }) => ({ text, source_ref, ts })),
  );
  appendLine(miningLayout(dir).chain, chain);
  appendLine(miningLayout(dir).evals, evaluation);
}
