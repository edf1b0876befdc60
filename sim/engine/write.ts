import type { Draft } from '../../agents/gates/gate.js';
import { judgeRequest, readVerdict } from '../../agents/gates/judge.js';
import { firstRejection, needsJudge } from '../../agents/gates/list.js';
import type { Terms } from '../../agents/session.js';
import { DAY, type Instant } from '../../runtime/clock.js';
import { idOf } from '../../runtime/ids.js';
import type { ModelCall, Reply } from '../../runtime/model/request.js';
import type { Operation } from '../../runtime/protocol/operations.js';
import { type Outcome, type Refusal, refusal } from '../../runtime/protocol/views.js';
import { outcomeOf, rule } from '../network/writes.js';
import { submitDraft } from './drafts.js';
import { gateContext } from './gate-context.js';
import type { Session } from './session.js';
import { RESERVE_DAYS } from './studio.js';
import type { WaveContext } from './wave-context.js';

interface Circumstances {
  terms: Terms;
  /** From 1. */
  round: number;
  /** Among the operations of its round. */
  index: number;
  at: Instant;
  /** Those that the agent can see. A new post's is added. */
  titles: string[];
}

function draftOf({ name, args }: Operation, { style, source }: Terms): Draft | undefined {
  if (name === 'create_post')
    return {
      kind: !args.kind || args.kind === 'text' ? 'post' : args.kind,
      title: args.title,
      body: args.body,
      source,
    };
  if (name === 'create_comment') return { kind: 'comment', body: args.body, style, source };
  return undefined;
}

/** One write on its way through the gates to the network. */
export class Write {
  private readonly draft?: Draft;
  /** Once refused it stays so, even if the network has changed since: it would otherwise go out unjudged. */
  private refused?: Refusal;
  private rejection?: { gate: string; reason: string };

  constructor(
    private readonly setting: WaveContext,
    private readonly session: Session,
    private readonly operation: Operation,
    private readonly place: Circumstances,
  ) {
    const target =
      operation.name === 'create_comment' ? setting.world.network.items.get(operation.args.reply_to) : undefined;
    // Machines keep their own clocks, but no answer is older than what it answers.
    place.at = Math.max(place.at, target?.at ?? place.at);
    const { terms } = place;
    this.draft = draftOf(operation, { style: terms.style, source: terms.source ?? target?.body });
  }

  /** The request for the judge, if the cohort has one and nothing cheaper has refused the draft. */
  screen(): { call: ModelCall; take(reply: Reply): void } | undefined {
    const { session, draft } = this;
    if (!draft || !needsJudge(session.cohort.gates, draft) || this.check()) return undefined;
    // A round below zero belongs to no conversation.
    const cause = { agent: session.agent.name, tick: this.setting.tick, round: -++session.judged, purpose: 'judge' };
    const { settings } = session.cohort.briefing;
    const take = (reply: Reply) => {
      const reason = readVerdict(reply, settings);
      if (reason) this.rejection = { gate: 'judge', reason };
    };
    return { call: { cause, request: judgeRequest(settings, draft) }, take };
  }

  commit(): Outcome {
    const { setting, session, operation } = this;
    const { terms } = this.place;
    const { world, record } = setting;
    const { agent, at } = this.stamp;
    this.check();
    if (this.refused) return this.refused;
    if (this.rejection) {
      record({ type: 'rejected', agent, at, ...this.rejection });
      return refusal(this.rejection.gate, this.rejection.reason);
    }
    if (terms.topic !== undefined && operation.name === 'create_post') {
      const { community, body } = operation.args;
      return submitDraft(
        setting,
        { id: this.stamp.id(), agent, at, topic: terms.topic, community, body },
        session.cohort,
      );
    }
    const event = rule(world.network, operation, this.stamp);
    if ('code' in event) return event;
    const outcome = outcomeOf(world.network, event);
    record(event);
    if (event.type === 'post') this.place.titles.push(event.title);
    if (event.type === 'vote') session.seen?.voted(this.place.round, event.target);
    if (terms.article) {
      const { name: cohort, regular } = session.cohort;
      record({
        type: 'reserved',
        cohort,
        article: terms.article,
        agent,
        until: at + (regular?.reserveDays ?? RESERVE_DAYS) * DAY,
      });
    }
    return outcome;
  }

  private get stamp() {
    const { world, seed, tick, openMessages } = this.setting;
    const agent = this.session.agent.name;
    const id = () => {
      let free = idOf(seed, agent, tick, this.session.calls, this.place.index);
      // A commission can give an account a second session in one tick, which counts its calls from 0 again.
      while (world.network.items.has(free) || world.studio.drafts.has(free)) free = idOf(free);
      return free;
    };
    return { agent, at: this.place.at, openMessages, id };
  }

  /** Whether the network or a plain gate refuses the draft as things stand. A publisher's meets the network later. */
  private check(): boolean {
    const { draft } = this;
    const { terms } = this.place;
    if (!draft || this.refused || this.rejection) return Boolean(draft);
    const { world } = this.setting;
    const { agent, cohort } = this.session;
    const ruling = terms.topic === undefined ? rule(world.network, this.operation, this.stamp) : undefined;
    if (ruling && 'code' in ruling) this.refused = ruling;
    else if (terms.article && world.studio.isReserved(cohort.name, terms.article, this.place.at)) {
      this.refused = refusal('article_taken', 'Another regular has just posted about this article.');
    } else {
      const gates = terms.mayRepeat ? cohort.gates.filter((gate) => !gate.endsWith('-duplicate')) : cohort.gates;
      this.rejection = firstRejection(gates, draft, gateContext(world, agent.name, cohort, this.place.titles));
    }
    return Boolean(this.refused ?? this.rejection);
  }
}
