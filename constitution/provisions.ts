import { articleNumber, type Part, partsOf, roman } from './parse.js';

/** A heading of the constitution that can be cited, with the lines that it governs. */
export interface Provision extends Part {
  /** `Article V § 1`, `Article V`, `Rules § 1` in a part that is no article, or else its heading. */
  label: string;
  /** The article that it is, or is in. */
  within?: number;
  section?: number;
  /** The first line after its text and its subsections. */
  endLine: number;
}

const SECTION = /(?:§+|\bsec(?:tion|\.)?)\s*(\d{1,3})|^(?:art\w*\.?\s*)?(?:[ivx\d]+\.(?=\d))?(\d{1,3})\b/i;
const NUMBERED_LINE = /^[^\w\n§]*(?:(?:§|section)\s*(\d{1,3})\b|(\d{1,3})[.)])/gim;
const CITATION = /^(.*?)\bart(?:icle|\.|\b)\s*([a-z]+|\d+)\b(.*)$/is;
/** Without the word "article" it holds nothing but numbers, or "I think so" would cite Article I. */
const BARE_CITATION = /^(\W*)([ivx]+|\d+)\b(\W*(?:sec(?:tion)?\W*)?\d*\W*)$/i;

function sectionNumber(text: string): number | undefined {
  const match = SECTION.exec(text);
  return match ? Number(match[1] ?? match[2]) : undefined;
}

function labelOf(article: number, section?: number): string {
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
    const parent = open.at(-1);
    const within = part.article ?? parent?.within;
    const section = parent ? sectionNumber(part.heading) : undefined;
    const plain = section === undefined ? part.heading : `${parent?.label} § ${section}`;
    const label = within && (part.article || section !== undefined) ? labelOf(within, section) : plain;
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

/** Some charters number their sections in the text, and not with headings. */
export function numberedInText(text: string, part: Provision, provisions: Provision[]): number[] {
  const endLine = provisions.find(({ line }) => line > part.line)?.line ?? part.endLine;
  const own = textUnder(text, { ...part, line: part.line + 1, endLine });
  return [...own.matchAll(NUMBERED_LINE)].map(([, named, bare]) => Number(named ?? bare));
}

/** The standard name of a cited provision, if it exists. `Art. 5, section 1`, `V.1` and `Harassment` may all be the same one. */
export function findProvision(text: string, cited: string): string | undefined {
  const provisions = provisionsOf(text);
  const plain = (name: string) => name.toLowerCase().replace(/\s/g, '');
  const words = (name: string) => plain(name).replace(/^\P{L}+|[^\p{L}\d]+$/gu, '');
  const named =
    provisions.find(({ label }) => plain(label) === plain(cited)) ??
    provisions.find(({ heading }) => words(heading) !== '' && words(heading) === words(cited));
  if (named) return named.label;

  const [, before = '', numeral = '', after = ''] = CITATION.exec(cited) ?? BARE_CITATION.exec(cited) ?? [];
  const within = articleNumber(`Article ${numeral}`);
  const article = provisions.find((each) => within !== undefined && each.article === within);
  if (!within || !article) return undefined;
  const number = /\d+/.exec(after + before)?.[0];
  if (number === undefined) return article.label;
  const label = labelOf(within, Number(number));
  const exists =
    provisions.some((each) => each.label === label) ||
    numberedInText(text, article, provisions).includes(Number(number));
  return exists ? label : undefined;
}
