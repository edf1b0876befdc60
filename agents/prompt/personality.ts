import { memoised } from '../../runtime/memo.js';
import { LINE_BREAK } from '../../runtime/text.js';
import type { Worded } from '../../runtime/wording.js';
import type { Soul } from '../../souls/soul.js';
import { writeFilledSections, writeSoul } from '../../souls/write.js';
import { say } from '../wording.js';
import { GAP, inert } from './quote.js';

const LOG_SHOWN = 10;
const HEADING = new RegExp(`^${GAP}(#+)(?=[\\s\\p{Default_Ignorable_Code_Point}]|$)`, 'u');

/** Moves headings down by `levels`, to `highest` at most, so that none can pass for a section of the prompt. */
function demoted(lines: string[], levels: number, highest: number): string {
  return lines
    .map((line, index) => {
      const hashes = line.includes('#') ? HEADING.exec(line) : null;
      if (hashes?.[1]) {
        return '#'.repeat(Math.min(6, Math.max(highest, hashes[1].length + levels))) + line.slice(hashes[0].length);
      }
      // A rule right under text would make that text a heading.
      return /^\s*(=+|-+)\s*$/.test(line) && lines[index - 1]?.trim() ? `\n${line}` : line;
    })
    .join('\n')
    .trim();
}

/** A soul is never changed in place: a change makes a new one. */
const inEnglish = memoised((soul: Soul) => {
  // A profile never had Stoa's sections, so an empty one would only suggest that the person has no values.
  const write = soul.human === undefined ? writeSoul : writeFilledSections;
  return demoted(inert(write({ ...soul, log: soul.log.slice(-LOG_SHOWN) })).split(LINE_BREAK), 1, 2);
});

export function renderSoul(soul: Soul, to: Worded = {}): string {
  if (!to.wording) return inEnglish(soul);
  return inEnglish(soul)
    .replace(
      /^### (Identity|Values|Interests|Voice|Boundaries|Profile|Evolution Log)$/gm,
      (_, name) => `### ${say[`soul.${name.replace(' ', '')}` as 'soul.Voice'](to)}`,
    )
    .replace(/^- community: /gm, () => `- ${say['soul.community'](to)}: `);
}

export function renderMemory(memory: string, to: Worded): string {
  const lines = inert(memory).trim().split(LINE_BREAK);
  if (/^#(\s|$)/.test(lines[0] ?? '')) lines.shift();
  return demoted(lines, 0, 3) || say.noMemory(to);
}
