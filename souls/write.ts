import { LINE_BREAK } from '../runtime/text.js';
import { escaped } from './escape.js';
import { isTopHeading, namesSection } from './headings.js';
import { isCommunityLine } from './interests.js';
import { readsAsDate } from './log.js';
import type { LogEntry, Soul } from './soul.js';

/** The text of a `SOUL.md`, which `parseSoul` reads back as the same soul. */
export function writeSoul(soul: Soul): string {
  // All six are always written. That is also what keeps a line such as `Voice:` from being read as a heading.
  return written(soul, sectionsOf(soul));
}

/** The same without its empty sections. It is for a prompt, and need not read back. */
export function writeFilledSections(soul: Soul): string {
  return written(
    soul,
    sectionsOf(soul).filter(([, text]) => text !== ''),
  );
}

type Section = [heading: string, text: string];

function sectionsOf(soul: Soul): Section[] {
  const { communities, topics } = soul.interests;
  return [
    ['Identity', body(soul.identity)],
    ['Values', list(soul.values)],
    ['Interests', list([...communities.map((label) => `community: ${interest(label)}`), ...topics.map(interest)])],
    ['Voice', body(soul.voice)],
    ['Boundaries', body(soul.boundaries)],
    ...soul.extra.map((extra): Section => [escaped(joined(extra.heading), namesSection), body(extra.text)]),
    ['Evolution Log', list(soul.log.map(logLine))],
  ];
}

function written({ name, preface }: Soul, sections: Section[]): string {
  const blocks = [
    heading('#', name),
    body(preface),
    ...sections.flatMap(([title, text]) => [heading('##', title), text]),
  ];
  return `${blocks.filter((block) => block !== '').join('\n\n')}\n`;
}

/** Each line as `change` gives it, with no white space at its end. */
function byLine(text: string, change = (line: string) => line, separator = '\n'): string {
  if (!LINE_BREAK.test(text)) return change(text.trimEnd());
  return text
    .split(LINE_BREAK)
    .map((line) => change(line.trimEnd()))
    .join(separator);
}

/** A text as it reads back from a section. */
export function tidy(text: string): string {
  return byLine(text).trim();
}

function joined(text: string): string {
  return byLine(text, undefined, ' ').trim();
}

function heading(marks: string, text: string): string {
  return `${marks} ${joined(text)}`.trimEnd();
}

function body(text: string): string {
  return text.includes('#') ? byLine(tidy(text), (line) => escaped(line, isTopHeading)) : tidy(text);
}

function list(items: string[]): string {
  return body(items.map((item) => `- ${tidy(item).replaceAll('\n', '\n  ')}`).join('\n'));
}

function interest(text: string): string {
  return byLine(text, (line) => escaped(line, isCommunityLine));
}

function logLine({ date, note }: LogEntry): string {
  const text = escaped(tidy(note), (start) => readsAsDate(start, date));
  return date === '' ? text : `${date}: ${text}`;
}
