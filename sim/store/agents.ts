import { writeCharacter } from '../../souls/folder.js';
import { safeName, uniqueNamer } from '../../souls/names.js';
import type { World } from '../engine/world.js';
import type { Layout } from './layout.js';

/** The soul and memory of every agent that has had a session. The folder is valid as the next run's `souls`. */
export function writeAgents(layout: Layout, world: World): void {
  // A fork or a received journal can hold names that would share a folder, on this system or another.
  const unique = uniqueNamer();
  for (const agent of world.agents.values()) {
    if (agent.sessions > 0) writeCharacter(layout.agents, { ...agent, name: unique(safeName(agent.name)) });
  }
}
