import { createRequire } from 'node:module';
import { InputError, messageOf } from '../../runtime/errors.js';
import { clip, oneLine } from '../../runtime/text.js';
import type { Entry } from './entry.js';

const require = createRequire(import.meta.url);

/** The feed parser makes the best of anything, and would read a download that was cut off as a short feed. */
function checkXml(text: string, path: string): void {
  if (/^\s*(?:<\?xml[^>]*>\s*)?<(?:!doctype\s+)?html\b/i.test(text)) {
    throw new InputError(`${path}: this is a web page, not a feed. Use the site's RSS or Atom address.`);
  }
  const { XMLValidator } = require('fast-xml-parser') as typeof import('fast-xml-parser');
  const result = XMLValidator.validate(text.trimStart());
  if (result === true) return;
  const line = result.err.line + text.slice(0, text.indexOf('<')).split('\n').length - 1;
  const cause = result.err.msg.startsWith("Invalid '[") ? 'it ends before its tags are closed' : result.err.msg;
  throw new InputError(
    `${path}:${line}: this is not well-formed XML (${clip(oneLine(cause), 200)}). Mend it, or download it again.`,
  );
}

/** RSS 0.9 to 2.0, and Atom. */
export function feedEntries(text: string, path: string): Entry[] {
  checkXml(text, path);
  const { parseFeed } = require('@rowanmanning/feed-parser') as typeof import('@rowanmanning/feed-parser');
  try {
    return parseFeed(text).items.map((item) => {
      // The item's own getters decode entities a second time, which turns `Vec&lt;T&gt;` into a tag.
      const raw = (name: string) => item.element.findElementWithName(name)?.textContent.trim();
      const isXhtml = item.element.findElementWithName('content')?.getAttribute('type') === 'xhtml';
      const content = raw('encoded') || (isXhtml ? item.content : raw('content'));
      return {
        title: raw('title') ?? '',
        summary: raw('description') || raw('summary') || content || '',
        url: item.url ?? '',
        tags: item.categories.map(({ term }) => term),
      };
    });
  } catch (error) {
    const cause = clip(oneLine(messageOf(error)), 200);
    throw new InputError(`${path}: this XML is not an RSS or Atom feed (${cause}). Give a feed, JSON or CSV.`);
  }
}
