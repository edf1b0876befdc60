import { Random } from '../../runtime/random.js';
import { byCodeUnit } from '../../runtime/text.js';
import type { Scenario } from '../scenarios/scenario.js';
import { CASTING, type ScheduledAgent } from './casting.js';
import type { LiveCohort } from './cohorts.js';
import type { Input } from './inputs.js';
import { chanceOfWaking, isAwake, slotOf, timeOf } from './waking.js';
import type { WaveContext } from './wave-context.js';
import type { World } from './world.js';

/** Who is awake in each wave, in the order in which they write. */
export function wakersOf(
  world: World,
  scenario: Scenario,
  cohorts: Map<string, LiveCohort>,
  tick: number,
): ScheduledAgent[][] {
  const seed = String(scenario.seed);
  const chances = new Map([...cohorts].map(([name, cohort]) => [name, chanceOfWaking(scenario, cohort, tick)]));
  const [start, end] = [timeOf(scenario, tick), timeOf(scenario, tick + 1)];
  const schedules = new Map(
    [...cohorts].map(([name, cohort]) => [name, CASTING[cohort.kind].dueIn?.(cohort, start, end)]),
  );
  const waves = Array.from({ length: scenario.waves }, (): ScheduledAgent[] => []);
  for (const agent of world.agents.values()) {
    const cohort = cohorts.get(agent.cohort);
    if (!cohort || agent.retired) continue;
    const duties = schedules.get(agent.cohort) ?? [];
    if (duties.length === 0 && !isAwake(seed, agent.name, tick, chances.get(agent.cohort) ?? 0)) continue;
    const slot = slotOf(seed, agent.name, tick, scenario.waves);
    if (duties[0] !== undefined) slot.wave = Math.floor(((duties[0] - start) / (end - start)) * scenario.waves);
    waves[slot.wave]?.push({ agent, cohort, slot, duties: duties.map(() => ({})) });
  }
  return waves.map((wave) =>
    wave.sort((a, b) => a.slot.place - b.slot.place || byCodeUnit(a.agent.name, b.agent.name)),
  );
}

/** The wakers of a wave, with those whom a person has given a duty. One that was not due wakes last. */
export function commissioned(
  wakers: ScheduledAgent[],
  inputs: Input[],
  { world, seed, start }: WaveContext,
  cohorts: Map<string, LiveCohort>,
  wave: number,
): ScheduledAgent[] {
  const all = [...wakers];
  for (const input of inputs) {
    const agent = input.type === 'commission' ? world.agents.get(input.agent) : undefined;
    const cohort = agent && cohorts.get(agent.cohort);
    if (input.type !== 'commission' || !agent || agent.retired || cohort?.kind !== 'publisher') continue;
    const due = all.find((waker) => waker.agent === agent);
    if (due) due.duties.push({ topic: input.topic });
    else
      all.push({
        agent,
        cohort,
        duties: [{ topic: input.topic }],
        slot: { wave, place: 0.999, random: new Random(seed, 'commission', agent.name, start) },
      });
  }
  return all;
}
