import type { Headings, Named } from '../../runtime/columns.js';
import { InputError } from '../../runtime/errors.js';
import type { Role } from '../roles.js';
import type { Warning } from '../warning.js';

/** A column or key, as the file spells it, and its value. */
export type Field = [key: string, value: unknown];

/** One person, as a file has it. */
export interface PersonRecord {
  fields: Field[];
  /** The file, with the line or the number of the profile. */
  place: string;
  line?: number;
  warnings?: Warning[];
}

/** What a reader finds in a file. */
export interface Rows {
  rows: PersonRecord[];
  /** Of the whole file. */
  warnings?: Warning[];
  /** Its cells are not parted by commas, so `1,5` is a number. */
  hasDecimalCommas?: boolean;
  /** Its header was found among its rows, so another may stand there too. */
  isSheet?: true;
}

/** The keys that mean something, without case, spaces or punctuation. Where order matters, the first wins. */
export const KEYS = {
  name: ['username', 'handle', 'screenname', 'name', 'realname', 'fullname', 'displayname', 'agentname'],
  identity: ['persona', 'userchar', 'identity', 'description', 'bio', 'biography', 'about'],
  values: ['values', 'beliefs'],
  topics: ['interestedtopics', 'interests', 'topics'],
  communities: ['communities', 'community'],
  voice: ['voice', 'style'],
  boundaries: ['boundaries'],
  followedRows: ['followingagentidlist'],
  follows: ['follows'],
  posts: ['previoustweets', 'earlierposts'],
  human: ['human'],
  // OASIS's lists of ids repeat its follows or point outside the file, and mean nothing to a reader.
  unread: ['followeragentidlist', 'followinglist', 'followerlist', 'tweetsid'],
};

/** The keys for which a scenario can name a column. */
export const NAMEABLE = [
  'name',
  'identity',
  'values',
  'topics',
  'communities',
  'voice',
  'boundaries',
  'follows',
  'posts',
] as const;

/** The headings that give each key in one file, as it spells them. */
export type Meanings = Headings<keyof typeof KEYS>;

type Codes = (string | number)[];

/** What a cohort says of how its table is read. */
export interface TableRules {
  /** A column with a role is a detail, whatever its heading means. */
  roles?: Record<string, Role>;
  columns?: Named<(typeof NAMEABLE)[number]>;
  /** The codes that mean no answer: in every column, or by heading. */
  missing?: Codes | Record<string, Codes>;
}

const DEEPEST = 20;

/** The headings of all rows, each once. */
export function headingsOf(rows: PersonRecord[]): string[] {
  const headings = new Set<string>();
  for (const { fields } of rows) for (const [heading] of fields) headings.add(heading);
  return [...headings];
}

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

function bullet(text: string): string {
  return `- ${text.replaceAll('\n', '\n  ')}`;
}

/** Any JSON value as Markdown: a list or an object becomes a nested list. What is empty gives `''`. */
export function prose(value: unknown, place: string, depth = 0): string {
  if (Number.isNaN(value)) return '';
  if (typeof value !== 'object' || value === null) return String(value ?? '').trim();
  if (depth > DEEPEST) throw new InputError(`${place}: a value is nested over ${DEEPEST} levels deep. Flatten it.`);
  if (isRecord(value)) return labelled(Object.entries(value), place, depth + 1);
  const items = (value as unknown[]).map((item) => prose(item, place, depth + 1));
  return items.filter(Boolean).map(bullet).join('\n');
}

/** A line for each field that holds something. */
export function labelled(fields: Field[], place: string, depth = 0): string {
  return fields
    .flatMap(([key, value]) => {
      const text = prose(value, place, depth);
      if (text === '') return [];
      return bullet(key === '' ? text : `${key}:${typeof value === 'object' ? '\n' : ' '}${text}`);
    })
    .join('\n');
}
