import { attributesOf, type Detail, storable, withProfile } from './details.js';
import type { Unfiltered } from './folder.js';
import { prose } from './import/fields.js';
import type { Character } from './soul.js';
import { tidy } from './write.js';

export const ROLES = ['shown', 'hidden', 'bio', 'name', 'persona'] as const;

/** What a cohort does with an attribute. */
export type Role = (typeof ROLES)[number];

/** The kind of warning that a cohort can answer with a persona. */
export const EMPTY_PERSONA = 'with an empty persona';

/** Other punctuation counts, or a rule for `Q11` would also show `Q1.1`. */
function folded(name: string): string {
  return name
    .normalize('NFC')
    .toLowerCase()
    .replace(/[\s_-]+/g, ' ')
    .trim();
}

/** The headings that a scenario means by `name`: itself, or else those that differ only in case and spacing. */
export function headingsNamed(name: string, headings: readonly string[]): string[] {
  return headings.includes(name) ? [name] : headings.filter((heading) => folded(heading) === folded(name));
}

export function rolesByHeading(roles: Record<string, Role>, headings: readonly string[]): Map<string, Role> {
  return new Map(
    Object.entries(roles).flatMap(([name, role]) => headingsNamed(name, headings).map((each) => [each, role] as const)),
  );
}

/** The one place where a detail gets into a soul or a bio, or is kept out. `persona` comes first under Identity. */
export function withRoles(
  { soul, details, bio: ownBio }: Omit<Unfiltered, 'drawnAs'>,
  roleOf: (heading: string) => Role,
  persona = '',
): Pick<Character, 'soul' | 'attributes' | 'bio'> {
  const having = (role: Role) => details.filter(({ heading }) => roleOf(heading) === role);
  const textOf = ({ content, value }: Detail) =>
    typeof content === 'string' && value === undefined ? '' : storable(tidy(prose(content, soul.name)));
  const joined = (texts: string[]) => [...new Set(texts)].filter(Boolean).join('\n\n');
  const identity = joined([storable(tidy(persona)), ...having('persona').map(textOf), soul.identity]);
  const bio = joined(having('bio').map(textOf)) || ownBio;
  return {
    soul: withProfile({ ...soul, identity }, having('shown')),
    ...attributesOf(details.filter(({ heading }) => roleOf(heading) !== 'persona')),
    ...(bio && { bio }),
  };
}
