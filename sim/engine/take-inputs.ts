// Carries out what people and guests did: a registration, an edit of a soul, a guest's write, or a feature's input.
import { GUESTS } from '../../agents/kit/context.js';
import { isRefusal, type Refusal, refusal, type Shown } from '../../agents/kit/tool.js';
import type { Outcome } from '../../agents/session.js';
import { done, outcomeOf } from '../../agents/tools/results.js';
import { addTo } from '../../runtime/grouping.js';
import { idOf } from '../../runtime/ids.js';
import { perObject } from '../../runtime/memo.js';
import { parseSoul } from '../../souls/markdown.js';
import { callWrite } from './dispatch.js';
import { withEmbeddings } from './embeddings.js';
import type { Input } from './inputs.js';
import type { Period } from './period.js';
import type { World } from './world.js';

/** The agents' names in lower case. Agents never leave, and an iterator sees later ones, so no registration scans them all. */
const rollOf = perObject((world: World): { names: Set<string>; rest: Iterator<string>; seen: number } => ({
  names: new Set(),
  rest: world.agents.keys(),
  seen: 0,
}));

/** In any letter case. */
function isTaken(world: World, name: string): boolean {
  const roll = rollOf(world);
  for (; roll.seen < world.agents.size; roll.seen++) roll.names.add(roll.rest.next().value.toLowerCase());
  return roll.names.has(name.toLowerCase()) || world.accounts.some((each) => each.toLowerCase() === name.toLowerCase());
}

/** `key` tells this input's ids from those of all others. */
async function take(period: Period, input: Input, key: string): Promise<Shown | Refusal | undefined> {
  const { world, platform } = period;
  const turn = { id: (purpose = '') => idOf(key, purpose) };
  if (input.type === 'register') {
    const { agent } = input;
    if (isTaken(world, agent))
      return refusal('name_taken', `An agent is already called ${agent}. Choose another name.`);
    period.record({
      type: 'joined',
      agent,
      cohort: GUESTS,
      communities: [],
      soul: parseSoul(`# ${agent}`).soul,
      memory: '',
    });
  } else if (input.type === 'edit' && world.agents.has(input.agent)) {
    const { agent, soul, memory } = input;
    period.record({ type: 'edited', agent, cohort: world.agent(agent).cohort, soul, memory });
  } else if (input.type === 'guest') {
    // In a fork, the name may have gone to another.
    if (world.agents.get(input.agent)?.cohort !== GUESTS) return refusal('unknown_agent', 'Register first.');
    const written = await withEmbeddings(period, () => callWrite(period, input.agent, input.operation, turn));
    if (isRefusal(written)) return written;
    period.accept(written.events);
    return written.result;
  } else
    for (const feature of platform.features) period.accept(feature.take?.(period.contextOf(feature.name, turn), input));
  return undefined;
}

/** Carries out those inputs of a wave that have no outcome yet, in the order in which they were recorded, before anyone perceives it. */
export async function takeInputs(
  period: Period,
  inputs: Input[],
  outcomes: Map<Input, Outcome>,
): Promise<Map<Input, Outcome>> {
  const counts = new Map<string, number>();
  const { platform } = period;
  for (const input of inputs) {
    // Counted for each guest, so that one guest's ids do not move with what another does.
    const who = 'agent' in input ? input.agent : '';
    const key = `${period.seed} input ${period.start} ${who} ${addTo(counts, who)}`;
    if (!outcomes.has(input))
      outcomes.set(input, outcomeOf((await take(period, input, key)) ?? done(platform), platform));
  }
  return outcomes;
}
