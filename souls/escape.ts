/** Whether a text would be read as structure where it stands. */
type Test = (text: string) => boolean;

/**
 * Puts a backslash before a text that would read as structure. One that has backslashes before its structure gains
 * another, so `unescaped` undoes this exactly and leaves every other backslash alone.
 */
export function escaped(text: string, isStructure: Test): string {
  const start = escapePoint(text, isStructure);
  return start === undefined ? text : `${text.slice(0, start)}\\${text.slice(start)}`;
}

export function unescaped(text: string, isStructure: Test): string {
  const start = escapePoint(text, isStructure);
  return start === undefined || text[start] !== '\\' ? text : text.slice(0, start) + text.slice(start + 1);
}

function escapePoint(text: string, isStructure: Test): number | undefined {
  const body = text.trimStart();
  const bare = body.replace(/^\\+/, '');
  // A backslash before a space is no escape: taking it away would leave a text that is not trimmed.
  return /^\S/.test(bare) && isStructure(bare) ? text.length - body.length : undefined;
}
