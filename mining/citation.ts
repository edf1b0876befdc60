// The citation gate finds a quotation in its source word for word, so that no model can invent one.

import { WORD_PART } from '../runtime/unspaced.js';
import type { Atom } from '../souls/atoms.js';
import type { Document, Line, Passage } from './material.js';

/** What it takes to show an atom without its source. */
export interface Context {
  kind: Document['kind'];
  speaker: string | null;
  /** The source around the atom. Each change of speaker starts a line, with the name. */
  before: string;
  /** From the atom's first word to its last, with all that a stitched quote leaves out. */
  span: string;
  after: string;
  /** The places in those three, read as one text, of the spaces at which a line of the source ended. */
  breaks?: number[];
}

export interface CitedAtom extends Atom {
  context: Context;
}

interface Token {
  text: string;
  line: number;
  start: number;
  end: number;
}

/** Characters past its passage within which a quotation must end. */
const REACH = 3000;
const CONTEXT_SIZE = 300;
/** With shorter pieces, any sentence could be stitched together from a long enough source. */
const LEAST_PIECE_WORDS = 3;

const LETTERS = `${WORD_PART}+`;
/** A word is matched whole: `can` is not in `can't`, nor `3` in `3.5`. Between words, quotation marks are skipped. */
const TOKEN = new RegExp(
  String.raw`${LETTERS}(?:(?:['’‘-]|(?<=\d)[.,](?=\d))${LETTERS})*|[^\s\p{Quotation_Mark}]\p{M}*`,
  'gu',
);
const STITCH = /[[(]\s*(?:\.{3}|…)\s*[\])]|\.{3}(?!\.)|…/;

function tokensOf(text: string, line = 0): Token[] {
  return [...text.matchAll(TOKEN)].map(({ 0: found, index }) => ({
    line,
    start: index,
    end: index + found.length,
    text: found.replace(/[’‘]/g, "'").normalize(),
  }));
}

function wordCount(tokens: Token[]): number {
  return tokens.filter(({ text }) => /[\p{L}\p{N}]/u.test(text)).length;
}

/** The ways to read a quotation: whole, since the source may have an ellipsis of its own, and then in pieces. */
function readingsOf(quote: string): Token[][][] {
  const whole = tokensOf(quote);
  const pieces = quote
    .split(STITCH)
    .map((piece) => tokensOf(piece))
    .filter((piece) => piece.length > 0);
  if (wordCount(whole) === 0) return [];
  return pieces.every((piece) => wordCount(piece) >= LEAST_PIECE_WORDS) ? [[whole], pieces] : [[whole]];
}

function tokensInReach({ document: { lines }, from, to }: Passage): Token[] {
  const tokens: Token[] = [];
  for (let index = from, past = 0; index < lines.length && past < REACH; index++) {
    const text = lines[index]?.text ?? '';
    tokens.push(...tokensOf(text, index));
    if (index >= to) past += text.length;
  }
  return tokens;
}

type Range = [first: Token, last: Token];

/** Each piece in turn, in the words of the passage's speaker. */
function findPieces(
  pieces: Token[][],
  source: Token[],
  { document: { lines }, from, to }: Passage,
): Range[] | undefined {
  const standsAt = (piece: Token[], at: number) =>
    piece.every(({ text }, offset) => {
      const token = source[at + offset];
      return token?.text === text && lines[token.line]?.speaker === lines[from]?.speaker;
    });
  const ranges: Range[] = [];
  let at = 0;
  for (const piece of pieces) {
    while (at < source.length && !standsAt(piece, at)) at++;
    const [first, last] = [source[at], source[at + piece.length - 1]];
    if (!first || !last) return undefined;
    ranges.push([first, last]);
    at += piece.length;
  }
  return (ranges[0]?.[0].line ?? to) < to ? ranges : undefined;
}

const SENTENCE_END = /^[.?!。？！؟।]$/;

/**
 * Puts back what a gap takes out of a sentence: "I will ... ship" can stand for "I will never ship", and no list of
 * words could tell every such case in every language. So only whole sentences stay left out.
 */
