// Carries out a scenario's interventions: the engine's own, and those of features.
import { GUESTS } from '../../agents/kit/context.js';
import { isRefusal } from '../../agents/kit/tool.js';
import { readConstitution } from '../../constitution/gate.js';
import { Pause } from '../../runtime/errors.js';
import { idOf } from '../../runtime/ids.js';
import { once } from '../../runtime/memo.js';
import { clip, oneLine } from '../../runtime/text.js';
import { Roster } from '../../souls/roster.js';
import { dueAt } from '../scenarios/due.js';
import { defined, type Scenario } from '../scenarios/scenario.js';
import { actionOf, type Intervention, isDue } from '../scenarios/study-fields.js';
import type { Period } from './period.js';
import type { ScenarioRevision } from './revision.js';
import type { World } from './world.js';

export const settingText = (key: string, value: unknown) =>
  `${key} ${typeof value === 'object' ? JSON.stringify(value) : value}`;

function mark(period: Period, kind: string, summary: string, rest?: object): void {
  period.record({ type: 'intervention', kind, summary: clip(oneLine(summary), 120), ...rest });
}

/** One of a feature's. */
function callOn(period: Period, kind: string, given: unknown, id: string): void {
  const intervention = period.platform.interventions.get(kind);
  if (!intervention) throw new RangeError(`No feature of the platform has the intervention "${kind}".`);
  const c = period.contextOf(intervention.owner, { id: (purpose) => (purpose ? idOf(id, purpose) : id) });
  const written = intervention.write(c, intervention.args.parse(given));
  if (isRefusal(written))
    throw new Pause(
      'plugin',
      `The intervention "${kind}" was refused in tick ${period.tick}: ${written.message} Resume with other "interventions".`,
    );
  mark(period, kind, written.summary ?? kind, written.mark);
  period.accept(written.events);
}

function carryOut(period: Period, { scenario, cast }: ScenarioRevision, each: Intervention, id: string): void {
  const { world } = period;
  const kind = actionOf(each);
  const { set, add, retire, constitution } = each;
  if (set) {
    const settings = Object.entries(defined(set)).map(([key, value]) => settingText(key, value));
    mark(period, kind, settings.join(', '), { set: defined(set) });
  } else if (add ?? retire) {
    mark(period, kind, add ? `Added ${add}` : `Retired ${retire}`);
    // An agent that a fork has dropped from its cohort is inactive too, and must stay so.
    const members = new Set(
      add
        ? cast()
            .characters.get(add)
            ?.map(({ name }) => name)
        : [],
    );
    for (const { name: agent, cohort } of world.agents.values()) {
      if (add ? members.has(agent) && cohort === add : cohort === retire)
        period.record(add ? { type: 'edited', agent, cohort } : { type: 'retired', agent });
    }
  } else if (constitution) {
    mark(period, kind, 'A new constitution');
    const version = (world.constitution.version ?? 0) + 1;
    period.record({
      type: 'constitution',
      constitution: { ...readConstitution(constitution, scenario.requiredParts), version },
    });
  } else callOn(period, kind, Object(each)[kind], id);
}

/** What the scenario has for the start of this tick. */
export function intervene(period: Period, revision: ScenarioRevision): void {
  const { tick, seed, platform } = period;
  const { agents } = period.world;
  const roster = once(() => new Roster([...agents.values()].filter(({ cohort }) => cohort !== GUESTS)));
  // A name that is no agent's stays as it is. Most names are exact, and need no index of a large run.
  const agentOf = (text: string) =>
    (agents.get(text)?.cohort ?? GUESTS) !== GUESTS ? text : (roster().findTyped(text, `tick ${tick}`) ?? text);
  for (const { each, index } of dueAt(revision.scenario, tick, platform.registry, agentOf))
    carryOut(period, revision, each, idOf(seed, 'intervention', tick, index));
}

/** Whether a cohort that joins at `tick` is one that an intervention is to add later. */
export function startsAsleep({ interventions = [] }: Scenario, cohort: string, tick: number): boolean {
  const firstTick = (kind: 'add' | 'retire') =>
    interventions
      .flatMap((each) => (each[kind] === cohort ? [each.at ?? 0].flat() : []))
      .reduce((first, at) => Math.min(first, at), Number.POSITIVE_INFINITY);
  return firstTick('add') >= tick && firstTick('add') < firstTick('retire');
}

function isAsleep(scenario: Scenario, cohort: string, tick: number): boolean {
  const turns = (scenario.interventions ?? []).filter(({ add, retire }) => (add ?? retire) === cohort);
  for (let past = tick - 1; past >= 0 && turns.length > 0; past--) {
    const last = turns.findLast((each) => isDue(each, past));
    if (last) return last.retire !== undefined;
  }
  return startsAsleep(scenario, cohort, tick);
}

/** An agent that joins a sleeping cohort, or is edited in one, sleeps with it until an intervention adds the cohort. */
export function sleepers(world: World, scenario: Scenario, joined: string[], tick: number): string[] {
  const late = new Set(scenario.cohorts.map(({ name }) => name).filter((name) => isAsleep(scenario, name, tick)));
  return joined.filter((agent) => late.has(world.agent(agent).cohort));
}
