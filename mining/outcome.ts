// Scores a mining run, and says what to do about one that fell short.

import { clip, didYouMean } from '../runtime/text.js';
import type { ChainRow, EvalRow } from './folder.js';
import type { Document } from './material.js';
import { isSubject } from './material.js';
import type { Review } from './questions.js';

const PARTIAL_SCORE = 0.5;
const MOST_SPEAKERS = 8;

/** The eval row that a run earns. An audit works it out again from the chain. */
export function evaluate(
  { run_id, lines, failures, since }: ChainRow,
  { raw, cited, kept }: Pick<Review, 'raw' | 'cited' | 'kept'>,
): EvalRow {
  const row = (score: number, primary_issue: EvalRow['primary_issue']): EvalRow => ({
    run_id,
    score,
    atom_count_raw: raw,
    atom_count_cited: cited,
    atom_count_kept: kept,
    primary_issue,
  });
  if (lines.all === 0) return row(PARTIAL_SCORE, 'no-transcript-substrate');
  if (lines.taken === 0) return { ...row(1, null), reason: `nothing new since ${since ?? 'the last run'}` };
  if (failures.some(({ kind }) => kind === 'credits-exhausted')) return row(PARTIAL_SCORE, 'credits-exhausted');
  return kept > 0 ? row(kept / Math.max(raw, 1), null) : row(PARTIAL_SCORE, 'no-subject-signal');
}

function noSignalRemedy(subject: string, documents: Document[]): string {
  const speakers = [...new Set(documents.flatMap(({ lines }) => lines.flatMap(({ speaker }) => speaker ?? [])))];
  if (speakers.length === 0 || speakers.some((speaker) => isSubject(speaker, subject)))
    return 'Edit brief.md or choose another --model, and give --since to read it again.';
  const some = speakers.slice(0, MOST_SPEAKERS).map((speaker) => clip(speaker, 40));
  return `No speaker has that name.${didYouMean(subject, speakers)} Give --subject as the source does: ${some.join(', ')}${speakers.length > some.length ? ' and others' : ''}.`;
}

/** For a partial result: what happened, and what to do. */
export function warningsFor({ primary_issue }: EvalRow, chain: ChainRow, documents: Document[]): string[] {
  const left = `${chain.lines.taken - chain.lines.scored} of ${chain.lines.taken} lines are not scored yet, and nothing is lost.`;
  const warnings = chain.failures.map(({ kind, message }) =>
    kind === 'credits-exhausted'
      ? `${kind}: ${message}\n${left} Add credit and give the same command again.`
      : `${message} ${left} Give the same command again, or choose another model.`,
  );
  if (primary_issue === 'no-transcript-substrate') {
    const where = chain.sources.map(({ shown }) => shown).join(', ');
    warnings.push(
      `${primary_issue}: there is nothing to read in ${where}. Add .txt, .md, .vtt, .srt, .eml or .mbox files, or give another source.`,
    );
  }
  if (primary_issue === 'no-subject-signal')
    warnings.push(
      `${primary_issue}: nothing about "${chain.subject}" was kept. ${noSignalRemedy(chain.subject, documents)}`,
    );
  return warnings;
}
