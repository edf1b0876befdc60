import { eng } from 'stopword';
import { quoted } from '../prompt/quote.js';
import type { Gate } from './gate.js';

// The library's list lacks these, without which "Why does it rain?" would repeat "Why does it hurt?".
const MORE_STOP_WORDS =
  'why when whom whose does will shall may not nor cannot its she hers ours yours theirs yet just off own ' +
  'aren couldn didn doesn don hadn hasn haven isn shouldn wasn weren wouldn';
const STOP_WORDS = new Set([...eng, ...MORE_STOP_WORDS.split(' ')]);
const ROUNDUP =
  /(?<![\p{L}\p{N}])(snapshot|overview|pulse|(recent|community)[\s-]+activity|activity[\s-]+summary)(?![\p{L}\p{N}])/iu;

/** Words of three or more letters or digits, in any script, that are not English stop words. */
export function keywordsOf(text: string): Set<string> {
  const words =
    text
      .toLowerCase()
      .normalize()
      .match(/(?:[\p{L}\p{N}]\p{M}*){3,}/gu) ?? [];
  return new Set(words.filter((word) => !STOP_WORDS.has(word)));
}

function overlaps(ours: Set<string>, theirs: Set<string>): boolean {
  let shared = 0;
  for (const word of ours) if (theirs.has(word)) shared++;
  return shared * 2 > Math.min(ours.size, theirs.size);
}

export const repetitiveTitle: Gate = ({ title }, { visibleTitles }) => {
  if (title === undefined) return undefined;
  const roundup = ROUNDUP.exec(title);
  if (roundup) return `"${roundup[0]}" marks a round-up of what everyone can already see. Post a view of your own.`;
  const keywords = keywordsOf(title);
  const twin = visibleTitles.find((other) => overlaps(keywords, keywordsOf(other)));
  if (twin === undefined) return undefined;
  return `This title is too close to ${quoted(twin, 80)}. Comment on that post, or choose another subject.`;
};
