// What is mined: documents, their lines and speakers, and the chunks in which a model is shown them.

import { stripVTControlCharacters } from 'node:util';
import { LINE_BREAK, oneLine } from '../runtime/text.js';
import { hasUnspaced, WORD_PART } from '../runtime/unspaced.js';

/** The smallest piece of material that can be cited, or count as seen. */
export interface Line {
  /** What an atom that starts here has as its `source_ref`. Several lines may share one. */
  ref: string;
  text: string;
  speaker: string | null;
  /** It starts a paragraph. */
  opens: boolean;
}

/** One transcript, commit, message, post or comment. No quotation runs from one into another. */
export interface Document {
  /** The same from one run to the next, wherever the command is given. */
  id: string;
  kind: 'transcript' | 'commit' | 'message' | 'post' | 'comment';
  ts: string | null;
  /** What `--since` goes by when there is no `ts`. */
  modified?: number;
  lines: Line[];
  /** A warning for each line whose speaker could be read in two ways. */
  doubts?: string[];
}

const LONGEST_LINE = 1000;

/** Where to cut an overlong line: after a sentence if one ends in its second half, or else after a word. */
function cutPoint(head: string): number {
  const after = (end: RegExp) => end.exec(head)?.[0].length ?? 0;
  const points = [after(/^.*(?:[.!?]["'”’)]? |[。！？])/s), after(/^.* /s)];
  return points.find((point) => point > LONGEST_LINE / 2) ?? head.replace(/[\ud800-\udbff]$/, '').length;
}

/** The words of a line, without the colour codes that a terminal's log has among them. */
export function plainLine(text: string): string {
  return oneLine(stripVTControlCharacters(text).replace(/\p{Cc}/gu, ' '));
}

/** A line of a source, as several if it is long, and as none if it is blank. */
export function linesOf(line: Line): Line[] {
  const text = plainLine(line.text);
  const lines: Line[] = [];
  for (let at = 0; at < text.length; ) {
    const head = text.slice(at, at + LONGEST_LINE);
    const size = at + head.length < text.length ? cutPoint(head) : head.length;
    lines.push({ ...line, text: head.slice(0, size).trim(), opens: line.opens && at === 0 });
    at += size;
  }
  return lines;
}

/** Whether a line starts a Markdown heading or list item, which no sentence runs into. */
export function startsBlock(text: string): boolean {
  return /^\s*(?:[-*+•]|\d{1,3}[.)]|#{1,6})\s/.test(text);
}

/** The lines of a text that is cited as a whole. */
export function bodyLines(body: string, ref: string, speakerOf: (text: string) => string | null): Line[] {
  const texts = body.split(LINE_BREAK);
  return texts.flatMap((text, index) =>
    linesOf({ ref, text, speaker: speakerOf(text), opens: !texts[index - 1]?.trim() || startsBlock(text) }),
  );
}

/** Lines that follow one another in one speaker's paragraph. A model cites a passage, and the gate finds the line. */
export interface Passage {
  document: Document;
  /** Indexes of its lines; `to` is the first that is not in it. */
  from: number;
  to: number;
}

/** What one request shows to the miner. */
export type Chunk = Passage[];

const PASSAGE_SIZE = 1500;
/** In characters. A reply that quoted all of it would still fit. */
export const CHUNK_SIZE = 6000;
/** What a passage's heading adds to a request. */
const HEADING_SIZE = 40;

export function linesIn({ document, from, to }: Passage): Line[] {
  return document.lines.slice(from, to);
}

export function passageText(passage: Passage): string {
  return linesIn(passage)
    .map(({ text }) => text)
    .join(' ');
}

function passagesOf(document: Document): Passage[] {
  const passages: Passage[] = [];
  let size = 0;
  for (const [index, { text, speaker, opens }] of document.lines.entries()) {
    const [passage, before] = [passages.at(-1), document.lines[index - 1]];
    // A full passage waits for the end of its sentence, but not for ever.
    const limit = /[.!?。！？]["'”’)]?$/.test(before?.text ?? '') ? PASSAGE_SIZE : 2 * PASSAGE_SIZE;
    size += text.length + 1;
    if (passage && !opens && speaker === before?.speaker && size <= limit) passage.to++;
    else {
      passages.push({ document, from: index, to: index + 1 });
      size = text.length + 1;
    }
  }
  return passages;
}

function wantedParts(passage: Passage, isWanted: (line: Line) => boolean): Passage[] {
  const parts: Passage[] = [];
  for (const [offset, line] of linesIn(passage).entries()) {
    if (!isWanted(line)) continue;
    const [index, part] = [passage.from + offset, parts.at(-1)];
    if (part?.to === index) part.to++;
    else parts.push({ ...passage, from: index, to: index + 1 });
  }
  return parts;
}

/**
 * The wanted lines, each in exactly one chunk. The cuts are made before the others are taken out, so that a run which
 * follows one that stopped short makes the same requests and finds their replies on the tape.
 */
export function chunksOf(documents: Document[], isWanted: (line: Line) => boolean): Chunk[] {
  const chunks: Chunk[] = [];
  let size = Number.POSITIVE_INFINITY;
  for (const passage of documents.flatMap(passagesOf)) {
    const more = passageText(passage).length + HEADING_SIZE;
    if (size + more > CHUNK_SIZE) {
      chunks.push([]);
      size = 0;
    }
    size += more;
    chunks.at(-1)?.push(...wantedParts(passage, isWanted));
  }
  return chunks.filter((chunk) => chunk.length > 0);
}

/** A hyphen binds, since `amber` and `amber-fox` are two agents. */
function namesIn(text: string): string[] {
  const plain = text.normalize('NFKD').replace(/\p{M}/gu, '').toLowerCase();
  return plain.match(/[\p{L}\p{N}]+(?:[-_][\p{L}\p{N}]+)*/gu) ?? [];
}

/** `ADA` and `Dr Ada Lovelace` are both the subject `Ada Lovelace`. `Ada Byron` is not. */
export function isSubject(speaker: string | null, subject: string): boolean {
  const [theirs, ours] = [namesIn(speaker ?? ''), namesIn(subject)];
  const [fewer, more] = theirs.length < ours.length ? [theirs, ours] : [ours, theirs];
  return fewer.length > 0 && fewer.every((name) => more.includes(name));
}

function splitAt(phrase: string, names: string[]): string[] {
  // A name holds only letters, digits, "-" and "_", so it is safe in a pattern.
  const name = new RegExp(`(?<!${WORD_PART})(${names.join('|')})(?!${WORD_PART})`, 'u');
  return phrase.split(name).filter(Boolean);
}

/** The words that follow the first mention of the subject, by its whole name or its first or last. */
export function afterMention(text: string, subject: string): string[] | undefined {
  const names = namesIn(subject);
  // No space sets a name apart in `我觉得小明说得对`, or in `我觉得Ada说得对`.
  const words = namesIn(text).flatMap((word) => (hasUnspaced(word) ? splitAt(word, names) : word));
  const at = words.findIndex((word) => word === names[0] || word === names.at(-1));
  return at < 0 ? undefined : words.slice(at).filter((word) => !names.includes(word));
}
