import { createRequire } from 'node:module';
import { stripVTControlCharacters } from 'node:util';
import { once } from '../../runtime/memo.js';
import { clip, oneLine } from '../../runtime/text.js';

const MARKUP = /<\/[a-z][a-z\d]*>|<(?:p|br|hr|img|li|div|script|style)[\s/>]|<!--/i;
const ENTITY = /&#?\w+;/;
const COMMON_TAG = '(?:p|div|span|a|b|i|em|strong|ul|ol|table|figure|blockquote|h[1-6])';
/** Signs that a text is written in HTML, and is not about it as "Why <div> is not <p>" is. */
const WRITTEN_IN_HTML = new RegExp(
  [
    String.raw`^\s*(?:<!--|<${COMMON_TAG}[\s>]).*</${COMMON_TAG}>`,
    String.raw`</(?:p|div)>\s*$`,
    String.raw`<(?:a|img)\s[^<>]*(?:href|src)=["']?https?:`,
    String.raw`[\p{L}\p{N}.!?]<br\s*/?>`,
  ].join('|'),
  'isu',
);
/** Only the start of a field is kept, so only so much of it is worth parsing. */
const MOST_PARSED = 50_000;

const converter = once(() =>
  (createRequire(import.meta.url)('html-to-text') as typeof import('html-to-text')).compile({
    wordwrap: false,
    limits: { maxDepth: 100 },
    selectors: [
      { selector: 'a', format: 'inline' },
      ...['img', 'hr', 'script', 'style'].map((selector) => ({ selector, format: 'skip' })),
      ...'h1 h2 h3 h4 h5 h6 blockquote ul ol li td th'.split(' ').map((selector) => ({ selector, format: 'block' })),
    ],
  }),
);
const stripped = (html: string) => converter()(html);

function unescaped(text: string): string {
  return ENTITY.test(text) ? stripped(text.replaceAll('<', '&lt;')) : text;
}

function withoutMarkup(text: string): string {
  if (MARKUP.test(text)) return stripped(text);
  if (!ENTITY.test(text)) return text;
  // Some feeds escape their HTML twice.
  const inner = unescaped(text);
  return WRITTEN_IN_HTML.test(inner) ? stripped(inner) : unescaped(inner);
}

/** One line with no markup or control characters. In a text that is not HTML, `Vec<T>` stays as it is. */
export function plainText(field: string, limit: number): string {
  const text = withoutMarkup(stripVTControlCharacters(field.slice(0, MOST_PARSED)));
  return clip(oneLine(text.toWellFormed().replace(/\p{Cc}/gu, ' ')).normalize(), limit);
}
