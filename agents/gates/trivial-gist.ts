import { LINE_BREAK } from '../../runtime/text.js';
import { quoted } from '../prompt/quote.js';
import type { Gate } from './gate.js';
import { phraseFinder } from './phrases.js';
import { say } from './wording.js';

const FEWEST_LINES = 6;
const FENCE = /^\s*(`{3,}(?=[^`]*$)|~{3,})/;

export const exerciseIn = phraseFinder([
  'fizz ?buzz',
  'hello,? ?world',
  'revers(?:e|es|ing) (?:(?:an?|the) )?(?:string|array|list|linked list)s?',
  'string revers(?:e|er|al)',
  'ternary (?:operator|expression)s?',
  'fibonacci',
  'factorials?',
  'palindromes?',
  'bubble ?sort',
  'two sum',
  '(?:even or odd|odd or even)',
  '(?:swap|swapping|add|adding|sum of) two (?:numbers|variables|integers)',
  'celsius to fahrenheit',
  'getters? and setters?',
]);

/** The lines of a gist's code that are not empty. A block left open runs to the end; with no block, all is code. */
export function codeLinesOf(body: string): string[] {
  const lines = body.split(LINE_BREAK).filter((line) => line.trim() !== '');
  const start = lines.findIndex((line) => FENCE.test(line));
  const fence = FENCE.exec(lines[start] ?? '')?.[1];
  if (!fence) return lines;
  const code = lines.slice(start + 1);
  const end = code.findIndex((line) => line.trim().startsWith(fence) && /^[`~]+$/.test(line.trim()));
  return end === -1 ? code : code.slice(0, end);
}

export const trivialGist: Gate = ({ title = '', body }, context) => {
  const exercise = exerciseIn(title);
  if (exercise) return say.exercise(context, { name: quoted(exercise, 40) });
  const { length } = codeLinesOf(body);
  const least = context.gistLines ?? FEWEST_LINES;
  if (length >= least) return undefined;
  return say.tooLittleCode(context, { count: length, least });
};
