import { fileUnder } from '../../runtime/grouping.js';
import { type Detail, detailOf, storable, typed } from '../details.js';
import { listed, type Warning } from '../warning.js';
import { prose } from './fields.js';
import type { Profile } from './profile.js';

const MARKED_NUMBER = /^[-+]?\d+(?:[,.'\s]\d+)*$/;

/** A column is of numbers or of booleans only if every answer in it is one. */
function isTyped(answers: string[], hasDecimalCommas: boolean): boolean {
  const type = typeof typed(answers[0] ?? '');
  return (
    type !== 'string' &&
    answers.every((text) => typeof typed(text) === type && (hasDecimalCommas || !text.includes(',')))
  );
}

/** Why a column that seems to be of numbers is not. One of ids is rightly text. */
function causeOfText(cells: string[]): string | undefined {
  const strays = cells.filter((text) => !MARKED_NUMBER.test(text));
  if (strays.length > 0)
    return strays.length < cells.length / 2
      ? `${listed([...new Set(strays)], 3)} is no number. If it means no answer, list it under "missing"`
      : undefined;
  const unclear = cells.find((text) => text.includes(','));
  return unclear && `${listed([unclear])} can be read in two ways. Write 1234 or 1.234`;
}

function columnWarnings(heading: string, column: Detail[]): Warning[] {
  const cause = causeOfText(column.map(({ content }) => String(content)));
  return cause
    ? [{ kind: 'with numbers that are kept as text', message: `${listed([heading])} is kept as text, since ${cause}.` }]
    : [];
}

/** The details of each profile, with a type for each column. */
export function typedDetails(profiles: Profile[], hasDecimalCommas = false) {
  const columns = new Map<string, Detail[]>();
  const twins = new Set<string>();
  const details = profiles.map(({ details: fields, row }) => {
    const seen = new Set<string>();
    return fields.map(([label, cell]) => {
      const [heading, text] = [storable(label), prose(cell, row.place)];
      const detail = detailOf(
        heading,
        text !== '' && typeof cell === 'object' ? (cell as object) : storable(text),
        true,
      );
      if (detail.value === undefined || heading === '') return detail;
      (seen.has(heading) ? twins : seen).add(heading);
      fileUnder(columns, heading, detail);
      return detail;
    });
  });
  const warnings = [...twins].map((heading) => ({
    kind: 'with a repeated heading',
    message: `${listed([heading])} heads more than one column. The first answer is the attribute.`,
  }));
  for (const [heading, column] of columns) {
    const answers = [...new Set(column.map(({ content }) => String(content)))];
    if (!isTyped(answers, hasDecimalCommas)) warnings.push(...columnWarnings(heading, column));
    else for (const detail of column) detail.value = typed(String(detail.content));
  }
  return { details, warnings };
}
