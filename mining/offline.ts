// The offline model's answers to the miner's questions, so that mining runs with no key.

import type { ModelRequest, Reply } from '../runtime/model/request.js';
import { afterMention, isSubject } from './material.js';

/** A numbered passage, atom or gap of a request. */
interface Entry {
  number: number;
  kind: string;
  speaker: string | null;
  text: string;
}

interface Task {
  subject: string;
  brief: string;
  entries: Entry[];
  text: string;
}

const ENTRY = /^## (\d+)\. (\w*)(?: by "(.*)")?.*\n((?:\|.*\n?)+)/gm;
const SENTENCE_END = /(?<=[.!?]["'”’)]?)(?<!\b(?:Dr|Mrs?|Ms|Prof|vs|e\.g|i\.e)\.)\s+(?!\p{Ll})|(?<=[。！？])/u;
const FIRST_PERSON = /\b(?:I|[Mm]y|me|myself|[Ww]e|[Oo]ur)\b/;
const STANCE =
  /\b(?:always|never|must|should|will not|won.t|would rather|keeps?|kept|again|because|(?:refus|insist|believ|prefer|decid|argu|defend|reject|car|valu|lov|hat|want|trust)(?:e?[sd]?|ing)|chose|think|holds?)\b/i;
const GENERAL = /\b(?:in general|generally|people (?:say|often|tend)|everyone knows|they say|as a rule)\b/i;
const COURTESY = /^(?:thanks|thank you|hello|hi|dear|good (?:morning|afternoon|evening)|[\w-]+-by:)(?!\w)/i;
/** Labels that stand for whoever is being interviewed. */
const RESPONDENT = /^(?:a|answer|interviewee|respondent|participant|guest|subject|me)$/i;
const LEAST_WORDS = 4;

/** The one line of a brief that these rules understand. */
const NARROWING = '- Skip a sentence in which the subject neither acts nor takes a side.';

function unbarred(block = ''): string {
  return block.replace(/^\| ?/gm, '').trim();
}

function readTask(text: string): Task {
  return {
    text,
    subject: /^# Subject\n"(.*)"/m.exec(text)?.[1] ?? '',
    brief: unbarred(/^# Brief\n((?:\|.*\n?)+)/m.exec(text)?.[1]),
    entries: [...text.matchAll(ENTRY)].map(([, number, kind = '', speaker = null, body]) => ({
      number: Number(number),
      kind,
      speaker,
      text: unbarred(body),
    })),
  };
}

/** Whether the words are the subject's, may be (nobody is named), or are another's and name the subject. */
function bearingOf({ speaker, text }: Entry, subject: string): 'own' | 'unsigned' | 'named' | undefined {
  if (isSubject(speaker, subject) || RESPONDENT.test(speaker ?? '')) return 'own';
  if (afterMention(text, subject)) return 'named';
  return speaker === null && FIRST_PERSON.test(text) ? 'unsigned' : undefined;
}

/** In tenths, so that sums are exact. */
function signalOf(entry: Entry, subject: string): number {
  const { kind, text } = entry;
  const bearing = bearingOf(entry, subject);
  if (!bearing) return 1;
  const next = afterMention(text, subject)?.[0] ?? '';
  // A commit is a deed of its author, whatever its grammar.
  const acts = bearing === 'named' ? /..(?:ed|s)$/.test(next) || STANCE.test(next) : FIRST_PERSON.test(text);
  const deed = acts || (kind === 'commit' && bearing === 'own');
  const base = { own: 4, named: 3, unsigned: 1 }[bearing];
  return Math.max(0, base + (deed ? 3 : 0) + (STANCE.test(text) ? 2 : 0) - (GENERAL.test(text) ? 4 : 0));
}

function isStatement(sentence: string): boolean {
  const words = sentence.match(/[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]|\S+/gu)?.length ?? 0;
  return words >= LEAST_WORDS && !/[?？]\W*$|^#/.test(sentence) && !COURTESY.test(sentence);
}

function extract({ subject, brief, entries }: Task) {
  const least = brief.includes(NARROWING) ? 6 : 0;
  const sentences = entries.flatMap((entry) =>
    entry.text.split(SENTENCE_END).map((text) => ({ ...entry, text: text.replace(/^(?:[-*+•>]\s+)+/, '') })),
  );
  const atoms = sentences
    .filter((entry) => isStatement(entry.text) && bearingOf(entry, subject) && signalOf(entry, subject) >= least)
    .map(({ number, text }) => ({ passage: number, quote: text }));
  return { atoms };
}

function review({ text }: Task) {
  const [, cited, kept] = /^Found: \d+\. Word for word: (\d+)\. Kept: (\d+)/m.exec(text) ?? [];
  if (Number(cited) < 10 || 2 * Number(kept) >= Number(cited)) return {};
  return { gap: 'Most of what was found was general remarks, which the brief does not rule out.', fix: NARROWING };
}

const RULES: Record<string, (task: Task) => Record<string, unknown>> = {
  report_atoms: extract,
  score_atoms: ({ subject, entries }) => ({
    scores: entries.map((entry) => ({ atom: entry.number, score: signalOf(entry, subject) / 10 })),
  }),
  judge_atoms: ({ subject, entries }) => ({
    verdicts: entries.map((entry) => ({ atom: entry.number, about_subject: bearingOf(entry, subject) !== undefined })),
  }),
  report_gap: review,
  write_brief: ({ brief, entries }) => {
    const lines = [brief, ...entries.map(({ text }) => text)].join('\n').split('\n');
    return { brief: lines.filter((line, index) => line === '' || lines.indexOf(line) === index).join('\n') };
  },
};

/** The offline model as a miner: rules about speakers and English cue words, which see only the request. */
export function offlineMiner({ prefix, turns }: ModelRequest): Reply {
  const name = prefix.tools[0]?.name ?? '';
  const input = RULES[name]?.(readTask(String(turns[0]?.content))) ?? {};
  return { stop: 'end', content: [{ type: 'call', id: 'call_1_0', name, input }] };
}
