import { cellFor, exactFirst, unreadColumns } from '../../runtime/columns.js';
import { InputError } from '../../runtime/errors.js';
import { readText } from '../../runtime/files.js';
import { fileUnder } from '../../runtime/grouping.js';
import { plainName, readTable } from '../../runtime/table.js';
import { clip, didYouMean } from '../../runtime/text.js';
import type { Label } from '../../sim/scenarios/outcome-fields.js';
import { isAnswer } from '../../souls/details.js';
import type { RunPlace } from '../experiment/runs.js';
import type { BuiltInRow } from '../tables/catalogue.js';

const SIZE_LIMIT = 50 << 20;

const HEADINGS = { item: ['item', 'id'], arm: ['arm'], seed: ['seed'], label: ['label'], answer: ['answer'] };

const isUncoded = (cell: string) => !isAnswer(cell) || !isAnswer(cell.toUpperCase());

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

/** The column by which an export says that its `answer` is the model's. */
const MODELS_OWN = 'modellabelledby';

/**
 * A CSV file with a column `item` or `id`, and a column for each label. With none of those, it needs the columns `label`
 * and `answer`. So a column that was added to an export is read, and the model's answer beside it is not.
 */
export function readReference(path: string, labels: Label[], onNotice?: (message: string) => void): Reference[] {
  const names = labels.map(({ name }) => name);
  const own = Object.fromEntries(names.map((name) => [name, [plainName(name)]]));
  const table = readTable(readText(path, SIZE_LIMIT), path, {
    required: HEADINGS.item,
    known: [...Object.values(HEADINGS), ...Object.values(own)].flat(),
  });
  const header = table?.header ?? [];
  const [columns, ofLabels] = [exactFirst(header, HEADINGS, {}, path), exactFirst(header, own, {}, path)];
  const hasOwn = Object.values(ofLabels).some(({ length }) => length > 0);
  const isLong = columns.label.length > 0 && columns.answer.length > 0;
  if (!table || !(hasOwn || isLong))
    throw new InputError(`${path}: it needs a column "id", and one that is called after a label: ${names.join(', ')}.`);
  const answersOf = (name: string) => (hasOwn ? (ofLabels[name] ?? []) : columns.answer);
  const read = [columns.item, columns.arm, columns.seed, isLong ? columns.label : [], ...names.map(answersOf)].flat();
  if (header.map(plainName).includes(MODELS_OWN) && columns.answer.some((at) => read.includes(at))) {
    throw new InputError(
      `${path}: this is an export, whose "answer" is the model's own. Put your codes in a column that is called after a label: ${names.join(', ')}. If all of "answer" is yours, remove the column "modelLabelledBy".`,
    );
  }
  for (const notice of unreadColumns(table, read, path)) onNotice?.(notice);
  const found = table.rows.flatMap((row) => {
    const place = `${path}:${row.line}`;
    const cell = (key: keyof typeof HEADINGS) => cellFor(key, columns[key], header, row, path);
    const called = (isLong && cell('label')) || '';
    const named = isLong ? labels.filter(({ name }) => plainName(name) === plainName(called)) : labels;
    if (named.length === 0)
      throw new InputError(`${place}: there is no label "${clip(called, 60)}".${didYouMean(called, names)}`);
    return named.flatMap((label) => {
      const given = cellFor(label.name, answersOf(label.name), header, row, path);
      if (given === undefined || (isUncoded(given) && !label.choices?.includes(given))) return [];
      const [item = '', arm, seed] = [cell('item'), cell('arm'), cell('seed')];
      return { place, label: label.name, item, arm, seed, value: numberIn(given, label, place) };
    });
  });
  if (found.length === 0) throw new InputError(`${path}: it holds no labels. Fill in a column: ${names.join(', ')}.`);
  return found;
}

export type Coded = BuiltInRow<'labels'> & Omit<RunPlace, 'dir'> & { text: string };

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
