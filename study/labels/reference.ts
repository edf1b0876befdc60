import { InputError } from '../../runtime/errors.js';
import { checkNoNul, readText } from '../../runtime/files.js';
import { fileUnder } from '../../runtime/grouping.js';
import { plainName, readTable } from '../../runtime/table.js';
import { clip, didYouMean } from '../../runtime/text.js';
import type { Label } from '../../sim/scenarios/outcome-fields.js';
import type { RunPlace } from '../experiment/runs.js';
import type { Row } from '../export/columns.js';

const SIZE_LIMIT = 50 << 20;

/** One cell of a file of reference labels. */
export interface Reference {
  place: string;
  label: string;
  item: string;
  arm?: string;
  seed?: string;
  value: number;
}

function numberIn(cell: string, { name, scale, choices = [] }: Label, place: string): number {
  if (scale) {
    const value = Number(cell.replace(',', '.').replace('−', '-'));
    if (value >= scale[0] && value <= scale[1]) return value;
  } else {
    const folded = (text: string) => text.normalize('NFKC').toLowerCase();
    const index = choices.includes(cell) ? choices.indexOf(cell) : choices.map(folded).indexOf(folded(cell));
    if (index >= 0) return index;
  }
  const wanted = scale ? `a number from ${scale[0]} to ${scale[1]}` : `one of ${choices.join(', ')}`;
  throw new InputError(
    `${place}: "${clip(cell, 60)}" is no value of the label "${name}". Give ${wanted}, or leave the cell empty.`,
  );
}

/** A CSV file with a column `item` or `id`, and either a column for each label or the columns `label` and `answer`. */
export function readReference(path: string, labels: Label[]): Reference[] {
  const text = readText(path, SIZE_LIMIT);
  checkNoNul(text, path);
  const names = labels.map(({ name }) => name);
  const known = ['item', 'id', 'arm', 'seed', 'label', 'answer', ...names.map(plainName)];
  const table = readTable(text, path, { required: ['item', 'id'], known });
  const header = table?.header.map(plainName) ?? [];
  const isLong = header.includes('label') && header.includes('answer');
  if (!table || !(isLong || names.some((name) => header.includes(plainName(name)))))
    throw new InputError(`${path}: it needs a column "id", and one that is called after a label: ${names.join(', ')}.`);
  const twice = header.find((name, index) => known.includes(name) && header.indexOf(name) < index);
  if (twice) throw new InputError(`${path}: two columns are called "${twice}". Keep one.`);
  const found = table.rows.flatMap(({ cells, line }) => {
    const place = `${path}:${line}`;
    const cell = (column: string) => cells[header.indexOf(plainName(column))]?.trim() || undefined;
    const named = isLong ? labels.filter(({ name }) => plainName(name) === plainName(cell('label') ?? '')) : labels;
    if (named.length === 0)
      throw new InputError(
        `${place}: there is no label "${clip(cell('label') ?? '', 60)}".${didYouMean(cell('label') ?? '', names)}`,
      );
    return named.flatMap((label) => {
      const given = cell(isLong ? 'answer' : label.name);
      if (given === undefined || (/^(n\/?a|null)$/i.test(given) && !label.choices?.includes(given))) return [];
      const item = cell('item') ?? cell('id') ?? '';
      return {
        place,
        label: label.name,
        item,
        arm: cell('arm'),
        seed: cell('seed'),
        value: numberIn(given, label, place),
      };
    });
  });
  if (found.length === 0) throw new InputError(`${path}: it holds no labels. Fill in a column: ${names.join(', ')}.`);
  return found;
}

export type Coded = Row<'labels'> & Omit<RunPlace, 'dir'> & { text: string };

/** Each reference label beside the model's, for one label. */
export function pairsOf(references: Reference[], coded: Coded[]): [number, number][] {
  const byItem = new Map<string, Coded[]>();
  for (const row of coded) fileUnder(byItem, row.item.toLowerCase(), row);
  const taken = new Map<Coded, number>();
  for (const { place, item, arm, seed, value, label } of references) {
    const fits = (given: string | undefined, own: unknown) =>
      given === undefined || own === undefined || given.toLowerCase() === String(own).toLowerCase();
    const rows = (byItem.get(item.toLowerCase()) ?? []).filter((row) => fits(arm, row.arm) && fits(seed, row.seed));
    const [row] = rows;
    if (!row)
      throw new InputError(
        `${place}: the label "${label}" has no item "${clip(item, 80)}". Take the ids from "stoa export".`,
      );
    if (rows.some(({ text }) => text !== row.text))
      throw new InputError(`${place}: several runs have an item "${item}". Add the columns "arm" and "seed".`);
    if ((taken.get(row) ?? value) !== value)
      throw new InputError(`${place}: this item already has another value of "${label}". Give one for each item.`);
    taken.set(row, value);
  }
  return [...taken].flatMap(([{ value }, reference]) => (value === null ? [] : [[value, reference]]));
}
