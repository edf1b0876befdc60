import { articleNumber, type Part, partsOf, roman } from './parse.js';

/** A heading of the constitution that can be cited, with the lines that it governs. */
export interface Provision extends Part {
  /** `Article V § 1`, `Article V`, or else its heading. */
  label: string;
  /** The article that it is, or is in. */
  within?: number;
  section?: number;
  /** The first line after its text and its subsections. */
  endLine: number;
}

const SECTION = /(?:§+|\bsec(?:tion|\.)?)\s*(\d{1,3})|^(?:art\w*\.?\s*)?(?:[ivx\d]+\.(?=\d))?(\d{1,3})\b/i;

function sectionNumber(text: string): number | undefined {
  const match = SECTION.exec(text);
  return match ? Number(match[1] ?? match[2]) : undefined;
}

export function labelOf(article: number, section?: number): string {
  return `Article ${roman(article)}${section === undefined ? '' : ` § ${section}`}`;
}

export function provisionsOf(text: string): Provision[] {
  const parts = partsOf(text);
  const provisions: Provision[] = [];
  const open: Provision[] = [];
  const lastLine = text.split('\n').length + 1;
  for (const part of parts) {
    for (let last = open.at(-1); last && (last.level >= part.level || part.article); last = open.at(-1)) {
      last.endLine = part.line;
      open.pop();
    }
    const within = part.article ?? open.at(-1)?.within;
    const section = within && !part.article ? sectionNumber(part.heading) : undefined;
    const label = within && (part.article || section !== undefined) ? labelOf(within, section) : part.heading;
    const provision = { ...part, label, within, section, endLine: lastLine };
    provisions.push(provision);
    open.push(provision);
  }
  return provisions;
}

export function textUnder(text: string, { line, endLine }: Provision): string {
  return text
    .split('\n')
    .slice(line - 1, endLine - 1)
    .join('\n')
    .trim();
}

/** The standard name of a cited provision, if it exists. `Art. 5, section 1`, `V.1` and `Harassment` may all be the same one. */
export function findProvision(text: string, cited: string): string | undefined {
  const provisions = provisionsOf(text);
  const [, numeral = '', rest = ''] = /^\W*(?:art(?:icle|\.)?\s*)?([a-z]+|\d+)\b(.*)$/is.exec(cited) ?? [];
  const within = articleNumber(`Article ${numeral}`);
  if (within === undefined) {
    const name = (heading: string) => heading.toLowerCase().replace(/^\P{L}+|\P{L}+$/gu, '');
    return provisions.find(({ heading }) => name(cited) !== '' && name(heading) === name(cited))?.label;
  }
  const number = /\d+/.exec(rest)?.[0];
  const section = number === undefined ? undefined : Number(number);
  const label = labelOf(within, section);
  if (provisions.some((each) => each.label === label)) return label;
  // Some charters number their sections in the text, and not with headings.
  const article = provisions.find((each) => each.article === within);
  const isInText = article && new RegExp(`^[\\W]*(?:section\\s*)?${section}\\b`, 'im').test(textUnder(text, article));
  return isInText ? label : undefined;
}
