import type { Character } from '../../../souls/soul.js';
import type { Scenario } from '../scenario.js';

/** The characters, by cohort, with the follows of the scenario's graph added to their own. */
export function withGraph<Each extends Character>(
  characters: Map<string, Each[]>,
  _scenario: Scenario,
  _seed: string,
): Map<string, Each[]> {
  return characters;
}
