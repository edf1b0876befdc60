import { InputError } from '../../runtime/errors.js';
import { didYouMean } from '../../runtime/text.js';
import { defined, type Scenario, withDefaults } from './scenario.js';
import type { PartialCohort, PartialScenario } from './schema.js';

function changedCohort(cohort: PartialCohort, change: PartialCohort): PartialCohort {
  const population = change.souls || change.generate ? { souls: change.souls, generate: change.generate } : {};
  const offline = change.offline && { offline: { ...cohort.offline, ...change.offline } };
  return { ...cohort, ...defined(change), ...population, ...offline };
}

/** A scenario with a partial one laid over it. A cohort is matched by its name, or else by its place in the list. */
export function withChanges(
  scenario: Scenario,
  { cohorts: changes = [], ...rest }: PartialScenario,
  place: string,
): Scenario {
  const cohorts: PartialCohort[] = [...scenario.cohorts];
  const names = scenario.cohorts.map(({ name }) => name);
  for (const [position, change] of changes.entries()) {
    const index = change.name === undefined ? position : names.indexOf(change.name);
    const cohort = scenario.cohorts[index];
    if (cohort) cohorts[index] = changedCohort(cohort, change);
    else if (change.souls || change.generate) cohorts.push(change);
    else {
      throw new InputError(
        `${place}: there is no cohort "${change.name ?? position + 1}".${didYouMean(change.name ?? '', names)} ` +
          `Name one of ${names.join(', ')}, or give a new one its "souls" or "generate".`,
      );
    }
  }
  return withDefaults({ ...scenario, ...defined(rest), cohorts }, place);
}
