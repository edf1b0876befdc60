import { existsSync, lstatSync, mkdtempSync, renameSync, rmSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { z } from 'zod';
import { codeOf, InputError } from '../../runtime/errors.js';
import { fileError, makeFolder } from '../../runtime/files.js';
import { type ProviderOptions, providerFields } from '../../sim/run/options.js';
import { loadExtensions } from '../../sim/run/plugins.js';
import { checked } from '../../sim/scenarios/issues.js';
import { isInside, layoutOf } from '../../sim/store/layout.js';
import { History } from '../analysis/history.js';
import { columnsIn } from './attributes.js';
import { TABLE_NAMES } from './columns.js';
import { featureTables, plainTable } from './feature-tables.js';
import { type Cells, TABLE_WRITERS, writeText } from './formats.js';
import { GRAPHS, gexf } from './gexf.js';
import { ROWS } from './rows.js';

const FORMATS = ['csv', 'ndjson', 'parquet', 'gexf'] as const;

type Format = (typeof FORMATS)[number];

export interface ExportOptions {
  /** `gexf` gives the reply and follow graphs, and the others the tables. Default: `csv`. */
  format?: Format;
  /** The folder to write into. */
  out: string;
  /** Replace files of the same names. */
  force?: boolean;
  /** For the tables of their features. Their events are exported without them. */
  plugins?: ProviderOptions['plugins'];
}

export interface Exported {
  dir: string;
  format: Format;
  /** `rows` counts the edges of a graph. */
  files: { name: string; rows: number }[];
  /** The committed ticks that were exported, and the digest at their end. */
  ticks: number;
  digest: string;
  /** What is missing from the tables, and why. */
  notes: string[];
  /** Some agent ran on the offline model, whose behaviour is no evidence about language models. */
  ruleBased: boolean;
}

const optionsSchema = z.strictObject({
  format: z.enum(FORMATS).default('csv'),
  out: z.string().min(1),
  force: z.boolean().default(false),
  plugins: providerFields.shape.plugins.optional(),
});

interface ExportFile {
  name: string;
  rows: number;
  write(path: string): Promise<void>;
}

function fileOf<T>(name: string, items: Iterable<T>, write: (path: string, items: Iterable<T>) => Promise<void>) {
  const file: ExportFile = { name, rows: 0, write: (path) => write(path, counted()) };
  function* counted() {
    for (const item of items) {
      file.rows++;
      yield item;
    }
  }
  return file;
}

/** No built-in table is read until its file is written. */
function filesOf(history: History, format: Format): ExportFile[] {
  if (format === 'gexf') {
    return Object.entries(GRAPHS).map(([name, edgesOf]) =>
      fileOf(`${name}.gexf`, edgesOf(history), (path, edges) => writeText(path, gexf(history, edges))),
    );
  }
  const hasEvents = Object.keys(history.world.totals.pluginEvents).length > 0;
  const tables = [
    ...TABLE_NAMES.filter((name) => name !== 'pluginEvents' || hasEvents).map((name) => ({
      name,
      columns: columnsIn(history, name),
      rows: ROWS[name](history),
    })),
    ...featureTables(history).map(([name, read]) => ({ name, ...plainTable(read()) })),
  ];
  // A table with no rows has no columns to go by, and so no file.
  return tables
    .filter(({ columns }) => columns.length > 0)
    .map(({ name, columns, rows }) =>
      fileOf<Cells>(`${name}.${format}`, rows, (path, cells) => TABLE_WRITERS[format](path, columns, cells)),
    );
}

function checkPlace({ layout }: History, out: string, files: ExportFile[], force: boolean): void {
  const { dir: _, ...parts } = layout;
  const isInRun = Object.values(parts).some((part) => existsSync(part) && isInside(part, out));
  if (isInRun || existsSync(layoutOf(out).manifest))
    throw new InputError(`${out}: this folder holds a run, or a part of one. Choose another folder.`);
  makeFolder(out);
  for (const { name } of files) {
    const path = join(out, name);
    const stat = lstatSync(path, { throwIfNoEntry: false });
    if (stat?.isDirectory()) throw new InputError(`${path}: this is a folder. Move it, or export to another place.`);
    if (stat && !force)
      throw new InputError(`${path}: this file exists. Choose another folder, or replace it with --force.`);
  }
}

function notesOn({ manifest, forum, ruleBased }: History, files: ExportFile[]): string[] {
  const isEmpty = (table: string) => files.some(({ name, rows }) => name.startsWith(`${table}.`) && rows === 0);
  const notes = [];
  if (manifest.status !== 'done') notes.push('The run has not ended. Only its committed ticks were exported.');
  if (isEmpty('exposures') && !manifest.transcripts)
    notes.push(
      'The run kept no transcripts, so it has no exposures and no vote links to one. Run it without --no-transcripts to get them.',
    );
  else if (isEmpty('exposures') && forum.votes > forum.plantedVotes)
    notes.push('The transcripts of this run are missing or hold no exposures, so no vote links to one.');
  if (isEmpty('calls') && ruleBased)
    notes.push('Calls to the offline model are not taped, so the table of calls is empty.');
  return notes;
}

/**
 * Writes the tables or graphs of a saved run, without re-executing it.
 * @example await exportRun('runs/demo', { format: 'parquet', out: 'tables' });
 */
export async function exportRun(dir: string, options: ExportOptions): Promise<Exported> {
  const { format, out, force, plugins } = checked(optionsSchema, options, () => 'options');
  const history = new History(dir, (await loadExtensions({ plugins })).registry).toEnd();
  const files = filesOf(history, format);
  let drafts: string | undefined;
  try {
    checkPlace(history, out, files, force);
    // The files get their names once all are whole, so a failure leaves no half table and spoils no earlier export.
    drafts = mkdtempSync(join(out, '.export-'));
    for (const file of files) await file.write(join(drafts, file.name));
    for (const { name } of files) renameSync(join(drafts, name), join(out, name));
  } catch (error) {
    throw codeOf(error) ? fileError(out, error) : error;
  } finally {
    if (drafts) rmSync(drafts, { recursive: true, force: true });
  }
  return {
    dir: resolve(out),
    format,
    files: files.map(({ name, rows }) => ({ name, rows })),
    ticks: Math.max(0, history.world.totals.ticks),
    digest: history.position.digest,
    notes: notesOn(history, files),
    ruleBased: history.ruleBased,
  };
}
