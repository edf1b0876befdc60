// Reads a text, Markdown or subtitle file as one document: first the lines that hold words, and then who says each.

import { statSync } from 'node:fs';
import { basename } from 'node:path';
import { decodeHTMLStrict } from 'entities';
import { InputError } from '../../runtime/errors.js';
import { checkNoNul, readText } from '../../runtime/files.js';
import { frequencies } from '../../runtime/grouping.js';
import { leadingDate } from '../../souls/dates.js';
import { type Document, linesOf, plainLine, startsBlock } from '../material.js';

/** A line of a transcript that holds words. */
interface TranscriptLine {
  /** From 1. */
  number: number;
  text: string;
  opens: boolean;
  /** From a VTT `<v>` tag. */
  voice?: string;
}

const TIME = String.raw`(?:\d+:)?\d{1,2}:\d{1,2}(?:[.,:]\d{1,3})?`;
const TIMING = new RegExp(`^${TIME} ?--> ?${TIME}(?: |$)`);
const ASIDE = /^(?:WEBVTT|NOTE|STYLE|REGION)(?: |$)/;
const MARKUP = /<\/?(?:[cibuv]|ruby|rt|lang|font)(?:[. ][^<>]*)?>|<[\d:.]+>|\{\\[^{}]*\}|&(?:lrm|rlm);/gi;

function isSubtitles(path: string, texts: string[]): boolean {
  return /\.(?:vtt|srt)$/i.test(path) || texts.slice(0, 5).some((text) => TIMING.test(text));
}

function plain(text: string): string {
  return decodeHTMLStrict(text.replace(MARKUP, ''));
}

/**
 * The spoken lines of a VTT or SRT file, which run on from cue to cue. A citation needs the number of each line,
 * and the subtitle libraries do not keep it. They also drop text without a word, such as what follows a blank line.
 */
function cueRows(path: string, texts: string[]): TranscriptLine[] {
  const rows: TranscriptLine[] = [];
  let [hasCues, isAside] = [false, false];
  const broken = (index: number, fault: string) =>
    new InputError(`${path}:${index + 1}: ${fault}. A cue starts with a line such as "00:01:02.000 --> 00:01:05.000".`);
  for (const [index, text] of texts.entries()) {
    const opens = !texts[index - 1];
    if (opens) isAside = ASIDE.test(text);
    if (TIMING.test(text)) [hasCues, isAside] = [true, false];
    else if (text === '' || isAside) continue;
    else if (/^[\d:.,]+ ?-+>|--> ?\d+:/.test(text)) throw broken(index, 'this timing cannot be read');
    else if (texts[index + 1]?.includes('-->') && (opens || /^\d+$/.test(text))) continue;
    else if (!hasCues) throw broken(index, 'this text is in no cue');
    else {
      const voice = /<v(?:\.[^ <>]*)? ([^<>]+)>/.exec(text)?.[1];
      rows.push({ number: index + 1, text: plain(text).trim(), opens: false, voice: voice && plain(voice) });
    }
  }
  return rows;
}

const CLOCK = String.raw`[\[(]?(?:\d{4}-\d\d-\d\d[T ])?\d{1,2}:\d\d(?::\d\d)?(?:[.,]\d{1,3})?Z?[\])]?`;
const NAME = String.raw`[\p{L}@][\p{L}\p{N}\p{M}.'’_ -]{0,40}?`;
/** `Ada: `, `**Ada:** `, `[00:12] Ada: `, `Ada (00:12): ` */
const LABEL = new RegExp(
  String.raw`^(?:[-*>]{1,2} )?(?:${CLOCK} (?:- )?)?[*_]{0,2}(${NAME})[*_]{0,2}(?: ${CLOCK}| \([^()]{1,30}\))?[*_]{0,2} ?(?::[*_]{0,2}(?: |$)|：)`,
  'u',
);
/** `Ada  0:12` on a line of its own, as transcription services write it. */
const BYLINE = new RegExp(`^(${NAME}) ${CLOCK}$`, 'u');

/** Words that lead into a sentence or head a field. */
const LEAD_INS = [
  'note nb ps date title time place location topic tags summary example first second third next last finally also',
  'remember listen look imagine consider careful beware again plus now so but and well okay ok yes no honestly seriously',
  'important warning caution attention reminder tip hint update edit result reason problem solution conclusion lesson',
  'rule step fact spoiler translation meaning 注意 记住 記住 例如 比如 例えば 备注 備註 提示 总之 首先 其次 最后',
].flatMap((words) => words.split(' '));
/** `Remember`, `Step 2`, `Rule Two` */
const NOT_A_NAME = new RegExp(`^(?:${LEAD_INS.join('|')})(?: (?:\\d+|one|two|three|four|five))?$`, 'i');

