import { addTo } from '../../runtime/grouping.js';
import { idOf } from '../../runtime/ids.js';
import { perObject } from '../../runtime/memo.js';
import { type Outcome, refusal } from '../../runtime/protocol/views.js';
import { parseSoul } from '../../souls/markdown.js';
import type { Network } from '../network/network.js';
import { outcomeOf, rule } from '../network/writes.js';
import type { Input } from './inputs.js';
import { resubscribing } from './subscriptions.js';
import type { WaveContext } from './wave-context.js';

/** No cohort of a scenario can be called this, so a guest is never woken. */
export const GUESTS = '';

/** Caught up at each registration, so that none scans all agents. Members never leave, and an iterator sees later ones. */
const rollOf = perObject((network: Network): { names: Set<string>; rest: Iterator<string>; seen: number } => ({
  names: new Set(),
  rest: network.members.keys(),
  seen: 0,
}));

/** In any letter case. */
function isTaken(network: Network, name: string): boolean {
  const roll = rollOf(network);
  for (; roll.seen < network.members.size; roll.seen++) roll.names.add(roll.rest.next().value.toLowerCase());
  return roll.names.has(name.toLowerCase());
}

/** `key` tells this input's ids from those of all others. */
function take({ world, start: at, openMessages, record }: WaveContext, input: Input, key: string): Outcome {
  const id = (purpose = '') => idOf(key, purpose);
  if (input.type === 'emergency') {
    record({ type: 'emergency', id: id(), at, text: input.text });
    record({ type: 'notice', id: id('notice'), at, from: 'the Steward', body: `Emergency measure: ${input.text}` });
  } else if (input.type === 'register') {
    const { agent } = input;
    if (isTaken(world.network, agent))
      return refusal('name_taken', `An agent is already called ${agent}. Choose another name.`);
    record({ type: 'joined', agent, cohort: GUESTS, communities: [], soul: parseSoul(`# ${agent}`).soul, memory: '' });
  } else if (input.type === 'edit' && world.agents.has(input.agent)) {
    const { agent, soul, memory } = input;
    if (soul) for (const event of resubscribing(world, agent, soul, at)) record(event);
    record({ type: 'edited', agent, cohort: world.agent(agent).cohort, soul, memory });
  } else if (input.type === 'guest') {
    // In a fork, the name may have gone to another.
    if (world.agents.get(input.agent)?.cohort !== GUESTS) return refusal('unknown_agent', 'Register first.');
    const event = rule(world.network, input.operation, { agent: input.agent, at, id, openMessages });
    if ('code' in event) return event;
    const outcome = outcomeOf(world.network, event);
    record(event);
    return outcome;
  }
  return { kind: 'done' };
}

/** Carries out the inputs of a wave, in the order in which they were recorded, before anyone perceives it. */
export function takeInputs(setting: WaveContext, inputs: Input[]): Map<Input, Outcome> {
  const counts = new Map<string, number>();
  return new Map(
    inputs.map((input) => {
      // Counted for each guest, so that one guest's ids do not move with what another does.
      const who = 'agent' in input ? input.agent : '';
      const count = addTo(counts, who);
      return [input, take(setting, input, `${setting.seed} input ${setting.start} ${who} ${count}`)];
    }),
  );
}
