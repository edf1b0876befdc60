import dayjs from 'dayjs';
import customParseFormat from 'dayjs/plugin/customParseFormat.js';
import utc from 'dayjs/plugin/utc.js';
import { dayOf } from '../runtime/clock.js';
import { afterLabel } from './list.js';

dayjs.extend(customParseFormat);
dayjs.extend(utc);

export interface LeadingDate {
  written: string;
  /** Each day that it can mean, as `YYYY-MM-DD`: none for 30 February, two for 03/04/2026. */
  days: string[];
  /** The text after the date and its punctuation. */
  rest: string;
}

const GAP = String.raw`[^\S\n]{0,4}`;
const JOIN = String.raw`(?:[\p{Pd}\u2212/.,]${GAP}|[^\S\n]{1,4})`;
const DAY = String.raw`\d{1,2}(?:st|nd|rd|th)?`;
const MONTH = '(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}';
const WEEKDAY = `(?:mon|tue|wed|thu|fri|sat|sun)[a-z]{0,6}${JOIN}`;
const DATE = [
  String.raw`\d{4}${JOIN}(?:\d{1,2}|${MONTH})${JOIN}\d{1,2}`,
  String.raw`(?:${DAY}${JOIN}(?:\d{1,2}|${MONTH})|${MONTH}${JOIN}${DAY})${JOIN}\d{4}`,
].join('|');
const LABEL = `(?:date(?::\\*\\*|\\*\\*:|:)${GAP})`;
// Every repeat is bounded, so a match costs the same however long the line is.
const LEAD = new RegExp(
  String.raw`^(?:#{3,6}${GAP})?(?<mark>\*{0,3}|_{1,3}|\x60)${LABEL}?(?<open>[\[(])?(?:${WEEKDAY})?(?<written>${DATE})` +
    String.raw`(?:T(?=\d)|(?![\p{L}\p{N}]))(?<close>[\])])?(?<closer>\k<mark>)?(?:${GAP}(?:[:|\u2013\u2014]|[-,.](?=\s|$)))?`,
  'iu',
);

/** Whether a text starts with something shaped like a date, real or not. */
export function startsWithDate(text: string): boolean {
  return LEAD.test(text);
}

/** The date that a log line starts with, in any of the usual spellings and decorations. */
export function leadingDate(text: string): LeadingDate | undefined {
  const match = LEAD.exec(text);
  const { mark = '', written, open, close, closer } = match?.groups ?? {};
  if (!match || !written) return undefined;
  const closed = closer !== undefined || match[0].split(mark).length > 2;
  const rest = afterLabel(text.slice(match[0].length), mark, closed);
  return { written, days: daysOf(written), rest: open && !close ? open + rest : rest };
}

function daysOf(written: string): string[] {
  const parts = (written.toLowerCase().match(/\d+|[a-z]{3,}/g) ?? []).map(plainPart);
  const readings = formatsOf(parts).map((format) => dayjs.utc(parts.join(' '), format, true));
  return [...new Set(readings.map(Number).filter(Number.isFinite).map(dayOf))];
}

/** Only a date of three numbers with the year last leaves the order of day and month open. */
function formatsOf(parts: string[]): string[] {
  const named = parts.findIndex((part) => /^\D/.test(part));
  const month = named === -1 ? 'M' : parts[named]?.length === 3 ? 'MMM' : 'MMMM';
  if (/^\d{4}/.test(parts[0] ?? '')) return [`YYYY ${month} D`];
  if (named === -1) return ['D M YYYY', 'M D YYYY'];
  return [named === 0 ? `${month} D YYYY` : `D ${month} YYYY`];
}

/** Strict parsing takes `3` but not `03`, and `Sep` but not `sep` or `Sept`. */
function plainPart(part: string): string {
  return part === 'sept' ? 'Sep' : part.replace(/^0(?=\d$)/, '').replace(/^[a-z]/, (letter) => letter.toUpperCase());
}
