/** Which column of a table gives which key: the one that a scenario's `columns` names, or else one with a listed heading. */
import { z } from 'zod';
import { InputError } from './errors.js';
import { type Expected, plainName, type TableRow } from './table.js';
import { clip, didYouMean, oneLine } from './text.js';

/** The plain headings by which each key goes, best first. */
export type Headings<Key extends string> = Record<Key, readonly string[]>;

/** A scenario's `columns`: the heading for a key, or `false` where no column is to give it. */
export type Named<Key extends string> = Partial<Record<Key, string | false>>;

/** The schema of a `columns` for these keys. */
export function namedColumns<Key extends string>(keys: readonly Key[]) {
  const heading = z.union([z.string().trim().min(1).max(2000), z.literal(false)], {
    error: 'must be the heading of a column, or false for none',
  });
  return z.strictObject(Object.fromEntries(keys.map((key) => [key, heading])) as Record<Key, typeof heading>).partial();
}

export const quotedAll = (names: string[]) => names.map((name) => `"${clip(oneLine(name), 60)}"`).join(', ');

/** How the header of a table with these keys is known. It has a column for one of `required`, or one that is named. */
export function expecting<Key extends string>(headings: Headings<Key>, required: Key[], named: Named<Key> = {}) {
  const own = Object.values(named).flatMap((name) => (name ? plainName(String(name)) : []));
  const known = [...Object.values<readonly string[]>(headings).flat(), ...own];
  return { required: [...required.flatMap((key) => headings[key]), ...own], known } satisfies Expected;
}

/** The columns with this very heading, or else with one that differs only in letter case and punctuation. */
export function columnsCalled(name: string, header: readonly string[], place: string): number[] {
  const where = (fits: (heading: string) => boolean) => header.flatMap((heading, at) => (fits(heading) ? at : []));
  const exact = where((heading) => heading === name);
  const found = exact.length > 0 ? exact : where((heading) => plainName(heading) === (plainName(name) || name));
  if (found.length > 0) return found;
  const remedy = didYouMean(name, header) || ` Its columns are: ${quotedAll(header.filter(Boolean).slice(0, 50))}.`;
  throw new InputError(`${place}: it has no column ${quotedAll([name])}, which the scenario names.${remedy}`);
}

/** The columns that could give each key, best first. A column that is named for one key gives no other. */
export function columnsFor<Key extends string>(
  header: readonly string[],
  headings: Headings<Key>,
  named: Named<Key> | undefined,
  place: string,
): Record<Key, number[]> {
  const keys = Object.keys(headings) as Key[];
  const own = new Map(
    keys.flatMap((key) => {
      const name = named?.[key];
      return name === undefined ? [] : [[key, name ? columnsCalled(name, header, place) : []] as const];
    }),
  );
  const taken = [...own.values()].flat();
  const names = header.map((heading, at) => (taken.includes(at) ? '' : plainName(heading)));
  const usual = (key: Key) =>
    headings[key].flatMap((wanted) => names.flatMap((name, at) => (name === wanted ? at : [])));
  return Object.fromEntries(keys.map((key) => [key, own.get(key) ?? usual(key)])) as Record<Key, number[]>;
}

/** As `columnsFor`, where a key takes one cell. A column with the key's first heading puts all others out. */
export function exactFirst<Key extends string>(...given: Parameters<typeof columnsFor<Key>>): Record<Key, number[]> {
  const [header, headings] = given;
  const entries = Object.entries<number[]>(columnsFor(...given)).map(([key, columns]) => {
    const exact = columns.filter((at) => plainName(header[at] ?? '') === headings[key as Key][0]);
    return [key, exact.length > 0 ? exact : columns];
  });
  return Object.fromEntries(entries);
}

/** The cell that a row has for a key, if it is filled in. Two columns for the key must not differ. */
export function cellFor(key: string, columns: number[], header: string[], row: TableRow, path: string) {
  const [first, ...others] = columns.filter((at) => row.cells[at]);
  if (first === undefined) return undefined;
  const other = others.find((at) => row.cells[at] !== row.cells[first]);
  if (other === undefined) return row.cells[first];
  throw new InputError(
    `${path}:${row.line}: the columns ${quotedAll([header[first] ?? ''])} and ${quotedAll([header[other] ?? ''])} could each be "${key}", and they differ. Call only one of them "${key}".`,
  );
}

/** A notice of the columns that are not among `read`, if there are any. Row numbers have no heading, and are not missed. */
export function unreadColumns(
  { header, rows }: { header: string[]; rows: { cells: unknown[] }[] },
  read: number[],
  path: string,
): string[] {
  const unread = header.flatMap((heading, at) => {
    if (read.includes(at)) return [];
    return heading || (at > 0 && rows.some(({ cells }) => cells[at]) ? `column ${at + 1}` : []);
  });
  return unread.length > 0 ? [`${path}: ${quotedAll(unread)} ${unread.length > 1 ? 'are' : 'is'} not read.`] : [];
}
