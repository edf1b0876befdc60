// Makes a title from a body, or from what a model wrote around one.
import { clip, firstSentence, oneLine } from '../../agents/kit/index.js';

const LABEL = /^([\s#*_>"'`“‘«「]*)(?:title|project name|snippet name)([*_"'`”’»」]*)\s*[:：]/i;
// "Proof of concept:" is a title's own wording.
const TRAILING = /[\s*_(,;|–—-]*(?<!\bof[ -])\b(?:concept|description)[*_]*\s*:.*$/is;
const CLOSING: Record<string, string> = { '"': '"', "'": "'", '`': '`', '“': '”', '‘': '’', '«': '»', '「': '」' };
/** As in "it's", where it is no quotation mark. */
const APOSTROPHE = /(?<=\p{L})['’](?=\p{L})/gu;

/** Text without the quotation marks or emphasis that a model wraps it in. */
export function unwrapped(text: string): string {
  return text.trim().replace(/^(["“]|\*{1,2})([^"“”*]+)(["”]|\*{1,2})$/, '$2');
}

/** Whether the quotation mark at the end of a text has no partner before it. */
function endsUnpaired(text: string, opening: string, closing: string): boolean {
  const marks = [...text.replace(APOSTROPHE, '')];
  const count = (mark: string) => marks.filter((each) => each === mark).length;
  return text.endsWith(closing) && (opening === closing ? count(closing) % 2 === 1 : count(closing) > count(opening));
}

/** A title that stood inside a quotation, without the mark that closed it. `opened` came before the title. */
function withoutClosing(title: string, opened: string): string {
  return [...opened].reduce((text, opening) => {
    const closing = CLOSING[opening];
    const bare = text.replace(/[.*_]+$/, '');
    return closing && endsUnpaired(bare, opening, closing) ? bare.slice(0, -1).replace(/[\s*_]+$/, '') : text;
  }, title);
}

/** A title without a quotation mark at its start that encloses all of it, or that nothing closes. */
function unquoted(title: string): string {
  const [opening, inner] = [title.charAt(0), title.slice(1)];
  const closing = CLOSING[opening];
  if (!closing || opening === '`') return title;
  // With no partner, a single mark is an apostrophe: 'Tis the season.
  if (!inner.includes(closing)) return /['‘]/.test(opening) ? title : inner;
  const first = inner.replace(APOSTROPHE, ' ').indexOf(closing);
  return first === inner.length - 1 ? inner.slice(0, -1) : title;
}

/** A title without the labels and quotation marks that a model echoes around it. */
export function bareTitle(answer: string): string {
  const head = answer.slice(0, 2000);
  const [label = '', before = '', after = ''] = LABEL.exec(head) ?? [];
  const text = head
    .slice(label.length)
    .replace(TRAILING, '')
    .replace(/^[\s#*_]+/, '');
  const line = oneLine(text.split('\n', 1)[0] ?? '').replace(/[*_]+$/, '');
  // In `"Title": ...` the quotation ends with the label.
  const isClosed = /[^*_]/.test(after);
  return unwrapped(unquoted(isClosed ? line : withoutClosing(line, before)));
}

/** The first sentence, for a post that was written with no title. */
export function titleOf(body: string): string {
  return clip(firstSentence(oneLine(body)), 80);
}

/** What stands for a post in a list: its title or, on the microblog, its first sentence. */
export function headingOf({ title, body }: { title: string; body: string }): string {
  return title || titleOf(body);
}
