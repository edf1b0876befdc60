import { InputError } from '../../runtime/errors.js';
import { bundled } from '../../runtime/files.js';
import { counted } from '../../runtime/text.js';
import { readSouls } from '../../souls/folder.js';
import { generateCharacter } from '../../souls/generate.js';
import type { Character } from '../../souls/soul.js';
import type { Registry } from './registry.js';
import type { Cohort } from './scenario.js';

export function bundledSouls(): string {
  return bundled('souls/cast');
}

function poolOf(cohort: Cohort, seed: string, { kinds }: Registry, first?: number): Character[] {
  const { generate = generateCharacter } = kinds.get(cohort.kind) ?? {};
  if (cohort.generate) return Array.from({ length: cohort.generate }, (_, index) => generate(seed, cohort.name, index));
  const souls = readSouls(cohort.souls ?? bundledSouls());
  if (first !== undefined && first > souls.length) {
    throw new InputError(
      `${cohort.souls}: it holds ${counted(souls.length, 'soul')}, fewer than --agents ${first}. Lower it.`,
    );
  }
  return souls.slice(0, first);
}

/** The agents of a cohort and, if they are a sample, the `pool` that they were drawn from. */
export function peopleOf(
  cohort: Cohort,
  seed: string,
  registry: Registry,
  first?: number,
): { characters: Character[]; pool?: Character[] } {
  return { characters: poolOf(cohort, seed, registry, first) };
}
