import { statSync } from 'node:fs';
import { basename } from 'node:path';
import { InputError } from '../../../runtime/errors.js';
import { readText } from '../../../runtime/files.js';
import { frequencies } from '../../../runtime/grouping.js';
import { leadingDate } from '../../../souls/dates.js';
import { type Document, linesOf, plainLine, startsBlock } from '../../../souls/mining/material.js';
import { cueRows, isSubtitles, type Row } from './subtitles.js';

export const FILE_LIMIT = 64 << 20;

const CLOCK = String.raw`[\[(]?(?:\d{4}-\d\d-\d\d[T ])?\d{1,2}:\d\d(?::\d\d)?(?:[.,]\d{1,3})?Z?[\])]?`;
const NAME = String.raw`[\p{L}@][\p{L}\p{N}\p{M}.'’_ -]{0,40}?`;
/** `Ada: `, `**Ada:** `, `[00:12] Ada: `, `Ada (00:12): ` */
const LABEL = new RegExp(
  String.raw`^(?:[-*>]{1,2} )?(?:${CLOCK} (?:- )?)?[*_]{0,2}(${NAME})[*_]{0,2}(?: ${CLOCK}| \([^()]{1,30}\))?[*_]{0,2} ?(?::[*_]{0,2}(?: |$)|：)`,
  'u',
);
/** `Ada  0:12` on a line of its own, as transcription services write it. */
const BYLINE = new RegExp(`^(${NAME}) ${CLOCK}$`, 'u');
const NOT_A_NAME = /^(?:note|nb|ps|date|title|time|place|location|topic|tags|summary|example|first|second|third)$/i;
const HEAD_LINES = 10;

/** Capitalised words are a name. So is a single word in lower case, if it heads more lines than one. */
function isName(label: string, uses: number): boolean {
  const words = label.split(' ').filter((word) => !/^(?:van|von|de[lnr]?|d[aiu]|l[ae]|al|bin)$/.test(word));
  if (NOT_A_NAME.test(label) || words.length > 4) return false;
  return words.every((word) => !/^\p{Ll}/u.test(word)) || (words.length === 1 && uses > 1);
}

/** A speaker goes on until the next is named, or until a heading. */
function withSpeakers(rows: Row[]): (Row & { speaker: string | null })[] {
  const labels = rows.map(({ text }) => LABEL.exec(text) ?? BYLINE.exec(text));
  const uses = frequencies(labels.map((label) => label?.[1]));
  let speaker: string | null = null;
  return rows.map((row, index) => {
    const [label = '', name] = labels[index] ?? [];
    const isLabelled = !row.voice && name !== undefined && isName(name, uses.get(name) ?? 0);
    if (/^#{1,6} /.test(row.text)) speaker = null;
    speaker = row.voice ?? (isLabelled ? name : speaker);
    return isLabelled ? { ...row, speaker, text: row.text.slice(label.length) } : { ...row, speaker };
  });
}

function proseRows(texts: string[]): Row[] {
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
  if (content.includes('\0'))
    throw new InputError(`${path}: it holds NUL bytes, so it is binary or UTF-16. Save it again as UTF-8 text.`);
  const texts = content.split(/\r\n?|\n/).map(plainLine);
  const rows = isSubtitles(path, texts) ? cueRows(path, texts) : proseRows(texts);
  const lines = withSpeakers(rows).flatMap(({ number, text, speaker, opens }) =>
    linesOf({ ref: `${shown}:${number}`, text, speaker, opens }),
  );
  return { id, kind: 'transcript', ts: dateOf(path, texts), modified: statSync(path).mtimeMs, lines };
}
