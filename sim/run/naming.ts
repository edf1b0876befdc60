import { forum } from '../../features/forum/index.js';
import { InputError } from '../../runtime/errors.js';
import { didYouMean } from '../../runtime/text.js';
import type { World } from '../engine/world.js';

/** The agent that a person means by a name, in any letter case. */
export function agentCalled<Agent>(world: { agents: Map<string, Agent> }, name: string, place: string): Agent {
  const names = [...world.agents.keys()];
  const agent = world.agents.get(names.find((each) => each.toLowerCase() === name.toLowerCase()) ?? name);
  if (agent) return agent;
  const remedy = didYouMean(name, names.slice(0, 10_000)) || ` Some of its agents: ${names.slice(0, 8).join(', ')}.`;
  throw new InputError(`${place}: there is no agent "${name}".${remedy}`);
}

/** The id of the one post or comment whose id starts like this. */
export function idStarting(world: World, start: string, place: string): string {
  const ids = [...world.get(forum).items.keys()].filter((id) => id.startsWith(start.toLowerCase()));
  if (ids.length === 1 && ids[0]) return ids[0];
  const fault = ids.length === 0 ? 'no post or comment has' : 'several posts or comments have';
  const remedy = ids.length === 0 ? 'Check it against a list of the posts.' : 'Give the whole id.';
  throw new InputError(`${place}: ${fault} an id that starts with "${start}". ${remedy}`);
}
