// Chinese, Japanese, Thai and their like put no spaces between words. `Intl.Segmenter` would find the words, but its
// dictionaries change with Node, and a run must not. So such text is compared by short sequences of letters.

const HAN = String.raw`\p{sc=Han}`;
const HIRAGANA = String.raw`\p{sc=Hiragana}`;
/** Unicode gives the long-vowel sign to no script. */
const KATAKANA = String.raw`\p{sc=Katakana}ーｰ`;
const SOUTHEAST_ASIAN = String.raw`\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}`;

/** For use in a pattern: a character of a script without spaces. */
export const UNSPACED = `[${HAN}${HIRAGANA}${KATAKANA}${SOUTHEAST_ASIAN}]`;
/** For use in a pattern: a character that would make a word longer, as `s` does after `Rust` and `写` does not. */
export const WORD_PART = String.raw`(?:(?!${UNSPACED})[\p{L}\p{N}\p{M}])`;

const letterOf = (script: string) => String.raw`(?:(?=[\p{L}\p{Nl}])[${script}]\p{M}*)`;
const ANY = new RegExp(UNSPACED, 'u');
const PHRASE = new RegExp(`(${letterOf(UNSPACED.slice(1, -1))}+)`, 'u');
const STRETCH = new RegExp(
  `(${letterOf(HAN)}+)|(${letterOf(HIRAGANA)}(?:${letterOf(`${HIRAGANA}ー`)})*)|(${letterOf(KATAKANA)}+)|${letterOf(SOUTHEAST_ASIAN)}+`,
  'gu',
);

/** Letters of one script, with nothing between them. Each letter has its marks. */
export interface Stretch {
  /** Beside other scripts, hiragana mostly spell particles and endings, as in `猫について`. */
  script: 'han' | 'hiragana' | 'katakana' | 'southeast-asian';
  letters: string[];
}

export function hasUnspaced(text: string): boolean {
  return ANY.test(text);
}

function stretchesOf(phrase: string): Stretch[] {
  return [...phrase.matchAll(STRETCH)].map(([text, han, hiragana, katakana]) => ({
    script: han ? 'han' : hiragana ? 'hiragana' : katakana ? 'katakana' : 'southeast-asian',
    letters: text.match(/\P{M}\p{M}*/gu) ?? [],
  }));
}

/** `用Rust写` has the phrases `用` and `写`, and the rest is ` Rust `. Half- and full-width forms become the usual ones. */
export function splitUnspaced(text: string): { phrases: Stretch[][]; rest: string } {
  if (!hasUnspaced(text)) return { phrases: [], rest: text };
  const parts = text
    .replace(/[\uff00-\uffef]+/g, (forms) => forms.normalize('NFKC'))
    .normalize()
    .split(PHRASE);
  return {
    phrases: parts.filter((_, at) => at % 2 === 1).map(stretchesOf),
    rest: parts.filter((_, at) => at % 2 === 0).join(' '),
  };
}

/** How many letters stand in for a word. A Han character says more than a letter of an alphabet. */
export function gramSize({ script }: Stretch): number {
  return script === 'han' ? 2 : 3;
}

/** Every `size` letters in a row: `图书馆` gives `图书` and `书馆`. A shorter stretch gives itself. */
export function gramsOf(stretch: Stretch, size = gramSize(stretch)): string[] {
  const { letters } = stretch;
  return Array.from({ length: Math.max(1, letters.length - size + 1) }, (_, at) =>
    letters.slice(at, at + size).join(''),
  );
}

/** Letters in a long word. */
const LONG_WORD = { han: 3, hiragana: 6, katakana: 8, 'southeast-asian': 6 };

/** Bounds on the number of words in a text. Where spaces part the words, the two are equal. */
export function wordsIn(text: string): { fewest: number; most: number } {
  const { phrases, rest } = splitUnspaced(text);
  // Beside a phrase, punctuation stands alone though no space was written.
  const spaced = rest.split(/\s+/).filter((word) => (phrases.length > 0 ? /[\p{L}\p{N}]/u.test(word) : word)).length;
  const total = (count: (stretch: Stretch) => number) => phrases.flat().reduce((sum, each) => sum + count(each), 0);
  return {
    fewest: spaced + Math.ceil(total(({ script, letters }) => letters.length / LONG_WORD[script])),
    most: spaced + total(({ letters }) => letters.length),
  };
}
