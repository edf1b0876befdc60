// Colours, wraps and lays out what the REPL prints.

import { styleText } from 'node:util';
import { padded, printable, widthOf } from '../terminal.js';

const NARROWEST = 20;
const NARROWEST_COLUMN = 24;
const RULE = ' │ ';
/** For output that goes to no terminal. */
const USUAL_WIDTH = 120;

/** Text that is safe to print as it is: its only control characters are the colours put there by `paint`. */
export type Painted = string;

export function paint(style: Parameters<typeof styleText>[0], text: string): Painted {
  return process.stdout.isTTY && !process.env.NO_COLOR ? styleText(style, printable(text)) : printable(text);
}

/** A line in pieces of at most `width` cells. It breaks between words where it can. */
function pieces(line: string, width: number): string[] {
  const lines = [''];
  for (const word of line.match(/\s*\S+/g) ?? []) {
    for (const part of widthOf(word.trim()) > width ? word : [word]) {
      if (widthOf(lines.at(-1) + part) <= width) lines[lines.length - 1] += part;
      else lines.push(part.trimStart());
    }
  }
  return lines;
}

/** On a terminal, a long line breaks between words. It goes on at `column`, or else a little past its own indent. */
export function wrapped(line: string, column = line.search(/\S/) + 2): string {
  const width = (process.stdout.columns ?? 0) - column;
  if (width < NARROWEST || widthOf(line) <= process.stdout.columns) return line;
  const start = Math.max(line.search(/\S/), line.lastIndexOf(' ', column - 1) + 1);
  return line.slice(0, start) + pieces(line.slice(start), width).join(`\n${' '.repeat(column)}`);
}

/** Rows of a name and what it means, indented. A long meaning stays in its column. */
export function glossary(rows: [name: string, meaning: string][]): string {
  const width = Math.max(...rows.map(([name]) => widthOf(name)));
  return rows.map(([name, meaning]) => wrapped(`  ${padded(name, width)}  ${meaning}`, width + 4)).join('\n');
}

export interface Column {
  head: string;
  body: string;
  foot: string;
}

/** As many columns in a row as fit, and the rest in further rows. */
export function sideBySide(columns: Column[]): Painted {
  const whole = process.stdout.columns || USUAL_WIDTH;
  const most = Math.max(1, Math.floor((whole + RULE.length) / (NARROWEST_COLUMN + RULE.length)));
  const inRow = Math.ceil(columns.length / Math.ceil(columns.length / most));
  const width = Math.floor((whole - RULE.length * (inRow - 1)) / inRow);
  function band(row: Column[], part: keyof Column): string {
    const cells = row.map((column) =>
      printable(column[part])
        .replaceAll('\t', ' ')
        .split('\n')
        .flatMap((line) => pieces(line, width)),
    );
    const height = cells.reduce((tallest, lines) => Math.max(tallest, lines.length), 0);
    return Array.from({ length: height }, (_, index) =>
      cells
        .map((lines) => padded(lines[index] ?? '', width))
        .join(RULE)
        .trimEnd(),
    ).join('\n');
  }
  return Array.from({ length: Math.ceil(columns.length / inRow) }, (_, index) => {
    const row = columns.slice(index * inRow, (index + 1) * inRow);
    return [paint('bold', band(row, 'head')), band(row, 'body'), paint('dim', band(row, 'foot'))].join('\n');
  }).join('\n\n');
}
