import { clip, firstSentence, oneLine } from '../../runtime/text.js';

const LEADING = /^[\s#*_>"'“‘]*(?:title|project name|snippet name)[*_]*\s*:/i;
// "Proof of concept:" is a title's own wording.
const TRAILING = /[\s*_(,;|–—-]*(?<!\bof[ -])\b(?:concept|description)[*_]*\s*:.*$/is;

/** Text without the quotation marks or emphasis that a model wraps it in. */
export function unwrapped(text: string): string {
  return text.trim().replace(/^(["“]|\*{1,2})([^"“”*]+)(["”]|\*{1,2})$/, '$2');
}

/** A title without the labels that a model echoes around it. */
export function bareTitle(answer: string): string {
  const text = answer
    .slice(0, 2000)
    .replace(LEADING, '')
    .replace(TRAILING, '')
    .replace(/^[\s#*_]+/, '');
  return unwrapped(oneLine(text.split('\n', 1)[0] ?? '').replace(/[*_]+$/, ''));
}

/** The first sentence, for a post that was written with no title. */
export function titleOf(body: string): string {
  return clip(firstSentence(oneLine(body)), 80);
}
