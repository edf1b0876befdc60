import type { Kind } from '../../agents/kit/kind.js';
import { type Briefing, sharedPrefix } from '../../agents/prompt/assemble.js';
import { guidelinesFor } from '../../agents/prompt/guidelines.js';
import { offer } from '../../agents/tools/specs.js';
import type { Constitution } from '../../constitution/gate.js';
import type { Character } from '../../souls/soul.js';
import { configOf, type Platform } from '../scenarios/platform.js';
import { type Cohort, closingOf, settingsOf } from '../scenarios/scenario.js';

/** A cohort that is ready to run. */
export interface LiveCohort extends Cohort {
  definition: Kind;
  /** What it says under the name of its kind. */
  config: unknown;
  /** The tools in its prompt. */
  offered: string[];
  briefing: Briefing;
}

/** A cohort has one system text, so its `members` decide together which role fits. */
function briefOf(kind: Kind, members: Pick<Character, 'soul'>[]) {
  const isHuman = ({ soul }: Pick<Character, 'soul'>) => soul.human;
  if (!kind.human || !members.some(isHuman)) return kind;
  const role = kind.human[members.every(isHuman) ? 'all' : 'some'];
  return { role, guidelines: { ...kind.guidelines, ...kind.human.guidelines } };
}

/** Throws if the constitution fails its gate, so that no session is ever started without it. */
export function briefCohort(
  platform: Platform,
  cohort: Cohort,
  { constitution, communities }: { constitution: Constitution; communities: readonly string[] },
  members: Pick<Character, 'soul'>[] = [],
): LiveCohort {
  const kind = platform.kindOf(cohort);
  const brief = briefOf(kind, members);
  const reflects = kind.onReflection && closingOf(cohort).reflect > 0;
  const { rounds, role = reflects ? `${brief.role} ${kind.onReflection}` : brief.role } = cohort;
  const shared = platform.scenario.wording;
  const wording = cohort.wording ? { ...shared, ...cohort.wording } : shared;
  const tools = [...platform.tools].filter(([name]) => kind.callsTools && cohort.tools.includes(name));
  const offered = tools.map(([name]) => name);
  const briefing: Briefing = {
    settings: settingsOf(cohort),
    role: role || '',
    guidelines: guidelinesFor(
      brief.guidelines ?? {},
      [...offered, ...platform.features.map(({ name }) => name)],
      cohort.guidelines,
    ),
    tools: tools.map(([name, tool]) => offer(name, tool, { wording })),
    constitution,
    communities: [...communities],
    rounds,
    neverCloses: cohort.closing === false,
    wording,
  };
  sharedPrefix(briefing);
  return { ...cohort, definition: kind, config: configOf(kind, cohort), offered, briefing };
}
