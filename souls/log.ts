import { clip } from '../runtime/text.js';
import { leadingDate, startsWithDate } from './dates.js';
import { unescaped } from './escape.js';
import { indentOf, itemsOf, type ListItem, textOf, withoutBullet } from './list.js';
import type { Line } from './outline.js';
import type { LogEntry } from './soul.js';
import type { Warning } from './warning.js';

export function readLog(lines: Line[], warnings: Warning[]): LogEntry[] {
  return itemsOf(lines, placement).map((item) => {
    const text = textOf(item);
    const entry = entryOf(text);
    if (entry.date === '') warnings.push({ ...undatedWarning(text), line: item.number });
    return entry;
  });
}

/** Whether the start of a note would be taken for the date of its entry, or for that date written twice. */
export function readsAsDate(note: string, date: string): boolean {
  const day = dated(note)?.date;
  return day !== undefined && (date === '' || day === date);
}

function dated(text: string): LogEntry | undefined {
  const lead = leadingDate(text);
  return lead?.days.length === 1 ? { date: lead.days[0] ?? '', note: lead.rest } : undefined;
}

function entryOf(text: string): LogEntry {
  const { date, note } = dated(text) ?? { date: '', note: text };
  // A model that dates its own note, in a log that the system dates too, leaves the date there twice.
  const again = dated(note);
  const once = again?.date === date ? again.note : note;
  return { date, note: unescaped(once, (start) => readsAsDate(start, date)) };
}

/** A date with no bullet heads all that follows it, up to the next date. */
function placement(text: string, previous: ListItem): 'continues' | undefined {
  if (previous.bulleted || indentOf(text) > previous.indent || startsWithDate(withoutBullet(text))) return undefined;
  return startsWithDate(previous.lines[0] ?? '') ? 'continues' : undefined;
}

function undatedWarning(text: string): Warning {
  const lead = leadingDate(text);
  const remedy = 'The line is kept without a date. Start it with YYYY-MM-DD.';
  if (lead && lead.days.length > 1) {
    const message = `"${lead.written}" could be ${lead.days.join(' or ')}. ${remedy}`;
    return { kind: 'with an ambiguous date', message };
  }
  const cause =
    lead?.days.length === 0
      ? `"${lead.written}" is not a day of the calendar.`
      : `${JSON.stringify(clip(text, 40))} does not start with a full date.`;
  return { kind: 'with an undated log line', message: `${cause} ${remedy}` };
}
