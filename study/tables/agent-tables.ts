// The tables of a run's agents: who they are, and each version of their souls and memories.
import { GUESTS } from '../../agents/kit/context.js';
import { defineTable } from '../../agents/kit/tables.js';
import { VERSION_TABLES } from '../../agents/versions.js';
import { standings } from '../../features/content/index.js';
import { revisionsOf } from '../../sim/store/manifest.js';
import { AGENT_COLUMNS, attributeColumns, cellOf } from './attributes.js';
import type { RunReader } from './reader.js';

const agents = defineTable({
  description:
    'A row for each agent that has joined. Each [attribute](souls.md#attributes) adds a column, even if it is hidden. ' +
    'One whose name is taken gets the prefix `attribute_`.',
  columns: AGENT_COLUMNS,
  *rows(c, run: RunReader) {
    const cohorts = revisionsOf(run.manifest).flatMap(({ scenario }) => scenario.cohorts);
    const models = new Map(cohorts.map(({ name, model }) => [name, model]));
    const [standingOf, columns] = [standings(c, run), attributeColumns(c.agents.values())];
    for (const { name, cohort, inactive: retired = false, sessions, soul, attributes } of c.agents.values()) {
      const joinedTick = run.biographies.joinedAt(name);
      if (joinedTick === undefined) continue;
      const { posts, comments, karma, followers, following } = standingOf(name);
      const row = {
        agent: name,
        cohort,
        model: models.get(cohort) ?? null,
        retired,
        sessions,
        posts,
        comments,
        karma,
        followers,
        following,
        soulDrift: cohort === GUESTS ? null : run.biographies.driftOf(name),
        identity: soul.identity,
        joinedTick,
      };
      const cells = columns.map(({ name: column, key, type }) => [column, cellOf(attributes, key, type)]);
      yield cells.length > 0 ? { ...row, ...(Object.fromEntries(cells) as object) } : row;
    }
  },
});

export const AGENT_TABLES = { agents, ...VERSION_TABLES };
