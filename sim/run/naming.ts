import { content } from '../../features/content/index.js';
import { InputError } from '../../runtime/errors.js';
import { type Person, Roster } from '../../souls/roster.js';
import type { World } from '../engine/world.js';

/** The agent that a person means by a name or an id. */
export function agentCalled<Agent extends Person>(
  { agents }: { agents: Map<string, Agent> },
  name: string,
  place: string,
): Agent {
  return agents.get(name) ?? (agents.get(new Roster(agents.values()).get(name, place)) as Agent);
}

/** The id of the one post or comment whose id starts like this. */
export function idStarting(world: World, start: string, place: string): string {
  const ids = [...world.get(content).items.keys()].filter((id) => id.startsWith(start.toLowerCase()));
  if (ids.length === 1 && ids[0]) return ids[0];
  const fault = ids.length === 0 ? 'no post or comment has' : 'several posts or comments have';
  const remedy = ids.length === 0 ? 'Check it against a list of the posts.' : 'Give the whole id.';
  throw new InputError(`${place}: ${fault} an id that starts with "${start}". ${remedy}`);
}
