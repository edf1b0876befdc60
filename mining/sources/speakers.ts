// Works out who says each line of a transcript, from labels such as "Ada:".

import { frequencies } from '../../runtime/grouping.js';
import type { TranscriptLine } from './subtitles.js';

const CLOCK = String.raw`[\[(]?(?:\d{4}-\d\d-\d\d[T ])?\d{1,2}:\d\d(?::\d\d)?(?:[.,]\d{1,3})?Z?[\])]?`;
const NAME = String.raw`[\p{L}@][\p{L}\p{N}\p{M}.'’_ -]{0,40}?`;
/** `Ada: `, `**Ada:** `, `[00:12] Ada: `, `Ada (00:12): ` */
const LABEL = new RegExp(
  String.raw`^(?:[-*>]{1,2} )?(?:${CLOCK} (?:- )?)?[*_]{0,2}(${NAME})[*_]{0,2}(?: ${CLOCK}| \([^()]{1,30}\))?[*_]{0,2} ?(?::[*_]{0,2}(?: |$)|：)`,
  'u',
);
/** `Ada  0:12` on a line of its own, as transcription services write it. */
const BYLINE = new RegExp(`^(${NAME}) ${CLOCK}$`, 'u');

/** Words that lead into a sentence or head a field. */
const LEAD_INS = [
  'note nb ps date title time place location topic tags summary example first second third next last finally also',
  'remember listen look imagine consider careful beware again plus now so but and well okay ok yes no honestly seriously',
  'important warning caution attention reminder tip hint update edit result reason problem solution conclusion lesson',
  'rule step fact spoiler translation meaning 注意 记住 記住 例如 比如 例えば 备注 備註 提示 总之 首先 其次 最后',
].flatMap((words) => words.split(' '));
/** `Remember`, `Step 2`, `Rule Two` */
const NOT_A_NAME = new RegExp(`^(?:${LEAD_INS.join('|')})(?: (?:\\d+|one|two|three|four|five))?$`, 'i');

interface Label {
  name: string;
  /** The label as it is written, and the words after it. */
  written: string;
  words: string;
}

export interface SpokenLine extends TranscriptLine {
  speaker: string | null;
  /** The words before a colon that were read as part of the sentence, though they could be a name. */
  doubted?: string;
}

function labelOf({ text, voice }: TranscriptLine): Label | undefined {
  const [written = '', name] = (voice ? undefined : (LABEL.exec(text) ?? BYLINE.exec(text))) ?? [];
  return name === undefined ? undefined : { name, written, words: text.slice(written.length) };
}

/** Capitalised words are a name. So is a single word in lower case, if it heads more lines than one. */
function isName(label: string, uses: number): boolean {
  const words = label.split(' ').filter((word) => !/^(?:van|von|de[lnr]?|d[aiu]|l[ae]|al|bin)$/.test(word));
  if (NOT_A_NAME.test(label) || words.length > 4) return false;
  return words.every((word) => !/^\p{Ll}/u.test(word)) || (words.length === 1 && uses > 1);
}

const startsLow = ({ words }: Label) => /^\p{Ll}+(?![\p{L}\p{N}])/u.test(words);

/** `Achtung: der Boden` has the shape of a sentence: one word, with no time or emphasis, and then no capital. */
function runsOn(label: Label): boolean {
  return /^\p{Lu}\p{Ll}+ ?: $/u.test(label.written) && startsLow(label);
}

/** A speaker goes on until the next is named, or until a heading. */
export function withSpeakers(rows: TranscriptLine[]): SpokenLine[] {
  const found = rows.map(labelOf);
  const uses = frequencies(found.map((label) => label?.name));
  const labels = found.map((label) => (label && isName(label.name, uses.get(label.name) ?? 0) ? label : undefined));
  const isDoubtful = (label: Label) => uses.get(label.name) === 1 && runsOn(label);
  // In a chat, where speakers start in lower case, a missing capital says nothing.
  const isChat = labels.some((label) => label && startsLow(label) && !isDoubtful(label));
  const hasOthers = labels.some((label) => label && !isDoubtful(label)) || rows.some(({ voice }) => voice);
  let speaker: string | null = null;
  return rows.map((row, index) => {
    const label = labels[index];
    if (/^#{1,6} /.test(row.text)) speaker = null;
    if (label && speaker && hasOthers && !isChat && isDoubtful(label)) return { ...row, speaker, doubted: label.name };
    speaker = row.voice ?? label?.name ?? speaker;
    return { ...row, speaker, text: label?.words ?? row.text };
  });
}
