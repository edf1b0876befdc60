import { distance } from 'fastest-levenshtein';
import { InputError } from '../../runtime/errors.js';
import { plainName, type Table } from '../../runtime/table.js';
import { isTotal } from '../../souls/import/table-rows.js';
import { FIELD_NAMES } from './entry.js';

/** What other programs call the columns of a post. */
const OTHER_NAMES: Record<string, string[]> = {
  title: [...FIELD_NAMES.title, 'subject'],
  body: [...FIELD_NAMES.summary, 'selftext', 'message', 'post'],
  community: ['communities', 'subreddit', 'forum', 'channel'],
  author: ['user', 'username', 'poster'],
};

/** Keys that unrelated columns hold too, such as `checked by` and `file name`. */
const COMMON_WORDS = ['by', 'name'];

const sortedLetters = (name: string) => [...name].sort().join('');

/** Stricter than `nearest`, which would take a column `link` for `tick`, and `comments` for `community`. */
function isSlip(name: string, key: string): boolean {
  const mayDifferTwice = key.length >= 8 || sortedLetters(name) === sortedLetters(key);
  return distance(name, key) <= (mayDifferTwice ? 2 : 1);
}

/** The one of `keys` that a column was probably meant to be: `bdoy`, `Post body` and `text` all suggest `body`. */
export function meantBy(column: string, keys: readonly string[]): string | undefined {
  const name = plainName(column);
  const words = column.split(/[^\p{L}\p{N}]+/u).map(plainName);
  return keys
    .filter((key) => !COMMON_WORDS.includes(key))
    .find((key) => isSlip(name, plainName(key)) || words.includes(plainName(key)) || OTHER_NAMES[key]?.includes(name));
}

/** A last row such as `Total,3` could be a text to publish or a sum, so it is neither taken nor dropped. */
export function refuseTotal({ header, rows }: Table, path: string): void {
  const last = rows.at(-1);
  if (!last || rows.length < 2 || !isTotal(last.cells, header)) return;
  throw new InputError(
    `${path}:${last.line}: this row seems to sum up the others. Remove it, or if it is meant, move it up.`,
  );
}
