import { isRefusal } from '../../agents/kit/tool.js';
import type { Ask, SessionEvent, WriteOptions } from '../../agents/session.js';
import { outcomeOf } from '../../agents/tools/results.js';
import type { Instant } from '../../runtime/clock.js';
import { answerRound } from './asking.js';
import type { Period } from './period.js';
import type { Session } from './session.js';
import { CUT_OFF, MOST_ROUNDS } from './world.js';
import { Write } from './write.js';

/** After this many rounds, half of a wave's time has passed. The rest never runs out. */
const HALF_TIME_ROUNDS = 5;

/** A machine has just taken an answer. */
export interface Transition {
  session: Session;
  answer: SessionEvent;
}

/** The sessions of one wave, in lockstep. They are in their seeded order, and nothing here depends on any other. */
export class Wave {
  private round = 0;

  constructor(
    private readonly period: Period,
    public live: Session[],
  ) {}

  /** Everyone who asks perceives the same state of the network. */
  perceive(): Transition[] {
    const c = this.period.contextOf();
    return this.live
      .filter(({ ask }) => ask?.type === 'dashboard')
      .map((session) => {
        const dashboard = c.dashboardOf(session.reader);
        for (const [name, section] of session.seen ? Object.entries(dashboard.sections) : [])
          session.seen?.saw(this.round, name, section);
        return { session, answer: { type: 'perceived', dashboard } };
      });
  }

  /** All model requests together. */
  async think(): Promise<Transition[]> {
    const { engine, tick } = this.period;
    const replies = await answerRound(engine.gateway, tick, this.live);
    return replies.map(([session, reply]) => ({ session, answer: { type: 'replied', reply } }));
  }

  /** All reads, then all judge requests, then all writes, each checked against the network as the one before left it. */
  async act(): Promise<Transition[]> {
    const { engine, tick } = this.period;
    const askers = this.live.flatMap((session) => {
      const { ask } = session;
      return ask?.type === 'network' ? { session, steps: this.stepsOf(session, ask) } : [];
    });
    const hearings = askers.flatMap(({ steps }) =>
      steps.flatMap((step) => (step instanceof Write && step.screen()) || []),
    );
    for (const [hearing, verdict] of await answerRound(engine.gateway, tick, hearings)) hearing.hear(verdict);
    return askers.map(({ session, steps }) => ({
      session,
      answer: {
        type: 'acted',
        outcomes: steps.map((step) => outcomeOf(step instanceof Write ? step.commit() : step, session.reader)),
      },
    }));
  }

  /** Ends the round, and gives the sessions that ended in it. */
  close(): Session[] {
    const { period } = this;
    if (++this.round >= MOST_ROUNDS) for (const session of this.live) session.cutOff = CUT_OFF;
    const ended = this.live.filter((session) => !session.ask);
    for (const session of ended) {
      const { name: agent, memory } = session.agent;
      const { changes = {}, failure, discarded = [] } = session.result;
      const calls = session.calls + session.judged;
      period.record({
        type: 'session',
        agent,
        at: period.start,
        calls,
        unusable: discarded.length || undefined,
        failure,
      });
      if (changes.memory !== undefined && changes.memory !== memory)
        period.record({ type: 'memory', agent, memory: changes.memory });
      if (changes.soul) period.record({ type: 'soul', agent, soul: changes.soul });
      period.accept(changes.events);
      if (changes.feedback)
        period.record({ type: 'feedback', text: changes.feedback.text, ...(changes.feedback.contact && { agent }) });
    }
    this.live = this.live.filter((session) => session.ask);
    return ended;
  }

  /** Each call of a round as a refusal, as what it read, or as a write that is still to be made. */
  private stepsOf(session: Session, { operations, options }: Extract<Ask, { type: 'network' }>) {
    const { period } = this;
    const place = {
      ...options,
      round: this.round + 1,
      at: this.timeOf(session, options),
      visibleTitles: [...session.visibleTitles],
    };
    let admitted = 0;
    return operations.map((call, position) => {
      const operation = session.admit(call, position);
      if (isRefusal(operation)) return operation;
      const index = admitted++;
      if (period.platform.tools.get(operation.name)?.write)
        return new Write(period, session, operation, { ...place, index });
      const shown = period.contextOf().read(session.reader, operation);
      if (!isRefusal(shown)) session.seen?.saw(place.round, operation.name, shown);
      return shown;
    });
  }

  /** Time inside a wave only stamps events. A machine that keeps its own clock says how much has passed. */
  private timeOf({ placement }: Session, options?: WriteOptions): Instant {
    const { start, end } = this.period;
    if (options?.elapsedMs !== undefined) return Math.max(start, Math.min(end - 1, start + options.elapsedMs));
    const progress = this.round + placement.place;
    return start + Math.floor(((end - start) * progress) / (progress + HALF_TIME_ROUNDS));
  }
}
