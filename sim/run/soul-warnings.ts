import { frequencies } from '../../runtime/grouping.js';
import { counted } from '../../runtime/text.js';
import type { SoulFile } from '../../souls/folder.js';
import type { Character } from '../../souls/soul.js';

const KINDS_SHOWN = 4;

/** The oddities of a cast in one or two sentences, or nothing if it has none. */
export function sumUpWarnings(characters: (Character | SoulFile)[]): string | undefined {
  const untidy = characters.filter((each): each is SoulFile => 'warnings' in each && each.warnings.length > 0);
  if (untidy.length === 0) return undefined;
  const counts = frequencies(untidy.flatMap(({ warnings }) => [...new Set(warnings.map(({ kind }) => kind))]));
  const kinds = [...counts].sort((a, b) => b[1] - a[1]).map(([kind, count]) => `${count} ${kind}`);
  const rest = kinds.length > KINDS_SHOWN ? `, and ${counted(kinds.length - KINDS_SHOWN, 'other kind')}` : '';
  return `${untidy.length} of ${counted(characters.length, 'soul')} loaded with warnings: ${kinds.slice(0, KINDS_SHOWN).join(', ')}${rest}.`;
}
