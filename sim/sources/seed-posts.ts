/** The posts that an intervention seeds, from a table or from a YAML or JSON list. */
import { distance } from 'fastest-levenshtein';
import { z } from 'zod';
import { cellFor, exactFirst, expecting, quotedAll, unreadColumns } from '../../runtime/columns.js';
import { InputError } from '../../runtime/errors.js';
import { readText } from '../../runtime/files.js';
import { plainName, readTable, type Table } from '../../runtime/table.js';
import { refuseTotal } from '../../souls/import/table-rows.js';
import { parseData } from '../scenarios/document.js';
import { checkedAsSaved } from '../scenarios/issues.js';
import { type Intervention, isPostList, type SeedPost, seedPost } from '../scenarios/study-fields.js';

const SIZE_LIMIT = 10_000_000;

type Key = keyof SeedPost;

const HEADINGS: Record<Key, string[]> = {
  title: ['title', 'headline', 'subject'],
  body: ['body', 'text', 'fulltext', 'selftext', 'content', 'message', 'post', 'tweet', 'summary', 'description'],
  community: ['community', 'communities', 'subreddit', 'forum', 'channel'],
  author: ['author', 'user', 'username', 'screenname', 'handle', 'poster', 'agent', 'userid', 'agentid', 'authorid'],
  by: ['by'],
  name: ['name'],
  tick: ['tick', 'round', 'timestep'],
};
const KEYS = Object.keys(HEADINGS) as Key[];

const sortedLetters = (name: string) => [...name].sort().join('');

/** `bdoy` and `Post body` seem meant for `body`. This is stricter than `nearest`, which would take `link` for `tick`. */
function seemsMeant(heading: string, key: Key): boolean {
  const name = plainName(heading);
  const slips = key.length >= 8 || sortedLetters(name) === sortedLetters(key) ? 2 : 1;
  return distance(name, key) <= slips || heading.split(/[^\p{L}\p{N}]+/u).some((word) => plainName(word) === key);
}

/** Such a column is never read on a guess, and to leave it out would change every post. */
function refuseSlips({ header, rows }: Table, read: number[], lacking: Key[], path: string): void {
  for (const [at, heading] of header.entries()) {
    const key =
      !read.includes(at) && rows.some(({ cells }) => cells[at]) && lacking.find((each) => seemsMeant(heading, each));
    if (!key) continue;
    throw new InputError(
      `${path}: unknown column ${quotedAll([heading])}. Did you mean "${key}"? Rename the column, or give its heading or false for "${key}" under "columns".`,
    );
  }
}

function tablePosts(text: string, path: string, named: Intervention['columns'], notices: string[]): SeedPost[] {
  const table = readTable(text, path, expecting(HEADINGS, KEYS, named));
  const columns = exactFirst(table?.header ?? [], HEADINGS, table && named, path);
  const read = Object.values(columns).flat();
  // Unrelated columns, such as "checked by" and "file name", hold those two words too.
  const lacking = KEYS.filter(
    (key) => key !== 'by' && key !== 'name' && !columns[key].length && named?.[key] !== false,
  );
  if (table) refuseSlips(table, read, lacking, path);
  if (!table?.rows.length || columns.title.length + columns.body.length === 0) {
    throw new InputError(
      `${path}: it holds no posts under a "title" or "body" column. Start it with the row "title,body,author", or name its columns with "columns: { body: HEADING }".`,
    );
  }
  refuseTotal(table, path);
  notices.push(...unreadColumns(table, read, path));
  return table.rows.map((row) => {
    const given = KEYS.map((key) => [key, cellFor(key, columns[key], table.header, row, path)]);
    return checkedAsSaved(seedPost, Object.fromEntries(given.filter(([, cell]) => cell)), () => `${path}:${row.line}`);
  });
}

/** The posts that an intervention seeds, if any. The columns that are not read are added to `notices`. */
export function postsOf({ post, posts: path, columns }: Intervention, notices: string[] = []): SeedPost[] {
  if (!path) return post ? [post] : [];
  const text = readText(path, SIZE_LIMIT);
  return isPostList(path) ? parseData(text, path, z.array(seedPost).min(1)) : tablePosts(text, path, columns, notices);
}
