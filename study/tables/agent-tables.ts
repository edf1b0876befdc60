// The tables of a run's agents: who they are, and each version of their souls and memories.
import { GUESTS } from '../../agents/kit/context.js';
import type { CoreEvent } from '../../agents/kit/events.js';
import { defineTable, WHEN } from '../../agents/kit/tables.js';
import { standings } from '../../features/content/index.js';
import { addTo } from '../../runtime/grouping.js';
import { revisionsOf } from '../../sim/store/manifest.js';
import { writeSoul } from '../../souls/write.js';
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

type Change = Extract<CoreEvent, { type: 'joined' | 'edited' | 'memory' | 'soul' }>;

const ORIGINS = { joined: 'seeded', edited: 'edited', memory: 'agent', soul: 'agent' };

/** A table with a row for each version of a text that every agent has. `textOf` gives nothing if an event leaves it alone. */
function versionsOf(type: 'memory' | 'soul', description: string, textOf: (event: Change) => string | undefined) {
  return defineTable({
    description,
    columns: {
      id: ['text', `Unique, as \`${type}/AGENT/VERSION\``],
      agent: ['text', 'Whose it is'],
      version: ['integer', '0 for the one that it joined with, and one more for each change'],
      tick: WHEN.tick,
      origin: ['text', '`seeded` for version 0; `agent` for its own change; `edited` for that of a fork or a person'],
      text: ['text', 'The whole text'],
    },
    texts: { id: 'id', author: 'agent', tick: 'tick', text: 'text', origin: 'origin' },
    *rows(_, past) {
      const versions = new Map<string, number>();
      for (const [event, { tick }] of past.events<Change>('joined', 'edited', type)) {
        const [{ agent }, joined] = [event, past.joined(event.agent)];
        const text = joined && textOf(event);
        if (!joined || text === undefined) continue;
        const version = event.type === 'joined' ? 0 : addTo(versions, agent);
        const id = `${type}/${agent}/${version}`;
        yield { id, agent, version, tick: Math.max(tick, joined.tick), origin: ORIGINS[event.type], text };
      }
    },
  });
}

const memories = versionsOf(
  'memory',
  "A row for each version of an agent's memory. An agent that joined with none has no version 0.",
  (event) => (event.type === 'soul' || (event.type === 'joined' && !event.memory) ? undefined : event.memory),
);

const souls = versionsOf(
  'soul',
  "A row for each version of an agent's soul, as Markdown. A guest has none.",
  (event) =>
    event.type === 'memory' || ('cohort' in event && event.cohort === GUESTS)
      ? undefined
      : event.soul && writeSoul(event.soul),
);

const agentChanges = defineTable({
  description: 'A row for each change that was made to an agent after it joined, other than to its soul or memory.',
  columns: {
    agent: ['text', 'Its name'],
    tick: WHEN.tick,
    change: ['text', '`retired`; `returned`; `moved` to another cohort; or `edited`, for its attributes or account'],
    cohort: ['text?', 'Its cohort from then on'],
  },
  omitEmpty: true,
  *rows(_, past) {
    const events = () => past.events<Extract<CoreEvent, { type: 'edited' | 'retired' }>>('edited', 'retired');
    // A cohort that is added later is retired until then, and the edit that wakes it is its joining.
    const woken = new Set<string>();
    for (const [{ type, agent }, { tick }] of events())
      if (type === 'edited' && tick === past.joined(agent)?.tick) woken.add(agent);
    const away = new Set<string>();
    for (const [event, { tick }] of events()) {
      const [{ agent }, joined] = [event, past.joined(event.agent)];
      if (!joined || tick < joined.tick) continue;
      const cohort = past.cohortAt(agent, tick) ?? null;
      const row = (change: string) => ({ agent, tick, change, cohort });
      if (event.type === 'retired') {
        if (away.has(agent) || (tick === joined.tick && woken.has(agent))) continue;
        away.add(agent);
        yield row('retired');
        continue;
      }
      if (away.delete(agent)) yield row('returned');
      if (cohort !== past.cohortAt(agent, tick - 1)) yield row('moved');
      if (event.particulars) yield row('edited');
    }
  },
});

export const AGENT_TABLES = { agents, agentChanges, memories, souls };
