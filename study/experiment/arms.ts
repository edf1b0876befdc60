import { isDeepStrictEqual } from 'node:util';
import { InputError } from '../../runtime/errors.js';
import { isMap } from '../../runtime/nesting.js';
import { clip, didYouMean } from '../../runtime/text.js';
import { defined } from '../../sim/scenarios/scenario.js';
import type { PartialCohort, PartialScenario } from '../../sim/scenarios/schema.js';

const MOST_ARMS = 50;

/** It names a folder on any system. */
export const ARM_NAME = /^[\p{L}\p{N}](?:[\p{L}\p{N} _.+=-]{0,62}[\p{L}\p{N}])?$/u;

/** An arm, or a level of a factor. */
export interface Treatment {
  name: string;
  /** What the file says of it. */
  changes: PartialScenario;
}

export interface Factor<Level = string> {
  name: string;
  /** The first is the reference. */
  levels: Level[];
}

export function checkNames(names: string[], what: 'arm' | 'factor' | 'level', place: string): void {
  const folded = names.map((name) => name.normalize('NFC').toLowerCase());
  for (const [index, name] of names.entries()) {
    if (!ARM_NAME.test(name) || (what === 'level' && name.includes('+'))) {
      throw new InputError(
        `${place}: "${clip(name, 70)}" cannot name ${what === 'arm' ? 'an' : 'a'} ${what}. Use up to 64 letters and digits, with "-" or "_" between them.`,
      );
    }
    if (folded.indexOf(folded[index] ?? '') < index)
      throw new InputError(`${place}: two ${what}s are called "${name}". Give each its own name.`);
  }
}

export function checkArmCount(count: number, place: string): void {
  if (count === 0 || count > MOST_ARMS)
    throw new InputError(
      `${place}: it has ${count} arms, and must hold from 1 to ${MOST_ARMS} arms. The first is the baseline.`,
    );
}

export function armCalled<Arm extends Treatment>(name: string, arms: Arm[], place: string): Arm {
  const names = arms.map((arm) => arm.name);
  const arm = arms[names.indexOf(name)];
  if (arm) return arm;
  throw new InputError(
    `${place}: there is no arm "${clip(name, 70)}".${didYouMean(name, names) || ` There are: ${names.join(', ')}.`}`,
  );
}

/** Every way to take one from each list. The last list changes fastest. */
export function combinations<T>(lists: T[][]): T[][] {
  return lists.reduce<T[][]>((found, list) => found.flatMap((taken) => list.map((each) => [...taken, each])), [[]]);
}

export const cellName = (levels: string[]) => levels.join('+');

/** Maps unite at every depth. Two other values must be equal, or one factor would undo the other. */
function united(one: unknown, other: unknown, path: string[], place: string): unknown {
  if (one === undefined || other === undefined || isDeepStrictEqual(one, other)) return one ?? other;
  if (!isMap(one) || !isMap(other))
    throw new InputError(
      `${place}: two factors set "${path.join('.')}". Let one set it, or write the arms out under "arms".`,
    );
  const keys = new Set([...Object.keys(one), ...Object.keys(other)]);
  return Object.fromEntries([...keys].map((key) => [key, united(one[key], other[key], [...path, key], place)]));
}

/** The changes of several levels as one. `cohortNames` are the scenario's, since a level may mean a cohort by its place. */
function cellChanges(levels: Treatment[], cohortNames: string[], place: string): PartialScenario {
  const cohorts = new Map<string | number, PartialCohort>(cohortNames.map((name) => [name, { name }]));
  let rest = {};
  for (const {
    changes: { cohorts: changed = [], ...others },
  } of levels) {
    rest = Object(united(rest, defined(others), [], place));
    for (const [position, cohort] of changed.entries()) {
      const key = cohort.name ?? cohortNames[position] ?? position + 1;
      cohorts.set(key, Object(united(cohorts.get(key), cohort, ['cohorts', String(key)], place)));
    }
  }
  return levels.some(({ changes }) => changes.cohorts) ? { ...rest, cohorts: [...cohorts.values()] } : rest;
}

/** An arm for each combination of levels, such as `hot+hidden`. */
export function crossed(factors: Factor<Treatment>[], cohortNames: string[], place: string): Treatment[] {
  checkNames(
    factors.map(({ name }) => name),
    'factor',
    place,
  );
  for (const { name, levels } of factors) {
    if (levels.length < 2) throw new InputError(`${place}: the factor "${name}" needs two levels or more.`);
    checkNames(
      levels.map((level) => level.name),
      'level',
      `${place}: factor "${name}"`,
    );
  }
  checkArmCount(factors.length && factors.reduce((count, { levels }) => count * levels.length, 1), place);
  return combinations(factors.map(({ levels }) => levels)).map((levels) => {
    const name = cellName(levels.map((level) => level.name));
    return { name, changes: cellChanges(levels, cohortNames, `${place}: arm "${name}"`) };
  });
}
