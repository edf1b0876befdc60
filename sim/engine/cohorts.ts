import { createActor } from 'xstate';
import { guidelinesFor, ROLE } from '../../agents/citizen/brief.js';
import { citizen, drawClosing } from '../../agents/citizen/machine.js';
import { type Briefing, sharedPrefix } from '../../agents/prompt/assemble.js';
import type { SessionActor } from '../../agents/session.js';
import type { Constitution } from '../../constitution/gate.js';
import { OPERATION_NAMES } from '../../runtime/protocol/operations.js';
import type { Random } from '../../runtime/random.js';
import type { Character } from '../../souls/soul.js';
import type { Cohort } from '../scenarios/scenario.js';

/** A cohort that is ready to run. */
export interface LiveCohort extends Cohort {
  briefing: Briefing;
}

/** Throws if the constitution fails its gate, so that no session is ever started without it. */
export function briefCohort(cohort: Cohort, constitution: Constitution, communities: string[]): LiveCohort {
  const { model, maxTokens, thinking, effort, rounds, role = ROLE } = cohort;
  const tools = OPERATION_NAMES.filter((name) => cohort.tools.includes(name));
  const briefing = {
    settings: { model, maxTokens, thinking, effort },
    role: role || '',
    guidelines: guidelinesFor(tools, cohort.guidelines),
    ...{ tools, constitution, communities, rounds },
  };
  sharedPrefix(briefing);
  return { ...cohort, briefing };
}

/** Stately's inspector, or any other observer of XState actors. */
export type Inspect = NonNullable<Parameters<typeof createActor>[1]>['inspect'];

export function startActor(
  { briefing }: LiveCohort,
  { name, soul, memory }: Character,
  random: Random,
  inspect?: Inspect,
): SessionActor {
  const actor = createActor(citizen, {
    input: { name, soul, memory, briefing, closing: drawClosing(random) },
    inspect,
  });
  // With no listener, XState would throw one agent's error at the whole process. The engine reads it from the snapshot.
  actor.subscribe({ error() {} });
  return actor.start();
}