interface Label {
  name: string;
  /** The label as it is written, and the words after it. */
  written: string;
  words: string;
}

interface SpokenLine extends TranscriptLine {
  speaker: string | null;
  /** The words before a colon that were read as part of the sentence, though they could be a name. */
  doubted?: string;
}

function labelOf({ text, voice }: TranscriptLine): Label | undefined {
  const [written = '', name] = (voice ? undefined : (LABEL.exec(text) ?? BYLINE.exec(text))) ?? [];
  return name === undefined ? undefined : { name, written, words: text.slice(written.length) };
}

/** Capitalised words are a name. So is a single word in lower case, if it heads more lines than one. */
function isName(label: string, uses: number): boolean {
  const words = label.split(' ').filter((word) => !/^(?:van|von|de[lnr]?|d[aiu]|l[ae]|al|bin)$/.test(word));
  if (NOT_A_NAME.test(label) || words.length > 4) return false;
  return words.every((word) => !/^\p{Ll}/u.test(word)) || (words.length === 1 && uses > 1);
}

const startsLow = ({ words }: Label) => /^\p{Ll}+(?![\p{L}\p{N}])/u.test(words);

/** `Achtung: der Boden` has the shape of a sentence: one word, with no time or emphasis, and then no capital. */
function runsOn(label: Label): boolean {
  return /^\p{Lu}\p{Ll}+ ?: $/u.test(label.written) && startsLow(label);
}

/** A speaker goes on until the next is named, or until a heading. */
function withSpeakers(rows: TranscriptLine[]): SpokenLine[] {
  const found = rows.map(labelOf);
  const uses = frequencies(found.map((label) => label?.name));
  const labels = found.map((label) => (label && isName(label.name, uses.get(label.name) ?? 0) ? label : undefined));
  const isDoubtful = (label: Label) => uses.get(label.name) === 1 && runsOn(label);
  // In a chat, where speakers start in lower case, a missing capital says nothing.
  const isChat = labels.some((label) => label && startsLow(label) && !isDoubtful(label));
  const hasOthers = labels.some((label) => label && !isDoubtful(label)) || rows.some(({ voice }) => voice);
  let speaker: string | null = null;
  return rows.map((row, index) => {
    const label = labels[index];
    if (/^#{1,6} /.test(row.text)) speaker = null;
    if (label && speaker && hasOthers && !isChat && isDoubtful(label)) return { ...row, speaker, doubted: label.name };
    speaker = row.voice ?? label?.name ?? speaker;
    return { ...row, speaker, text: label?.words ?? row.text };
  });
}

export const FILE_LIMIT = 64 << 20;

const HEAD_LINES = 10;

function proseRows(texts: string[]): TranscriptLine[] {
  return texts.map((text, index) => {
    const before = texts[index - 1] ?? '';
    return { number: index + 1, text, opens: before === '' || before.startsWith('#') || startsBlock(text) };
  });
}

/** From a `Date:` line near the top, or else from the file's name. One that could be two days is none. */
function dateOf(path: string, texts: string[]): string | null {
  const stated = texts.slice(0, HEAD_LINES).flatMap((text) => /^\W*date\W*:[\s*"']*(.*)/i.exec(text)?.[1] ?? []);
  const written = [...stated, /\d{4}-\d\d-\d\d/.exec(basename(path))?.[0] ?? ''];
  const day = written.map((text) => leadingDate(text)?.days).find((days) => days?.length === 1)?.[0];
  return day ? `${day}T00:00:00.000Z` : null;
}

/** A text, Markdown, VTT or SRT file. Its lines are cited as `shown:line`. */
export function readTranscript(path: string, shown: string, id: string): Document {
  const content = readText(path, FILE_LIMIT);
  checkNoNul(content, path);
  const texts = content.split(/\r\n?|\n/).map(plainLine);
  const rows = isSubtitles(path, texts) ? cueRows(path, texts) : proseRows(texts);
  const spoken = withSpeakers(rows);
  const lines = spoken.flatMap(({ number, text, speaker, opens }) =>
    linesOf({ ref: `${shown}:${number}`, text, speaker, opens }),
  );
  const doubts = spoken.flatMap(({ number, doubted, speaker }) =>
    doubted
      ? `${shown}:${number}: "${doubted}:" was read as the start of a sentence by ${speaker}. If ${doubted} is a speaker, put a capital after the colon.`
      : [],
  );
  return { id, kind: 'transcript', ts: dateOf(path, texts), modified: statSync(path).mtimeMs, lines, doubts };
}
