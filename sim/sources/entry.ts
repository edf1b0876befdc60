/** The articles in a CSV or JSON file. The keys of a JSON object are read as the columns of a table are. */
import { columnsFor, expecting, type Named, unreadColumns } from '../../runtime/columns.js';
import { InputError, messageOf } from '../../runtime/errors.js';
import { readTable } from '../../runtime/table.js';
import { oneLine } from '../../runtime/text.js';
import { refuseTotal } from '../../souls/import/table-rows.js';

/** An article as its file gives it. The title and summary may hold HTML. */
export interface Entry {
  title: string;
  summary: string;
  url: string;
  tags: string[];
}

export type ArticleColumns = Named<keyof Entry>;

const HEADINGS = {
  title: ['title', 'headline', 'articletitle'],
  summary: ['summary', 'description', 'abstract', 'excerpt', 'contenttext', 'contenthtml', 'content', 'body', 'text'],
  url: ['url', 'link', 'externalurl'],
  tags: ['tags', 'tag', 'categories', 'category', 'keywords', 'topics'],
};
const LISTS = ['items', 'articles', 'entries'];
const EXAMPLE = '{"title": "...", "summary": "..."}';
const REMEDY = 'or name its columns with "columns: { articles: { title: HEADING } }"';

type Reader = (text: string, path: string, named?: ArticleColumns, notices?: string[]) => Entry[];

/** An article has all its tags, and of each other field the first that is filled in. */
function entriesIn(
  table: { header: string[]; rows: { cells: string[]; item?: unknown }[] },
  path: string,
  named?: ArticleColumns,
  notices: string[] = [],
): Entry[] {
  const { header, rows } = table;
  const columns = columnsFor(header, HEADINGS, named, path);
  const read = new Set([...columns.tags, ...Object.values(columns).flatMap((all) => all.slice(0, 1))]);
  const entries = rows.map(({ cells, item }, index) => {
    const cellAt = (at: number): unknown => (item === undefined ? (cells[at] ?? '') : Object(item)[header[at] ?? '']);
    const place = `${path}: article ${index + 1}`;
    if (![...columns.title, ...columns.summary].some((at) => cellAt(at) !== undefined))
      throw new InputError(`${place} has no title or summary. Write it as ${EXAMPLE}, ${REMEDY}.`);
    const textsAt = (at: number) =>
      [cellAt(at) ?? []].flat().map((value) => {
        if (typeof value === 'string' || typeof value === 'number') return String(value);
        throw new InputError(`${place}: "${header[at]}" has the wrong type. Write it as text in double quotes.`);
      });
    function first(key: keyof Entry): string {
      const filled = columns[key].flatMap((at) => textsAt(at).map((text) => ({ at, text })));
      const { at = -1, text = '' } = filled.find((each) => each.text.trim() !== '') ?? {};
      read.add(at);
      return text;
    }
    const tags = columns.tags.flatMap(textsAt).flatMap((list) => list.split(/[,;|\n]/));
    return { title: first('title'), summary: first('summary'), url: first('url'), tags };
  });
  notices.push(...unreadColumns(table, [...read], path));
  return entries;
}

export const csvEntries: Reader = (text, path, named, notices) => {
  const table = readTable(text, path, expecting(HEADINGS, ['title'], named));
  if (!table) {
    throw new InputError(
      `${path}: this is not RSS, Atom or JSON, and as CSV it has no "title" column. Start it with the row "title,summary,url,tags", ${REMEDY}.`,
    );
  }
  refuseTotal(table, path);
  return entriesIn(table, path, named, notices);
};

/** A list of objects, bare or inside an object as JSON Feed has it. */
export const jsonEntries: Reader = (text, path, named, notices) => {
  let json: unknown;
  try {
    json = JSON.parse(text);
  } catch (error) {
    throw new InputError(`${path}: this is not valid JSON (${oneLine(messageOf(error))}). Mend it, or save it again.`);
  }
  const list: unknown[] | undefined = [json, ...LISTS.map((key) => Object(json)[key])].find(Array.isArray);
  if (!list)
    throw new InputError(`${path}: no list of articles here. Write [${EXAMPLE}], or put that list under "items".`);
  const header = [...new Set(list.flatMap((item) => (typeof item === 'object' ? Object.keys(item ?? {}) : [])))];
  return entriesIn({ header, rows: list.map((item) => ({ cells: [], item })) }, path, named, notices);
};
