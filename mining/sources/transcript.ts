// Reads a text file as one document, whose lines are cited by their numbers.

import { statSync } from 'node:fs';
import { basename } from 'node:path';
import { checkNoNul, readText } from '../../runtime/files.js';
import { leadingDate } from '../../souls/dates.js';
import { type Document, linesOf, plainLine, startsBlock } from '../material.js';
import { withSpeakers } from './speakers.js';
import { cueRows, isSubtitles, type TranscriptLine } from './subtitles.js';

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
