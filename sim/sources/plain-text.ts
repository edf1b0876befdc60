// Reduces a field of an article, which may be HTML, to one line of text.

import { createRequire } from 'node:module';
import { stripVTControlCharacters } from 'node:util';
import { once } from '../../runtime/memo.js';
import { clip, oneLine } from '../../runtime/text.js';

const MARKUP = /<\/[a-z][a-z\d]*>|<(?:p|br|hr|img|li|div|script|style)[\s/>]|<!--/i;
const ENTITY = /&#?\w+;/;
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

function withoutMarkup(text: string): string {
  if (MARKUP.test(text)) return converter()(text);
  return ENTITY.test(text) ? converter()(text.replaceAll('<', '&lt;')) : text;
}

/** One line with no markup or control characters. In a text that is not HTML, `Vec<T>` stays as it is. */
export function plainText(field: string, limit: number): string {
  const text = withoutMarkup(stripVTControlCharacters(field.slice(0, MOST_PARSED)));
  return clip(oneLine(text.toWellFormed().replace(/\p{Cc}/gu, ' ')).normalize(), limit);
}
