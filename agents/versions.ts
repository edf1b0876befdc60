// The tables with a row for each version of an agent's memory, and of its soul.
import { addTo } from '../runtime/grouping.js';
import { writeSoul } from '../souls/write.js';
import { GUESTS } from './kit/context.js';
import type { CoreEvent } from './kit/events.js';
import { defineTable, WHEN } from './kit/tables.js';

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

export const VERSION_TABLES = { memories, souls };
