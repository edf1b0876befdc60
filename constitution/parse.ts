import { Lexer } from 'marked';

export interface Part {
  heading: string;
  level: number;
  line: number;
  /** The article's number, if the heading names one. */
  article?: number;
  /** Whether any text stands under it, its subsections included. */
  hasText: boolean;
}

const ONES = ['', 'i', 'ii', 'iii', 'iv', 'v', 'vi', 'vii', 'viii', 'ix'];
const WORDS = ['', 'one', 'two', 'three', 'four', 'five', 'six', 'seven', 'eight', 'nine', 'ten', 'eleven', 'twelve'];

export function roman(number: number): string {
  return `${'x'.repeat(Math.floor(number / 10))}${ONES[number % 10]}`.toUpperCase();
}

const NUMERALS = Array.from({ length: 40 }, (_, number) => roman(number).toLowerCase());

/** The number in `Article II: Rights`, `ARTICLE 2 — Rights` or `Art. Two`. A subsection such as `Article 2.1` has none. */
export function articleNumber(heading: string): number | undefined {
  const numeral = /^art(?:icle|\.)\s*([a-z]+|\d{1,2})(?![\p{L}\p{N}]|\.\d|[\s,]*§)/iu.exec(heading)?.[1]?.toLowerCase();
  if (!numeral) return undefined;
  return [Number(numeral), NUMERALS.indexOf(numeral), WORDS.indexOf(numeral)].find((number) => number > 0);
}

/** The headings of a Markdown text. One inside a code block, a quotation or a comment is none. */
export function partsOf(text: string): Part[] {
  const parts: Part[] = [];
  let open: Part[] = [];
  let line = 1;
  for (const token of new Lexer().blockTokens(text)) {
    if (token.type === 'heading') {
      const heading = token.text.replace(/[*_`]/g, '').trim();
      const part = { heading, level: token.depth, line, article: articleNumber(heading), hasText: false };
      // An article never stands in for the text of the part before it, whatever their levels.
      open = [...open.filter((above) => part.article === undefined && above.level < part.level), part];
      parts.push(part);
    } else if (!['space', 'hr', 'def'].includes(token.type) && !/^\s*<!--(?:(?!-->).)*-->\s*$/s.test(token.raw)) {
      for (const part of open) part.hasText = true;
    }
    line += token.raw.split('\n').length - 1;
  }
  return parts;
}

/** A constitution as it goes into a prompt: with `\n` line ends, and without its own title. */
export function promptText(source: string, requiredParts: readonly string[] = []): string {
  const text = source.replace(/\r\n?/g, '\n').trim();
  const [first] = new Lexer().blockTokens(text);
  if (first?.type !== 'heading') return text;
  const heading = partsOf(first.raw)[0]?.heading ?? '';
  const isPart =
    articleNumber(heading) || ['Preamble', 'Steward', ...requiredParts].some((part) => names(heading, part));
  return isPart ? text : text.slice(first.raw.length).trim();
}

const wordsOf = (text: string) => `${(text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? []).join(' ')} `;

/** Whether `heading` is that of `part`: the same article, or else a heading that starts with the same whole words. */
export function names(heading: string, part: string): boolean {
  const article = articleNumber(part);
  if (article) return articleNumber(heading) === article;
  const bare = (text: string) => wordsOf(text).replace(/^(\d+ )?(the )?(?=.)/, '');
  return bare(heading).startsWith(bare(part));
}
