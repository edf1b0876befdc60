import { clip } from '../../runtime/text.js';
import { pairNamer } from '../generate-names.js';
import { safeName, uniqueNamer } from '../names.js';
import type { Role } from '../roles.js';
import { FIRST_NAMES, SECOND_NAMES } from '../traits.js';
import { listed, type Warning } from '../warning.js';
import { headingsOf, type Meanings } from './fields.js';
import { nameIn, type Profile } from './profile.js';

/** Handles, since a first name would suggest a sex, an age or an origin that the row may contradict. */
const handleOf = pairNamer(FIRST_NAMES.join(' '), SECOND_NAMES.join(' '), '-');

/** A name that is fine as it stands is claimed first, so that numbering or tidying another cannot take it away. */
function claimed(given: string[], unique: (name: string) => string): string[] {
  // They follow from the row's number alone, so that no hidden cell and no seed changes them.
  if (given.every((name) => name === '')) return given.map((_, index) => unique(handleOf('', 'profiles', index)));
  const seen = new Set<string>();
  const fine = given.map((name) => {
    if (safeName(name) !== name || seen.has(name.toLowerCase())) return undefined;
    seen.add(name.toLowerCase());
    return unique(name);
  });
  return given.map((name, index) => fine[index] ?? unique(safeName(name)));
}

function nameWarnings({ name: given, row: { line } }: Profile, name: string): Warning[] {
  if (!/[\p{L}\p{N}_]/u.test(given))
    return [{ kind: 'with no name', message: `This profile has no usable name, so it is called "${name}".`, line }];
  if (safeName(given) === name) return [];
  const message = `"${clip(given, 64)}" is taken, so this agent is called "${name}".`;
  return [{ kind: 'with a repeated name', message, line }];
}

/** A name for each profile, and in `drawnAs` the one that it would have with no roles. */
export function namesOf(
  profiles: Profile[],
  meanings: Meanings,
  roles: ReadonlyMap<string, Role>,
  unique: (name: string) => string,
) {
  const given = profiles.map(({ name }) => name);
  const usual = roles.size > 0 ? profiles.map(({ row }) => nameIn(row, meanings)) : given;
  const names = claimed(given, unique);
  const drawnAs = usual.every((name, index) => name === given[index]) ? names : claimed(usual, uniqueNamer());
  const areMadeUp = given.every((name) => name === '');
  const headings = listed(headingsOf(profiles.slice(0, 1).map(({ row }) => row)));
  const message = `No names were found under ${headings}, so they are made up. To use a column, name it with "columns: { name: HEADING }".`;
  // To hide the names is to ask for others.
  const ofAll = usual.some(Boolean) ? [] : [{ kind: 'with a made-up name', message }];
  const warningsOf = (index: number): Warning[] =>
    areMadeUp ? ofAll : nameWarnings(profiles[index] as Profile, names[index] ?? '');
  return { names, drawnAs, areMadeUp, warningsOf };
}
