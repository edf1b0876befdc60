import { z } from 'zod';
import { InputError } from '../../runtime/errors.js';
import { clip, oneLine } from '../../runtime/text.js';
import type { Role } from '../roles.js';
import type { Soul } from '../soul.js';
import { type Field, isRecord, labelled, type Meanings, type PersonRecord, prose } from './fields.js';
import { pythonList } from './python-list.js';

/** One row, sorted into the parts of a soul. Its name and follows are still as the file has them. */
export interface Profile {
  row: PersonRecord;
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

function fieldsUnder(headings: readonly string[], fields: Field[]): Field[] {
  return headings.flatMap((heading) => fields.filter(([label]) => label === heading));
}

/** OASIS's `user_char` often repeats its `description`, with or without more after it. */
function withoutRepeats(texts: string[]): string[] {
  const lines = texts.length > 1 ? texts.map(oneLine) : texts;
  const isRepeat = (line: string, at: number) =>
    lines.some((other, index) => (other === line ? index < at : other.includes(line)));
  return texts.filter((text, at) => text !== '' && !isRepeat(lines[at] ?? '', at));
}

/** The first name that is filled in. A column whose role is `name` comes first, and one that is not to be seen gives none. */
export function nameIn(
  { fields, place }: PersonRecord,
  meanings: Meanings,
  roles: ReadonlyMap<string, Role> = new Map(),
): string {
  const usual = fields.filter(([label]) => (roles.get(label) ?? 'shown') === 'shown');
  const marked = fields.filter(([label]) => roles.get(label) === 'name');
  const names = [...marked, ...fieldsUnder(meanings.name, usual)].map(([, value]) =>
    (isRecord(value) ? Object.values(value) : [value]).map((part) => prose(part, place)).join(' '),
  );
  return oneLine(names.find(Boolean) ?? '');
}

/** A column that has a role stays among the details, whatever its heading means. */
export function profileOf(row: PersonRecord, meanings: Meanings, roles: ReadonlyMap<string, Role>): Profile {
  const { place } = row;
  const left = new Set(row.fields);
  const free = row.fields.filter(([label]) => !roles.has(label));
  function take(headings: readonly string[]): Field[] {
    const fields = fieldsUnder(headings, free);
    for (const field of fields) left.delete(field);
    return fields;
  }
  const text = (headings: readonly string[]) =>
    withoutRepeats(take(headings).map(([, value]) => prose(value, place))).join('\n\n');
  const list = (headings: readonly string[], separator?: RegExp) =>
    take(headings)
      .flatMap((field) => itemsOf(field, place, separator))
      .map((item) => item.toWellFormed().trim())
      .filter(Boolean);

  take(meanings.unread);
  const said = text(meanings.human);
  const human = YES_OR_NO.safeParse(said || 'yes').data;
  if (human === undefined) throw new InputError(`${place}: "human" is "${clip(said, 60)}". Write yes or no.`);
  const parts = {
    soul: {
      identity: text(meanings.identity),
      values: list(meanings.values, SENTENCES),
      interests: { communities: list(meanings.communities, SHORT_ITEMS), topics: list(meanings.topics, SHORT_ITEMS) },
      voice: text(meanings.voice),
      boundaries: text(meanings.boundaries),
      human,
    },
    followedRows: list(meanings.followedRows, SHORT_ITEMS).flatMap((ids) => ids.split(/\s+/)),
    followedNames: list(meanings.follows, SHORT_ITEMS),
    posts: list(meanings.posts),
  };
  return { row, name: nameIn(row, meanings, roles), details: [...left], ...parts };
}
