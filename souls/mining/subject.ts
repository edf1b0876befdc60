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

/** The words that follow the first mention of the subject, by its whole name or its first or last. */
export function afterMention(text: string, subject: string): string[] | undefined {
  const [words, names] = [namesIn(text), namesIn(subject)];
  const at = words.findIndex((word) => word === names[0] || word === names.at(-1));
  return at < 0 ? undefined : words.slice(at).filter((word) => !names.includes(word));
}
