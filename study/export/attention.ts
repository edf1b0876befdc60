import { PLANTER } from '../../features/content/index.js';
import { fileUnder } from '../../runtime/grouping.js';
import type { History } from '../analysis/history.js';
import { showingsOf } from '../analysis/unchained.js';
import type { Row } from './columns.js';
import { eventsOf } from './events.js';

const keyOf = (item: string, agent: string) => `${item} ${agent}`;

/** What each session was shown. `firstId` is the id of its first exposure. */
function* sessionsOf({ layout, world }: History) {
  let firstId = 1;
  for (let tick = 0; tick < world.totals.ticks; tick++) {
    for (const { agent, exposures, votes } of showingsOf(layout, tick)) {
      yield { agent, tick, exposures, votes, firstId };
      firstId += exposures.length;
    }
  }
}

export function* exposureRows(history: History): Generator<Row<'exposures'>> {
  for (const { agent, tick, exposures, firstId } of sessionsOf(history)) {
    for (const [index, [item, round, surface, rank, shownScore, trueScore]] of exposures.entries())
      yield { id: firstId + index, agent, item, tick, round, surface, rank, shownScore, trueScore };
  }
}

/** Finds the exposure behind each vote. It holds one tick at a time, so votes must come in the order of the journal. */
class Links {
  private readonly sessions: ReturnType<typeof sessionsOf>;
  private next?: ReturnType<Links['sessions']['next']>;
  private tick = -1;
  private readonly waiting = new Map<string, (number | null)[]>();

  constructor(history: History) {
    this.sessions = sessionsOf(history);
  }

  take(tick: number, agent: string, item: string): number | null {
    if (tick > this.tick) this.load(tick);
    return this.waiting.get(keyOf(item, agent))?.shift() ?? null;
  }

  close(): void {
    this.sessions.return();
  }

  private load(tick: number): void {
    this.tick = tick;
    this.waiting.clear();
    for (this.next ??= this.sessions.next(); !this.next.done; this.next = this.sessions.next()) {
      const session = this.next.value;
      if (session.tick > tick) return;
      if (session.tick < tick) continue;
      for (const [item, index] of session.votes)
        fileUnder(this.waiting, keyOf(item, session.agent), index === null ? null : session.firstId + index);
    }
  }
}

/** How many of each agent's votes on an item were replaced by a later one. */
function replacedVotes(history: History): Map<string, number> {
  const counts = new Map<string, number>();
  for (const [{ agent, target }] of eventsOf(history, 'vote'))
    counts.set(keyOf(target, agent), (counts.get(keyOf(target, agent)) ?? -1) + 1);
  return counts;
}

export function* voteRows(history: History): Generator<Row<'votes'>> {
  const links = new Links(history);
  const replaced = replacedVotes(history);
  try {
    for (const [{ agent, target: item, value }, when] of eventsOf(history, 'vote')) {
      if (agent === PLANTER) continue;
      const later = replaced.get(keyOf(item, agent)) ?? 0;
      if (later > 0) replaced.set(keyOf(item, agent), later - 1);
      yield { agent, item, value, ...when, stands: later === 0, exposure: links.take(when.tick, agent, item) };
    }
  } finally {
    links.close();
  }
}
