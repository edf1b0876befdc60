// Turns the atoms about a subject into a soul and a first memory.

import { statSync } from 'node:fs';
import { basename, dirname, extname, resolve } from 'node:path';
import { InputError } from '../runtime/errors.js';
import { frequencies } from '../runtime/grouping.js';
import { keywordsOf } from '../runtime/keywords.js';
import { counted, oneLine } from '../runtime/text.js';
import { hasUnspaced, UNSPACED } from '../runtime/unspaced.js';
import { type Atom, atomKey, readAtoms } from '../souls/atoms.js';
import { MEMORY_WORDS, sizeOf } from '../souls/memory.js';
import { safeName } from '../souls/names.js';
import type { Character } from '../souls/soul.js';
import { isMiningFolder, readMining } from './folder.js';
import { isSubject } from './material.js';

export interface Evidence extends Atom {
  /** Where they are known. */
  signal?: number;
  speaker?: string | null;
}

const VALUES = 5;
const TOPICS = 6;
const LEAST_TOPIC_LENGTH = 5;
const LONGEST_TOPIC = 20;

function citedLine({ text, source_ref, ts, speaker }: Evidence, subject: string): string {
  const lead = speaker && !isSubject(speaker, subject) ? `${speaker} said: ` : '';
  return oneLine(`${lead}"${text}" [${source_ref}${ts ? `, ${ts.slice(0, 10)}` : ''}]`);
}

/** A keyword of a script without spaces is a fragment. `图书` grows to `图书馆` if every text that has the one has the other. */
function widened(fragment: string, texts: string[]): string {
  const holders = texts.filter((text) => text.includes(fragment));
  const pattern = new RegExp(`(${UNSPACED}\\p{M}*)?${fragment}\\p{M}*(${UNSPACED}\\p{M}*)?`, 'u');
  const [, before = '', after = ''] = pattern.exec(holders[0] ?? '') ?? [];
  const wider = [before + fragment, fragment + after].find(
    (each) => each !== fragment && holders.every((text) => text.includes(each)),
  );
  return wider && wider.length <= LONGEST_TOPIC ? widened(wider, holders) : fragment;
}

/** The words that occur in the most atoms. */
function topicsOf(atoms: Evidence[], subject: string): string[] {
  const texts = atoms.map(({ text }) => text);
  const ranked = [...frequencies(texts.flatMap((text) => [...keywordsOf(text)]))]
    .filter(([word, count]) => (hasUnspaced(word) ? count > 1 : word.length >= LEAST_TOPIC_LENGTH))
    .sort(([, a], [, b]) => b - a);
  const topics = new Set<string>();
  for (const [word] of ranked) {
    if (topics.size === TOPICS) break;
    const topic = hasUnspaced(word) ? widened(word, texts) : word;
    if (!isSubject(topic, subject)) topics.add(topic);
  }
  return [...topics];
}

/**
 * A soul that claims nothing about its subject but what the atoms say. Its memory holds as many of them as fit,
 * chosen by signal and listed in the order found, one a line with its citation.
 */
export function groundedCharacter(subject: string, atoms: Evidence[]): Character {
  const line = (atom: Evidence) => citedLine(atom, subject);
  const ranked = atoms.toSorted((a, b) => (b.signal ?? 0) - (a.signal ?? 0));
  const chosen = new Map<string, Evidence>();
  let size = 0;
  for (const atom of ranked) {
    const more = sizeOf(`- ${line(atom)}`) + 1;
    if (chosen.has(atom.text) || (size > 0 && size + more > MEMORY_WORDS)) continue;
    chosen.set(atom.text, atom);
    size += more;
  }
  const own = [...chosen.values()].filter(({ speaker }) => !speaker || isSubject(speaker, subject));
  const soul = {
    name: subject,
    preface: '',
    identity: `I am an AI agent modelled on ${subject}, from ${counted(atoms.length, 'cited quotation')}. My values and my first memories are those words, each with its source.`,
    values: (own.length > 0 ? own : [...chosen.values()]).slice(0, VALUES).map(line),
    interests: { communities: ['general'], topics: topicsOf(atoms, subject) },
    voice: 'I write as my quotations sound, with their vocabulary and their length of sentence.',
    boundaries: `I do not pass myself off as ${subject}, and I credit them with nothing that my sources do not show.`,
    extra: [],
    log: [],
  };
  const memory = atoms.filter((atom) => chosen.get(atom.text) === atom).map((atom) => `- ${line(atom)}`);
  return { name: safeName(subject), soul, memory: memory.join('\n') };
}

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
