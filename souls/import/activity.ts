import { plainHeading } from '../../runtime/table.js';
import { isAnswer } from '../details.js';
import type { Role } from '../roles.js';
import type { Particulars } from '../soul.js';
import { listed, type Warning } from '../warning.js';
import { type Field, headingsOf, type PersonRecord, prose } from './fields.js';
import { pythonList } from './python-list.js';

type Activity = Particulars['activity'];

const HOURS = 24;
/** OASIS gives a count for each hour, and divides all of them by the highest in the file. */
const COUNTS = 'activitylevelfrequency';
/** OASIS's word for each hour says the same as its count. */
const WORDS = 'activitylevel';
/** The first that is filled in wins. */
const KEYS = ['activity', 'activethreshold', COUNTS];

function itemsIn([, cell]: Field, place: string): string[] {
  if (Array.isArray(cell)) return cell.map((item) => prose(item, place));
  const text = prose(cell, place);
  if (!isAnswer(text)) return [];
  const [, each] = /^\[([^\]]+)\] ?\* ?24$/.exec(text) ?? [];
  return each ? Array(HOURS).fill(each) : (pythonList(text) ?? [text]);
}

/** The activity in each row of a column, or else the first row that has something other than that. */
function columnOf(rows: PersonRecord[], heading: string): Activity[] | PersonRecord {
  const isCounts = plainHeading(heading) === COUNTS;
  const cells = rows.map(({ fields, place }) =>
    fields
      .filter(([label]) => label === heading)
      .flatMap((field) => itemsIn(field, place))
      .map((item) => (/^[\d.,]+(?:e-\d+)?$/i.test(item) ? Number(item.replace(',', '.')) : Number.NaN)),
  );
  const highest = isCounts ? cells.flat().reduce((most, count) => Math.max(most, count || 0), 1) : 1;
  const lengths = isCounts ? [0, HOURS] : [0, 1, HOURS];
  const odd = cells.findIndex((items) => !lengths.includes(items.length) || !items.every((item) => item <= highest));
  return rows[odd] ?? cells.map((items) => (items.length > 1 ? items.map((item) => item / highest) : items[0]));
}

/** Takes the columns that say when an agent wakes out of the rows. An `activity` such as "hiking" stays a detail. */
export function takeActivity(rows: PersonRecord[], roles: ReadonlyMap<string, Role>) {
  const free = headingsOf(rows).filter((heading) => !roles.has(heading));
  const under = (key: string) => free.filter((heading) => plainHeading(heading) === key);
  const columns = new Map<string, Activity[]>();
  const warnings: Warning[] = [];
  const warn = (heading: string, cause: string) =>
    warnings.push({
      kind: 'with an activity that is not used',
      message: `${listed([heading])} does not set when agents wake, since ${cause}. It is an attribute; give it a role to keep it so.`,
    });
  for (const heading of KEYS.flatMap(under)) {
    const column = columnOf(rows, heading);
    const wanted = plainHeading(heading) === COUNTS ? 'list of 24 numbers' : 'chance from 0 to 1 or list of 24';
    if (Array.isArray(column)) columns.set(heading, column);
    else warn(heading, `${column.place} has no ${wanted}`);
  }
  const isHourly = (heading: string) =>
    rows.some(({ fields, place }) =>
      fields.some((each) => each[0] === heading && itemsIn(each, place).length === HOURS),
    );
  const words = under(WORDS).filter(isHourly);
  if (columns.size === 0) for (const heading of words) warn(heading, 'no "activity_level_frequency" gives its numbers');
  const taken = columns.size > 0 ? [...columns.keys(), ...words] : [];
  return {
    rows: rows.map((row) => ({ ...row, fields: row.fields.filter(([heading]) => !taken.includes(heading)) })),
    activities: rows.map((_, at) => [...columns.values()].map((column) => column[at]).find((own) => own !== undefined)),
    warnings,
  };
}
