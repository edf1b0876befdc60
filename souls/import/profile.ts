import { z } from 'zod';
import { InputError } from '../../runtime/errors.js';
import { clip, oneLine } from '../../runtime/text.js';
import type { Role } from '../roles.js';
import type { Soul } from '../soul.js';
import { type Field, isRecord, KEYS, labelled, plainHeading, prose, type Row } from './fields.js';
import { pythonList } from './python-list.js';

/** One row, sorted into the parts of a soul. Its name and follows are still as the file has them. */
export interface Profile {
  row: Row;
  name: string;
  /** Whatever has no other place, the name included. */
  details: Field[];
  soul: Pick<Soul, 'identity' | 'values' | 'interests' | 'voice' | 'boundaries' | 'human'>;
  followedRows: string[];
  followedNames: string[];
  posts: string[];
}

/** With the full-width, ideographic and Arabic forms of each mark. */
const SHORT_ITEMS = /[,;|\n，、､；｜،؛]/;
const SENTENCES = /[;\n；؛]/;
const YES_OR_NO = z.stringbool();

/** The items of a list: a real one, one printed in a cell, or a text to cut at `separator`. */
function itemsOf([key, value]: Field, place: string, separator?: RegExp): string[] {
  if (Array.isArray(value)) return value.map((item) => prose(item, place));
  if (isRecord(value)) return Object.entries(value).map((field) => labelled([field], place).slice(2));
  const text = prose(value, place);
  if (!text.startsWith('[')) return separator ? text.split(separator) : [text];
  const items = pythonList(text);
  if (items) return items;
  throw new InputError(
    `${place}: "${key}" is not a list: ${clip(oneLine(text), 60)}. Write it as [1, 2] or ['one', 'two'], with straight quotes.`,
  );
}

function fieldsUnder(keys: string[], fields: Field[]): Field[] {
  return keys.flatMap((key) => fields.filter(([label]) => plainHeading(label) === key));
}

/** The first name that is filled in. A column whose role is `name` comes first, and one that is not to be seen gives none. */
export function nameIn({ fields, place }: Row, roles: ReadonlyMap<string, Role> = new Map()): string {
  const usual = fields.filter(([label]) => (roles.get(label) ?? 'shown') === 'shown');
  const marked = fields.filter(([label]) => roles.get(label) === 'name');
  const names = [...marked, ...fieldsUnder(KEYS.name, usual)].map(([, value]) =>
    (isRecord(value) ? Object.values(value) : [value]).map((part) => prose(part, place)).join(' '),
  );
  return oneLine(names.find(Boolean) ?? '');
}

/** A column that has a role stays among the details, whatever its heading means. */
export function profileOf(row: Row, roles: ReadonlyMap<string, Role>): Profile {
  const { place } = row;
  const left = new Set(row.fields);
  const free = row.fields.filter(([label]) => !roles.has(label));
  function take(keys: string[]): Field[] {
    const fields = fieldsUnder(keys, free);
    for (const field of fields) left.delete(field);
    return fields;
  }
  // OASIS often has the same words under two keys.
  const text = (keys: string[]) =>
    [...new Set(take(keys).map(([, value]) => prose(value, place)))].filter(Boolean).join('\n\n');
  const list = (keys: string[], separator?: RegExp) =>
    take(keys)
      .flatMap((field) => itemsOf(field, place, separator))
      .map((item) => item.toWellFormed().trim())
      .filter(Boolean);

  const said = text(KEYS.human);
  const human = YES_OR_NO.safeParse(said || 'yes').data;
  if (human === undefined) throw new InputError(`${place}: "human" is "${clip(said, 60)}". Write yes or no.`);
  const parts = {
    soul: {
      identity: text(KEYS.identity),
      values: list(KEYS.values, SENTENCES),
      interests: { communities: list(KEYS.communities, SHORT_ITEMS), topics: list(KEYS.topics, SHORT_ITEMS) },
      voice: text(KEYS.voice),
      boundaries: text(KEYS.boundaries),
      human,
    },
    followedRows: list(KEYS.followedRows, SHORT_ITEMS).flatMap((ids) => ids.split(/\s+/)),
    followedNames: list(KEYS.followedNames, SHORT_ITEMS),
    posts: list(KEYS.posts),
  };
  return { row, name: nameIn(row, roles), details: [...left], ...parts };
}
