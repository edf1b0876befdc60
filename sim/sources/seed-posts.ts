import { z } from 'zod';
import { InputError } from '../../runtime/errors.js';
import { readText } from '../../runtime/files.js';
import { plainName, readTable, type Table } from '../../runtime/table.js';
import { clip, oneLine } from '../../runtime/text.js';
import { parseData } from '../scenarios/document.js';
import { checked } from '../scenarios/issues.js';
import { type Intervention, type SeedPost, seedPost } from '../scenarios/study-fields.js';
import { meantBy, refuseTotal } from './columns.js';

const SIZE_LIMIT = 10_000_000;

type Key = keyof typeof seedPost.shape;

/** By their plain names. */
const KEYS = new Map((Object.keys(seedPost.shape) as Key[]).map((key) => [plainName(key), key]));

/** The key of each column. An extra column has none, unless it seems meant for a key that is missing: that is an error. */
function keysOf({ header, rows }: Table, path: string): (Key | undefined)[] {
  const keys = header.map((name) => KEYS.get(plainName(name)));
  const missing = [...KEYS.values()].filter((key) => !keys.includes(key));
  for (const [column, name] of header.entries()) {
    const meant = !keys[column] && rows.some(({ cells }) => cells[column]?.trim()) && meantBy(name, missing);
    if (!meant) continue;
    throw new InputError(
      `${path}: unknown column "${clip(oneLine(name), 60)}". Did you mean "${meant}"? Rename the column, or remove it.`,
    );
  }
  return keys;
}

/** A cell is text, unless its key takes no text and it spells a number. */
function cellValue(key: Key, cell: string): string | number {
  const number = Number(cell.normalize('NFKC'));
  return Number.isFinite(number) && !seedPost.shape[key].safeParse(cell).success ? number : cell;
}

/** The posts in a table, or in a YAML or JSON list. */
function readSeedPosts(path: string): SeedPost[] {
  const text = readText(path, SIZE_LIMIT);
  if (/\.(ya?ml|json)$/i.test(path)) return parseData(text, path, z.array(seedPost).min(1));
  const table = readTable(text, path, { required: [...KEYS.keys()], known: [...KEYS.keys()] });
  const keys = table ? keysOf(table, path) : [];
  if (!table?.rows.length || !(keys.includes('title') || keys.includes('body'))) {
    throw new InputError(
      `${path}: it holds no posts under a "title" or "body" column. Start it with the row "title,body,community", and add a row for each post.`,
    );
  }
  refuseTotal(table, path);
  return table.rows.map(({ cells, line }) => {
    const given = keys.flatMap((key, column) => {
      const cell = cells[column]?.trim();
      return key && cell ? [[key, cellValue(key, cell)]] : [];
    });
    return checked(seedPost, Object.fromEntries(given), () => `${path}:${line}`);
  });
}

/** The posts that an intervention seeds, if any. */
export function postsOf({ post, posts }: Intervention): SeedPost[] {
  if (posts) return readSeedPosts(posts);
  return post ? [post] : [];
}
