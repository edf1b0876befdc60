import { join } from 'node:path';
import { sourcesOf, writeCharacter } from '../../souls/folder.js';
import { safeName, uniqueNamer } from '../../souls/names.js';
import type { Agent, World } from '../engine/world.js';
import type { Layout } from './layout.js';

/** Every agent that has had a session, under the name of its folder. */
function* keptAgents(world: World): Generator<Agent> {
  // A fork or a received journal can hold names that would share a folder, on this system or another.
  const unique = uniqueNamer();
  for (const agent of world.agents.values())
    if (agent.sessions > 0) yield { ...agent, name: unique(safeName(agent.name)) };
}

/** Their souls and memories. The folder is valid as the next run's `souls`. */
export function writeAgents(layout: Layout, world: World): void {
  for (const agent of keptAgents(world)) writeCharacter(layout.agents, agent);
}

/** What `writeAgents` writes. */
export function* agentFiles(layout: Layout, world: World): Generator<{ path: string; text: string }> {
  for (const agent of keptAgents(world))
    for (const { name, text } of sourcesOf(agent))
      yield { path: join(layout.agents, safeName(agent.name), name), text };
}
