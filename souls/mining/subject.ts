import { hasUnspaced, WORD_PART } from '../../runtime/unspaced.js';

/** A hyphen binds, since `amber` and `amber-fox` are two agents. */
function namesIn(text: string): string[] {
  const plain = text.normalize('NFKD').replace(/\p{M}/gu, '').toLowerCase();
  return plain.match(/[\p{L}\p{N}]+(?:[-_][\p{L}\p{N}]+)*/gu) ?? [];
}

/** `ADA` and `Dr Ada Lovelace` are both the subject `Ada Lovelace`. `Ada Byron` is not. */
export function isSubject(speaker: string | null, subject: string): boolean {
  const [theirs, ours] = [namesIn(speaker ?? ''), namesIn(subject)];
  const [fewer, more] = theirs.length < ours.length ? [theirs, ours] : [ours, theirs];
  return fewer.length > 0 && fewer.every((name) => more.includes(name));
}

function splitAt(phrase: string, names: string[]): string[] {
  // A name holds only letters, digits, "-" and "_", so it is safe in a pattern.
  const name = new RegExp(`(?<!${WORD_PART})(${names.join('|')})(?!${WORD_PART})`, 'u');
  return phrase.split(name).filter(Boolean);
}

/** The words that follow the first mention of the subject, by its whole name or its first or last. */
export function afterMention(text: string, subject: string): string[] | undefined {
  const names = namesIn(subject);
  // No space sets a name apart in `我觉得小明说得对`, or in `我觉得Ada说得对`.
  const words = namesIn(text).flatMap((word) => (hasUnspaced(word) ? splitAt(word, names) : word));
  const at = words.findIndex((word) => word === names[0] || word === names.at(-1));
  return at < 0 ? undefined : words.slice(at).filter((word) => !names.includes(word));
}
