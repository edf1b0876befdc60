import { WORD_PART } from '../../runtime/unspaced.js';

/**
 * Finds the first of some phrases in a text, as whole words in any case.
 * A phrase is a regular expression, in which a space also stands for a hyphen and an apostrophe for a curly one.
 */
export function phraseFinder(phrases: readonly string[]): (text: string) => string | undefined {
  const any = phrases.join('|').replaceAll(' ', '(?:[\\s-]+)').replaceAll("'", "['’]");
  const pattern = new RegExp(`(?<!${WORD_PART})(?:${any})(?!${WORD_PART})`, 'iu');
  return (text) => pattern.exec(text)?.[0];
}
