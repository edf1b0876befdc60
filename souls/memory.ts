import { grouped, LINE_BREAK } from '../runtime/text.js';
import { defineWording, type Worded } from '../runtime/wording.js';
import { headingOf, type SectionName, sectionNamed } from './headings.js';

/** The size that a memory aims at. */
export const MEMORY_WORDS = 1000;

const LIMIT = 2 * MEMORY_WORDS;
const CHARACTERS_A_WORD = 10;

export const { say, wording: MEMORY_WORDING } = defineWording('memory', {
  soulHeading:
    'The heading "{{heading}}" belongs to your soul, so write your memory again without it, keeping to what happened and what you learned.',
  tooLong:
    'The new memory is over the limit of {{words}} words or {{characters}} characters, so cut it to about {{aim}} words.',
  tooShort: [
    'The new memory is a quarter of the old one or less, so write all of it again in more than 1 word, keeping what still matters.',
    'The new memory is a quarter of the old one or less, so write all of it again in more than {{count}} words, keeping what still matters.',
  ],
});

/**
 * Why `next` may not replace `old`, as a sentence for the model; `undefined` if it may.
 * An empty rewrite is not refused: the caller keeps the old memory.
 */
export function checkRewrite(old: string, next: string, to: Worded = {}): string | undefined {
  const size = sizeOf(next);
  if (size === 0) return undefined;
  const heading = soulHeadingIn(next);
  if (heading) return say.soulHeading(to, { heading });
  if (size > LIMIT) {
    return say.tooLong(to, {
      words: grouped(LIMIT),
      characters: grouped(LIMIT * CHARACTERS_A_WORD),
      aim: grouped(MEMORY_WORDS),
    });
  }
  // An old memory over the limit counts as at the limit, or it might have no rewrite that passes both rules.
  const before = Math.min(sizeOf(old), LIMIT);
  if (size <= before / 4) return say.tooShort(to, { count: Math.ceil(before / 4) });
  return undefined;
}

/** Words, or a tenth of the characters if that is more, so that a script without spaces is bounded too. */
export function sizeOf(memory: string): number {
  const text = memory.trim();
  let words = 0;
  let characters = 0;
  let inWord = false;
  for (let index = 0; index < text.length; index++) {
    const code = text.charCodeAt(index);
    const isSpace = code <= 0x20 || (code > 0x7f && /\s/.test(text.charAt(index)));
    if (!isSpace && !inWord) words++;
    if (code < 0xdc00 || code > 0xdfff || (text.codePointAt(index - 1) ?? 0) <= 0xffff) characters++;
    inWord = !isSpace;
  }
  return Math.max(words, characters / CHARACTERS_A_WORD);
}

function soulHeadingIn(memory: string): SectionName | undefined {
  if (!memory.includes('#')) return undefined;
  for (const line of memory.split(LINE_BREAK)) {
    const heading = headingOf(line);
    const name = heading && sectionNamed(heading.text);
    if (name) return name;
  }
  return undefined;
}
