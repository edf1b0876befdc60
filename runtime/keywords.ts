import { eng } from 'stopword';

// The library's list lacks these, without which "Why does it rain?" would repeat "Why does it hurt?".
const MORE_STOP_WORDS =
  'why when whom whose does will shall may not nor cannot its she hers ours yours theirs yet just off own ' +
  'aren couldn didn doesn don hadn hasn haven isn shouldn wasn weren wouldn';
const STOP_WORDS = new Set([...eng, ...MORE_STOP_WORDS.split(' ')]);

/** Words of three or more letters or digits, in any script, that are not English stop words. */
export function keywordsOf(text: string): Set<string> {
  const words =
    text
      .toLowerCase()
      .normalize()
      .match(/(?:[\p{L}\p{N}]\p{M}*){3,}/gu) ?? [];
  return new Set(words.filter((word) => !STOP_WORDS.has(word)));
}

/** How many of `words` are also among `others`. */
export function overlap(words: Set<string>, others: Set<string>): number {
  let shared = 0;
  for (const word of words) if (others.has(word)) shared++;
  return shared;
}
