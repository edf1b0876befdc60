import type { createActor } from 'xstate';
import { KINDS } from '../../agents/kinds.js';
import { type Briefing, sharedPrefix } from '../../agents/prompt/assemble.js';
import { guidelinesFor } from '../../agents/prompt/guidelines.js';
import type { Constitution } from '../../constitution/gate.js';
import { OPERATION_NAMES } from '../../runtime/protocol/operations.js';
import type { Character } from '../../souls/soul.js';
import { type Cohort, closingOf, settingsOf } from '../scenarios/scenario.js';

/** A cohort that is ready to run. */
export interface LiveCohort extends Cohort {
  briefing: Briefing;
}

/** Stately's inspector, or any other observer of XState actors. */
export type Inspect = NonNullable<Parameters<typeof createActor>[1]>['inspect'];

/** A cohort has one system text, so its `members` decide together which role fits. */
function wordingOf(cohort: Cohort, members: Pick<Character, 'soul'>[]) {
  const kind = KINDS[cohort.kind];
  const isHuman = ({ soul }: Pick<Character, 'soul'>) => soul.human;
  if (!kind.human || !members.some(isHuman)) return kind;
  const role = kind.human[members.every(isHuman) ? 'all' : 'some'];
  return { ...kind, role, guidelines: { ...kind.guidelines, ...kind.human.guidelines } };
}

/** Throws if the constitution fails its gate, so that no session is ever started without it. */
export function briefCohort(
  cohort: Cohort,
  constitution: Constitution,
  communities: string[],
  members: Pick<Character, 'soul'>[] = [],
): LiveCohort {
  const kind = wordingOf(cohort, members);
  const { rounds, role = closingOf(cohort).reflect > 0 ? `${kind.role} ${kind.onReflection}` : kind.role } = cohort;
  const tools = kind.callsTools ? OPERATION_NAMES.filter((name) => cohort.tools.includes(name)) : [];
  const briefing = {
    settings: settingsOf(cohort),
    role: role || '',
    guidelines: guidelinesFor(kind.guidelines, tools, cohort.guidelines),
    tools,
    constitution,
    communities,
    rounds,
    neverCloses: cohort.closing === false,
  };
  sharedPrefix(briefing);
  return { ...cohort, briefing };
}
