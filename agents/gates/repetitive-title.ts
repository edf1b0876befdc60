import { keywordsOf, overlap } from '../../runtime/keywords.js';
import { quoted } from '../prompt/quote.js';
import type { Gate } from './gate.js';
import { phraseFinder } from './phrases.js';
import { say } from './wording.js';

const roundupIn = phraseFinder(['snapshot', 'overview', 'pulse', '(?:recent|community) activity', 'activity summary']);

function isAlike(ours: Set<string>, theirs: Set<string>): boolean {
  return overlap(ours, theirs) * 2 > Math.min(ours.size, theirs.size);
}

export const repetitiveTitle: Gate = ({ title }, context) => {
  if (title === undefined) return undefined;
  const roundup = roundupIn(title);
  if (roundup) return say.roundup(context, { word: roundup });
  const keywords = keywordsOf(title);
  const twin = context.visibleTitles.find((other) => isAlike(keywords, keywordsOf(other)));
  if (twin === undefined) return undefined;
  return say.repeatedTitle(context, { title: quoted(twin, 80) });
};
