import { keywordsOf } from '../../runtime/keywords.js';
import { drawOf } from '../../runtime/random.js';
import type { Draft } from '../gates/gate.js';
import { phraseFinder } from '../gates/phrases.js';
import { codeLinesOf, exerciseIn } from '../gates/trivial-gist.js';

const platitudeIn = phraseFinder([
  'game changer',
  'time will tell',
  'fast paced world',
  'at the end of the day',
  'exciting times',
  'the future is (?:bright|here)',
  'pros and cons',
  'a lot to unpack',
  'something to think about',
  '(?:very|really) interesting',
  'interesting (?:read|stuff|times)',
]);
const SUMMING_UP = /^(?:in summary|to sum up|tl;?dr|(?:this|the) (?:article|post) (?:says|discusses|is about))\b/i;
const SPECIFIC = /[\d`?]/;
const LOGIC = /\b(?:if|for|while|match|case|switch|try|catch|select|where|join|await|defer|trap|yield)\b|=>|\|/i;

/** The share of borderline drafts that fail: those that break no rule but show nothing specific. */
const DOUBT = 0.25;

function faultInProse(body: string, source: string, isBrief: boolean, isStrict: boolean): string | undefined {
  const platitude = platitudeIn(body);
  if (platitude) return `"${platitude}" would fit under any topic.`;
  const known = keywordsOf(source);
  const keywords = [...keywordsOf(body)];
  const fresh = keywords.filter((word) => !known.has(word));
  if (keywords.length < (isBrief ? 2 : 4)) return 'It says too little to be worth reading.';
  if (SUMMING_UP.test(body) || fresh.length * 3 < keywords.length) return 'It only sums up its source.';
  return isStrict && !SPECIFIC.test(body) ? 'It gives no figure, example or question.' : undefined;
}

function faultInCode(body: string, title: string, isStrict: boolean): string | undefined {
  const lines = codeLinesOf(body);
  if (exerciseIn(`${title}\n${body}`)) return 'It is a textbook exercise.';
  if (new Set(lines.map((line) => line.trim())).size < 5) return 'There is too little code to learn from.';
  return isStrict && !LOGIC.test(lines.join('\n')) ? 'A seasoned developer knows this by heart.' : undefined;
}

/** The offline model's answer as the judge gate. */
export function offlineVerdict({ kind, title = '', body, source = '', style = 'plain' }: Draft, seed: string): string {
  const isStrict = drawOf(seed, 'judge', body) < DOUBT;
  const fault =
    kind === 'gist' ? faultInCode(body, title, isStrict) : faultInProse(body, source, style !== 'plain', isStrict);
  return fault ? `FAIL: ${fault}` : 'PASS';
}
