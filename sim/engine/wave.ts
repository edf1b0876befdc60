import { firstRejection } from '../../agents/gates/list.js';
import type { Answer, Ask } from '../../agents/session.js';
import type { Instant } from '../../runtime/clock.js';
import { sha256 } from '../../runtime/hash.js';
import { idOf } from '../../runtime/ids.js';
import type { ModelCall, Reply } from '../../runtime/model/request.js';
import { OPERATIONS, type Operation } from '../../runtime/protocol/operations.js';
import { type Outcome, refusal } from '../../runtime/protocol/views.js';
import { Dashboards } from '../network/dashboards.js';
import { read } from '../network/reads.js';
import { outcomeOf, rule } from '../network/writes.js';
import type { Session } from './session.js';
import { resubscribing } from './subscriptions.js';
import type { World, WorldEvent } from './world.js';

/** After this many rounds, half of a wave's time has passed. The rest never runs out. */
const HALF_TIME_ROUNDS = 5;

export interface WaveSetting {
  world: World;
  seed: string;
  tick: number;
  start: Instant;
  end: Instant;
  openMessages: boolean;
  answer(calls: ModelCall[]): Promise<Reply[]>;
  /** Journals an event and applies it. */
  record(event: WorldEvent): void;
}

/** A machine has just taken an answer. */
export interface Transition {
  session: Session;
  answer: Answer;
}

function asking<Type extends Ask['type']>(sessions: Session[], type: Type) {
  return sessions.flatMap((session) => {
    const { ask } = session;
    return ask?.type === type ? { session, ask: ask as Extract<Ask, { type: Type }> } : [];
  });
}

/** The sessions of one wave, in lockstep. They are in their seeded order, and nothing here depends on any other. */
export class Wave {
  private round = 0;

  constructor(
    private readonly setting: WaveSetting,
    public live: Session[],
  ) {}

  /** Everyone perceives the same state of the network. */
  perceive(): Transition[] {
    const dashboards = new Dashboards(this.setting.world.network, this.setting.start);
    return asking(this.live, 'dashboard').map(({ session }) => ({
      session,
      answer: { type: 'perceived', ...dashboards.of(session.lens, session.slot.random.next()) },
    }));
  }

  /** All model requests together. */
  async think(): Promise<Transition[]> {
    const { tick } = this.setting;
    const askers = asking(this.live, 'model');
    const replies = await this.setting.answer(
      askers.map(({ session, ask: { purpose, request } }) => ({
        cause: { agent: session.agent.name, tick, round: session.calls, purpose },
        request,
      })),
    );
    return askers.map(({ session }, index) => ({
      session,
      answer: { type: 'replied', reply: replies[index] as Reply },
    }));
  }

  /** All reads, then all writes, each write checked against the network as the one before left it. */
  act(): Transition[] {
    const { network } = this.setting.world;
    const askers = asking(this.live, 'network').map(({ session, ask }) => {
      const reads = ask.operations.map((each) =>
        OPERATIONS[each.name].writes ? undefined : read(network, each, session.lens, this.setting.start),
      );
      return { session, ask, reads };
    });
    return askers.map(({ session, ask, reads }) => {
      const titles = [...ask.visibleTitles];
      const outcomes = ask.operations.map((each, index) => reads[index] ?? this.write(session, each, index, titles));
      return { session, answer: { type: 'acted', outcomes } };
    });
  }

  /** Ends the round, and gives the sessions that ended in it. */
  close(): Session[] {
    const { world, record, start } = this.setting;
    const ended = this.live.filter((session) => !session.ask);
    for (const {
      agent: { name: agent, memory },
      calls,
      result,
    } of ended) {
      const { changes, failure, discarded } = result;
      record({ type: 'session', agent, at: start, calls, unusable: discarded.length || undefined, failure });
      if (changes.memory !== undefined && changes.memory !== memory)
        record({ type: 'memory', agent, memory: changes.memory });
      if (changes.soul) {
        for (const event of resubscribing(world, agent, changes.soul, start)) record(event);
        record({ type: 'soul', agent, soul: changes.soul });
      }
      if (changes.feedback)
        record({ type: 'feedback', text: changes.feedback.text, ...(changes.feedback.contact && { agent }) });
    }
    this.live = this.live.filter((session) => session.ask);
    this.round++;
    return ended;
  }

  private write(
    { agent: { name: agent }, slot, cohort, calls }: Session,
    operation: Operation,
    index: number,
    titles: string[],
  ): Outcome {
    const { world, seed, tick, start, end, openMessages, record } = this.setting;
    const progress = this.round + slot.place;
    const at = start + Math.floor(((end - start) * progress) / (progress + HALF_TIME_ROUNDS));
    const event = rule(world.network, operation, {
      agent,
      at,
      openMessages,
      id: () => idOf(seed, agent, tick, calls, index),
    });
    if ('code' in event) return event;
    if (event.type !== 'post' && event.type !== 'comment') {
      const outcome = outcomeOf(world.network, event);
      record(event);
      return outcome;
    }
    const { published } = world.network.footprint(agent);
    const rejection = firstRejection(cohort.gates, event, {
      visibleTitles: titles,
      hasPublished: (body) => published.has(sha256(body)),
    });
    if (rejection) {
      record({ type: 'rejected', agent, at, ...rejection });
      return refusal(rejection.gate, rejection.reason);
    }
    record(event);
    if (event.type === 'post') titles.push(event.title);
    return { kind: 'created', id: event.id };
  }
}
