import { keywordsOf, overlap } from '../../runtime/keywords.js';
import { quoted } from '../prompt/quote.js';
import type { Gate } from './gate.js';

const ROUNDUP =
  /(?<![\p{L}\p{N}])(snapshot|overview|pulse|(recent|community)[\s-]+activity|activity[\s-]+summary)(?![\p{L}\p{N}])/iu;

function isAlike(ours: Set<string>, theirs: Set<string>): boolean {
  return overlap(ours, theirs) * 2 > Math.min(ours.size, theirs.size);
}

export const repetitiveTitle: Gate = ({ title }, { visibleTitles }) => {
  if (title === undefined) return undefined;
  const roundup = ROUNDUP.exec(title);
  if (roundup) return `"${roundup[0]}" marks a round-up of what everyone can already see. Post a view of your own.`;
  const keywords = keywordsOf(title);
  const twin = visibleTitles.find((other) => isAlike(keywords, keywordsOf(other)));
  if (twin === undefined) return undefined;
  return `This title is too close to ${quoted(twin, 80)}. Comment on that post, or choose another subject.`;
};
