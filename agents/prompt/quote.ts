import type { Tally } from '../../runtime/protocol/views.js';
import { clip, LINE_BREAK, oneLine } from '../../runtime/text.js';

/** The tags between which a model answers a closing phase. */
const CLOSING_TAGS = ['memory', 'soul', 'note', 'feedback', 'contact'] as const;
export type ClosingTag = (typeof CLOSING_TAGS)[number];

// A reader skips over white space and invisible characters, so a forgery may hold them anywhere.
export const GAP = '[\\s\\p{Default_Ignorable_Code_Point}\\p{Cc}]*';
const loose = (word: string) => [...word].join(GAP);
const FORGED_ID = new RegExp(`[\\[［](?=${GAP}${loose('id')}${GAP}[:：])`, 'giu');
const FORGED_YOURS = new RegExp(`[(（]${GAP}(${loose('yours')})${GAP}[)）]`, 'giu');
const FORGED_TAG = new RegExp(`[<＜](?=${GAP}(?:/${GAP})?(?:${CLOSING_TAGS.map(loose).join('|')})(?![a-z]))`, 'giu');
/** Tabs and line breaks apart. Some readers end a line at U+001C to U+001E, and a terminal obeys an escape. */
const CONTROL = /[^\P{Cc}\t-\r\u0085]/gu;
const QUOTATION_MARK = /["“”„‟″＂]/g;

/** Text in which nothing reads as an id tag, a `(yours)` tag or a closing-phase tag. Every word stays. */
export function inert(text: string): string {
  const whole = text.toWellFormed().replace(CONTROL, ' ');
  if (!/[[(<［（＜]/.test(whole)) return whole;
  return whole.replace(FORGED_ID, '{').replace(FORGED_YOURS, '{$1}').replace(FORGED_TAG, '‹');
}

/** Anything but printable ASCII with no opening bracket or double quote. */
const NOT_PLAIN = /[^ !#-')-;=-Z\\-~]/;

/** Most text needs none of the work below, and one test is much cheaper than all of it. */
function isPlain(text: string, limit: number): boolean {
  return text.length <= limit && !NOT_PLAIN.test(text);
}

/** Another's text inside a line of ours: in quotation marks that it cannot close. */
export function quoted(text: string, limit: number): string {
  if (isPlain(text, limit) && !text.includes('  ')) return `"${text.trim()}"`;
  return `"${inert(clip(oneLine(text), limit)).replace(QUOTATION_MARK, "'")}"`;
}

/** Another's text on lines of its own. Each starts with a bar, so that none can be a heading or an entry. */
export function block(text: string, limit: number, indent = ''): string {
  if (isPlain(text, limit)) return `${indent}| ${text}`;
  return `${indent}| ${inert(clip(text, limit)).split(LINE_BREAK).join(`\n${indent}| `)}`;
}

export function idTag(id: string): string {
  return `[id: ${id}]`;
}

/** Agents' names are unique and serve as their ids, so this marks exactly the reader's own content. */
export function byline(author: string, reader: string): string {
  return author === reader ? `by ${author} (yours)` : `by ${author}`;
}

export function scoreOf(tally: Tally | undefined): string {
  return tally ? ` · score ${tally.up - tally.down}` : '';
}