function withWholeSentences(ranges: Range[], source: Token[], lines: Line[]): Range[] {
  const speakerAt = (at: number) => lines[source[at]?.line ?? -1]?.speaker;
  const endsAt = (at: number) => SENTENCE_END.test(source[at]?.text ?? '') || speakerAt(at) !== speakerAt(at + 1);
  const whole: Range[] = [];
  for (const [first, last] of ranges) {
    const before = whole.at(-1);
    if (!before) {
      whole.push([first, last]);
      continue;
    }
    let [end, start] = [source.indexOf(before[1]), source.indexOf(first)];
    while (end < start - 1 && !endsAt(end)) end++;
    while (start > end + 1 && !endsAt(start - 1)) start--;
    const isJoined = start === end + 1 && speakerAt(end) === speakerAt(start);
    before[1] = isJoined ? last : (source[end] as Token);
    if (!isJoined) whole.push([source[start] as Token, last]);
  }
  return whole;
}

type Place = [line: number, offset: number];

function textBetween(lines: Line[], [first, start]: Place, [last, end]: Place, joint = ' '): string {
  return lines
    .slice(first, last + 1)
    .map(({ text, speaker }, offset) => {
      const part = text.slice(offset === 0 ? start : 0, first + offset === last ? end : undefined);
      if (offset === 0) return part;
      return speaker === lines[first + offset - 1]?.speaker
        ? joint + part
        : `\n${speaker ? `${speaker}: ` : ''}${part}`;
    })
    .join('');
}

/** A piece as the source has it, with the quotation mark next to it if that closes or opens one inside. */
function wordsAt(lines: Line[], [first, last]: Range): string {
  const text = textBetween(lines, [first.line, first.start], [last.line, last.end]);
  if ((text.match(/["“”«»]/g)?.length ?? 0) % 2 === 0) return text;
  const closing = lines[last.line]?.text.charAt(last.end).match(/["”»]/)?.[0];
  const opening = lines[first.line]?.text.charAt(first.start - 1).match(/["“«]/)?.[0] ?? '';
  return closing ? text + closing : opening + text;
}

function contextOf({ kind, lines }: Document, [first, last]: Range): Context {
  const [start, end]: [Place, Place] = [
    [first.line, first.start],
    [last.line, last.end],
  ];
  const top = Math.max(0, first.line - 4);
  const lead = lines[top]?.speaker;
  const joinedBy = (joint: string) => {
    const before = `${lead ? `${lead}: ` : ''}${textBetween(lines, [top, 0], start, joint)}`;
    const after = textBetween(lines, end, [last.line + 4, Number.POSITIVE_INFINITY], joint);
    return {
      before: before.length > CONTEXT_SIZE ? `...${before.slice(-CONTEXT_SIZE).toWellFormed()}` : before,
      span: textBetween(lines, start, end, joint),
      after: after.length > CONTEXT_SIZE ? `${after.slice(0, CONTEXT_SIZE).toWellFormed()}...` : after,
    };
  };
  // No line holds a control character.
  const breaks = Array.from(Object.values(joinedBy('\r')).join('').matchAll(/\r/g), ({ index }) => index);
  return { kind, speaker: lines[first.line]?.speaker ?? null, ...joinedBy(' '), ...(breaks.length > 0 && { breaks }) };
}

/**
 * The citation gate: the atom for a quotation that starts in the passage word for word, and otherwise nothing.
 * Only white space and quotation marks may differ. The atom's text is cut from the source, never taken from the model.
 */
export function cite(quote: string, passage: Passage): CitedAtom | undefined {
  const { document } = passage;
  const source = tokensInReach(passage);
  for (const pieces of readingsOf(quote)) {
    const ranges = withWholeSentences(findPieces(pieces, source, passage) ?? [], source, document.lines);
    const [first, last] = [ranges[0]?.[0], ranges.at(-1)?.[1]];
    if (!first || !last) continue;
    return {
      text: ranges.map((range) => wordsAt(document.lines, range)).join(' ... '),
      source_ref: document.lines[first.line]?.ref ?? '',
      ts: document.ts,
      context: contextOf(document, [first, last]),
    };
  }
  return undefined;
}
