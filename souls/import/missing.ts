/** Cells of a survey that are no answers: the codes that a cohort declares, those that it may have missed, and a second header. */
import { columnsCalled } from '../../runtime/columns.js';
import { InputError } from '../../runtime/errors.js';
import { fileUnder } from '../../runtime/grouping.js';
import { plainHeading } from '../../runtime/table.js';
import { clip } from '../../runtime/text.js';
import { type Detail, isAnswer, typed } from '../details.js';
import { headingsNamed } from '../roles.js';
import { listed, type Warning } from '../warning.js';
import { type Field, headingsOf, type PersonRecord, type TableRules } from './fields.js';
import type { Profile } from './profile.js';

const EVERY_COLUMN = '*';
const CODE_WORD =
  /^(?:\.|(?:-\d+\.? )?(?:refused|revoked|missing|unknown|skipped|dk|don['’]t know|no answer|not applicable|inapplicable))$/i;
const CODE_NUMBER = /^(?:-[1-9]|-?9{1,5}[6-9]|-([1678])\1+)$/;
/** An id or a count is often 99, and means it. */
const NO_QUESTION = /^(?:user|agent|node|respondent)?id$|count$/;

/** `-9`, `-9.0` and `−9` are one code, and so are `Revoked` and `REVOKED`. */
const codeKey = (cell: unknown) => String(typed(String(cell).trim().replace('−', '-'))).toLowerCase();

const byHeading = ({ missing = {} }: TableRules) => (Array.isArray(missing) ? { [EVERY_COLUMN]: missing } : missing);

/** The rows with an empty cell in place of each declared code. */
export function withoutCodes(rows: PersonRecord[], rules: TableRules, file: string): PersonRecord[] {
  if (!rules.missing) return rows;
  const headings = headingsOf(rows);
  const codes = new Map(headings.map((heading) => [heading, new Set<string>()]));
  for (const [name, own] of Object.entries(byHeading(rules))) {
    const covered = name === EVERY_COLUMN ? headings.keys() : columnsCalled(name, headings, file);
    for (const at of covered) for (const code of own) codes.get(headings[at] ?? '')?.add(codeKey(code));
  }
  const answered = ([heading, cell]: Field): Field =>
    typeof cell !== 'object' && codes.get(heading)?.has(codeKey(cell)) ? [heading, ''] : [heading, cell];
  return rows.map((row) => ({ ...row, fields: row.fields.map(answered) }));
}

/** Whether a soul that was not read from a table has a declared code among its details. */
export function hasCode(details: Detail[], rules: TableRules): boolean {
  return Object.entries(byHeading(rules)).some(([name, codes]) =>
    details.some(
      ({ heading, content, value }) =>
        value !== undefined && [EVERY_COLUMN, heading].includes(name) && codes.map(codeKey).includes(codeKey(content)),
    ),
  );
}

/** A word such as `REFUSED`, or a number such as -9 or 999 that lies far from the others. On a scale from -3 to 3, none does. */
function codesAmong(answers: string[]): string[] {
  const numbers = answers.map(typed).filter((value) => typeof value === 'number');
  const others = numbers.filter((value) => !CODE_NUMBER.test(String(value)));
  const highest = others.reduce((most, value) => Math.max(most, value), 0);
  const isSigned = others.some((value) => value < 0) || (numbers.includes(-1) && (numbers.includes(0) || highest <= 1));
  const isFar = (value: number) => Math.abs(value) > 2 * highest || (value < 0 && !isSigned);
  const isCode = (value: unknown) => CODE_NUMBER.test(String(value)) && others.length > 0 && isFar(Number(value));
  return answers.filter((text) => CODE_WORD.test(text) || isCode(typed(text)));
}

/** A warning that names the likely codes in all columns but those that `missing` has a list for. */
export function likelyCodes(details: Detail[][], rules: TableRules): Warning[] {
  const columns = new Map<string, Set<string>>();
  for (const row of details) {
    for (const { heading, content, value } of row)
      if (value !== undefined) columns.set(heading, (columns.get(heading) ?? new Set<string>()).add(String(content)));
  }
  const declared = Object.keys(byHeading(rules)).flatMap((name) => headingsNamed(name, [...columns.keys()]));
  const places = new Map<string, string[]>();
  for (const [heading, answers] of columns) {
    if (declared.includes(heading) || NO_QUESTION.test(plainHeading(heading))) continue;
    for (const code of codesAmong([...answers])) fileUnder(places, code, heading);
  }
  if (places.size === 0) return [];
  const where = [...places].map(([code, headings]) => `${listed([code])} in ${listed(headings, 3)}`).join('; ');
  const codes = [...places.keys()].map((code) => JSON.stringify(typed(code))).join(', ');
  return [
    {
      kind: `from a table that may need "missing: [${codes}]" (${clip(where, 200)})`,
      message: `These are read as answers, and may be codes for none: ${where}. If they are, give the cohort "missing: [${codes}]", or this command --missing for each.`,
    },
  ];
}

/** Throws if the first row has words over every column of numbers, as a row of questions or units has. */
export function checkFirstRow([first, ...others]: Profile[]): void {
  if (!first || others.length < 2) return;
  const isOfNumbers = (at: number) => {
    const isNumber = (cell: string) => typeof typed(cell) === 'number';
    const cells = others.map(({ row }) => String(row.fields[at]?.[1]));
    return cells.every((cell) => !isAnswer(cell) || isNumber(cell)) && cells.filter(isNumber).length > 1;
  };
  const over = first.row.fields.flatMap(([, cell], at) =>
    isAnswer(String(cell)) && isOfNumbers(at) ? String(cell) : [],
  );
  const isHeading = (cell: string) => /\p{L}.*\p{L}/u.test(cell) && !CODE_WORD.test(cell);
  // One odd answer, such as "over 90" or one by someone with a name, is no second header.
  const isEnough = new Set(over).size > 1 || (first.name === '' && over.some((cell) => !/\d/.test(cell)));
  if (!isEnough || !over.every(isHeading)) return;
  throw new InputError(
    `${first.row.place}: this row may be a second header, since it has ${listed(over, 3)} where all others have numbers. Remove it. If it is a person, list those texts under "missing", or move it down.`,
  );
}
