import { strFromU8, strToU8, unzipSync, zipSync } from 'fflate';
import readXlsxFile from 'read-excel-file/universal';
import { cellText } from './cells.js';
import { checkBytes, checkCells } from './limits.js';

export interface Sheet {
  name: string;
  cells: string[][];
}

const SHEET = /worksheets\/[^/]+\.xml$/i;
const ROW_OR_CELL = /<(?:\w+:)?(row|c)(?=[\s/>])([^<>]*)>/g;

function lettersOf(column: number): string {
  return column > 0 ? lettersOf(Math.floor((column - 1) / 26)) + String.fromCharCode(65 + ((column - 1) % 26)) : '';
}

/** The format lets a writer leave out a cell's address, and the library does not. `span` is how many cells it will make. */
function addressed(xml: string): { xml: string; span: number } {
  let [row, column, rows, columns] = [0, 0, 0, 0];
  const whole = xml.replace(ROW_OR_CELL, (tag, name: string, rest: string) => {
    const [given, letters = '', digits] = /\sr\s*=\s*["']([A-Z]*)(\d+)["']/.exec(rest) ?? [];
    if (name === 'row') [row, column] = [Number(digits ?? row + 1), 0];
    else if (given)
      [row, column] = [Number(digits), [...letters].reduce((sum, each) => sum * 26 + each.charCodeAt(0) - 64, 0)];
    else column++;
    rows = Math.max(rows, row);
    // A cell that is only formatted holds nothing.
    if (name === 'c' && !rest.endsWith('/')) columns = Math.max(columns, column);
    return given || name === 'row' ? tag : tag.replace(/^<[\w:]+/, `$& r="${lettersOf(column)}${row}"`);
  });
  return { xml: whole, span: rows * Math.max(1, columns) };
}

export async function readWorkbook(zip: Uint8Array): Promise<Sheet[]> {
  const isPart = (name: string) => /\.(?:xml|rels)$/i.test(name);
  let [bytes, span, characters] = [0, 0, 0];
  // No part grows past the size that it declares, and the library sees only these copies.
  const parts = unzipSync(zip, {
    filter({ name, size, originalSize }) {
      if (isPart(name)) bytes += Math.max(size, originalSize);
      checkBytes(bytes);
      return isPart(name);
    },
  });
  for (const [name, part] of Object.entries(parts).filter(([name]) => SHEET.test(name))) {
    const sheet = addressed(strFromU8(part));
    span += sheet.span;
    checkCells(span);
    parts[name] = strToU8(sheet.xml);
  }
  // Excel shows 15 digits, and stores the rounding errors of its sums beyond them.
  const parseNumber = (text: string) => (/^-?\d+$/.test(text) ? text : String(Number(Number(text).toPrecision(15))));
  const sheets = await readXlsxFile(new Uint8Array(zipSync(parts, { level: 0 })).buffer, { parseNumber });
  return sheets.map(({ sheet: name, data }) => ({
    name,
    cells: data.map((row) => {
      const cells = row.map(cellText);
      // A long text is stored once, however many cells have it.
      characters += cells.reduce((sum, { length }) => sum + length, 0);
      checkBytes(characters);
      return cells;
    }),
  }));
}
