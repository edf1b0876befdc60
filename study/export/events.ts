import type { KnownEvent } from '../../features/events.js';
import { parseLine, readLines } from '../../runtime/ndjson.js';
import { isCommit } from '../../sim/store/journal.js';
import type { History } from '../analysis/history.js';
import type { Row } from './columns.js';

type Timed = Extract<KnownEvent, { at: number }>;

/** When an event happened, as the tables give it. */
export interface When {
  tick: number;
  time: string;
}

/** Streams some events of the journal again, as far as the history has read and checked it. */
export function* eventsOf<Type extends Timed['type']>(
  { layout, position }: History,
  ...types: Type[]
): Generator<[event: Extract<Timed, { type: Type }>, when: When]> {
  // A quote inside a text is escaped, so a text cannot match, and most lines need no parsing.
  const mark = new RegExp(`"type":"(${types.join('|')})"`);
  let tick = -1;
  for (const line of readLines(layout.journal)) {
    if (line.end > position.end) return;
    if (isCommit(line)) tick++;
    if (!mark.test(line.text)) continue;
    const event = parseLine<Timed>(layout.journal, line);
    if (!types.includes(event.type as Type)) continue;
    yield [
      event as Extract<Timed, { type: Type }>,
      { tick: Math.max(0, tick), time: new Date(event.at).toISOString() },
    ];
  }
}

/** The events of plugins' features, which can be read without the plugins. */
export function* pluginEvents({
  layout,
  position,
  world,
}: Pick<History, 'layout' | 'position' | 'world'>): Generator<Row<'pluginEvents'>> {
  let tick = -1;
  for (const line of Object.keys(world.totals.pluginEvents).length > 0 ? readLines(layout.journal) : []) {
    if (line.end > position.end) return;
    if (isCommit(line)) tick++;
    if (!/^\{"type":"[^"]*\./.test(line.text)) continue;
    // The chain's hash is cut off as text, since the event may have a key of that name too.
    const text = `${line.text.slice(0, line.text.lastIndexOf(',"hash":'))}}`;
    const { type, ...data } = parseLine<{ type: string; agent?: unknown }>(layout.journal, { ...line, text });
    const agent = typeof data.agent === 'string' ? data.agent : null;
    yield {
      type,
      tick: Math.max(0, tick),
      agent,
      data: JSON.stringify(agent === null ? data : { ...data, agent: undefined }),
    };
  }
}
