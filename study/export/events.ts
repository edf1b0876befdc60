import { parseLine, readLines } from '../../runtime/ndjson.js';
import type { WorldEvent } from '../../sim/engine/world.js';
import { isCommit } from '../../sim/store/journal.js';
import type { History } from '../analysis/history.js';

type Timed = Extract<WorldEvent, { at: number }>;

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
