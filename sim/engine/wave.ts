import type { Answer, Ask, Terms } from '../../agents/session.js';
import type { Instant } from '../../runtime/clock.js';
import type { Reply } from '../../runtime/model/request.js';
import { OPERATIONS } from '../../runtime/protocol/operations.js';
import { Dashboards } from '../network/dashboards.js';
import { read } from '../network/reads.js';
import type { Session } from './session.js';
import { resubscribing } from './subscriptions.js';
import type { WaveContext } from './wave-context.js';
import { Write } from './write.js';

/** After this many rounds, half of a wave's time has passed. The rest never runs out. */
const HALF_TIME_ROUNDS = 5;

/** A machine has just taken an answer. */
export interface Transition {
  session: Session;
  answer: Answer;
}

function asking<Type extends Ask['type']>(sessions: Session[], type: Type) {
  return sessions
    .map((session) => ({ session, ask: session.ask }))
    .filter((each): each is { session: Session; ask: Extract<Ask, { type: Type }> } => each.ask?.type === type);
}

/** The sessions of one wave, in lockstep. They are in their seeded order, and nothing here depends on any other. */
export class Wave {
  private round = 0;

  constructor(
    private readonly setting: WaveContext,
    public live: Session[],
  ) {}

  /** Everyone perceives the same state of the network. */
  perceive(): Transition[] {
    const dashboards = new Dashboards(this.setting.world.network, this.setting.start);
    return asking(this.live, 'dashboard').map(({ session }) => {
      const answer = { type: 'perceived' as const, ...dashboards.of(session.lens, session.slot.random.next()) };
      session.seen?.saw(0, answer);
      return { session, answer };
    });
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

  /** All reads, then all judge requests, then all writes, each checked against the network as the one before left it. */
  async act(): Promise<Transition[]> {
    const { world, start, answer } = this.setting;
    const askers = asking(this.live, 'network').map(({ session, ask }) => {
      const titles = [...ask.visibleTitles];
      const steps = ask.operations.map((operation, index) =>
        OPERATIONS[operation.name].writes
          ? new Write(this.setting, session, operation, {
              terms: ask.terms ?? {},
              index,
              round: this.round + 1,
              titles,
              at: this.timeOf(session, ask.terms),
            })
          : read(world.network, operation, session.lens, start),
      );
      for (const step of steps) if (!(step instanceof Write)) session.seen?.saw(this.round + 1, step);
      return { session, steps };
    });
    const hearings = askers.flatMap(({ steps }) =>
      steps.flatMap((step) => (step instanceof Write && step.screen()) || []),
    );
    const verdicts = hearings.length > 0 ? await answer(hearings.map(({ call }) => call)) : [];
    for (const [index, { take }] of hearings.entries()) take(verdicts[index] as Reply);
    return askers.map(({ session, steps }) => ({
      session,
      answer: { type: 'acted', outcomes: steps.map((step) => (step instanceof Write ? step.commit() : step)) },
    }));
  }

  /** Ends the round, and gives the sessions that ended in it. */
  close(): Session[] {
    const { world, record, start } = this.setting;
    const ended = this.live.filter((session) => !session.ask);
    for (const session of ended) {
      const { name: agent, memory } = session.agent;
      const { result } = session;
      const calls = session.calls + session.judged;
      const { changes, failure, discarded } = result;
      record({ type: 'session', agent, at: start, calls, unusable: discarded.length || undefined, failure });
      if (changes.memory !== undefined && changes.memory !== memory)
        record({ type: 'memory', agent, memory: changes.memory });
      if (changes.soul) {
        for (const event of resubscribing(world, agent, changes.soul, start)) record(event);
        record({ type: 'soul', agent, soul: changes.soul });
      }
      if (changes.credits) record({ type: 'credits', agent, spent: changes.credits });
      for (const setback of changes.setbacks ?? []) record({ ...setback, agent, at: start });
      if (changes.feedback)
        record({ type: 'feedback', text: changes.feedback.text, ...(changes.feedback.contact && { agent }) });
    }
    this.live = this.live.filter((session) => session.ask);
    this.round++;
    return ended;
  }

  /** Time inside a wave only stamps events. A machine that keeps its own clock says how much has passed. */
  private timeOf({ slot }: Session, terms?: Terms): Instant {
    const { start, end } = this.setting;
    if (terms?.elapsedMs !== undefined) return Math.max(start, Math.min(end - 1, start + terms.elapsedMs));
    const progress = this.round + slot.place;
    return start + Math.floor(((end - start) * progress) / (progress + HALF_TIME_ROUNDS));
  }
}
