import type { Draft, Rejection } from '../../agents/gates/gate.js';
import { judgeRequest, readVerdict } from '../../agents/gates/judge.js';
import { JUDGE, needsJudge } from '../../agents/gates/list.js';
import { isRefusal, type Refusal, refusal, type Shown, type Written } from '../../agents/kit/tool.js';
import { offlineVerdict } from '../../agents/offline/judge.js';
import { replyOf } from '../../agents/offline/views.js';
import type { ModelAsk, Operation, WriteOptions } from '../../agents/session.js';
import { done } from '../../agents/tools/results.js';
import type { Instant } from '../../runtime/clock.js';
import { idOf } from '../../runtime/ids.js';
import type { Reply } from '../../runtime/model/request.js';
import type { Asker } from './asking.js';
import { FeatureContext } from './context.js';
import type { Period } from './period.js';
import type { Session } from './session.js';

interface Circumstances extends WriteOptions {
  /** From 1. */
  round: number;
  /** Among the admitted operations of its round. */
  index: number;
  at: Instant;
  /** Those that the agent can see. A new post's is added. */
  visibleTitles: string[];
}

/** One write on its way through the gates to the journal. */
export class Write {
  private readonly c: FeatureContext;
  private readonly draft?: Draft;
  private id?: string;
  /** Once refused it stays so, even if the network has changed since: it would otherwise go out unjudged. */
  private refused?: Refusal;
  private rejection?: Rejection;

  constructor(
    private readonly period: Period,
    private readonly session: Session,
    private readonly operation: Operation,
    private readonly place: Circumstances,
  ) {
    const tool = period.platform.tools.get(operation.name);
    const owner = tool?.owner ?? '';
    const draft = tool?.write && tool.draft?.(operation.args, period.contextOf(owner));
    this.draft =
      draft && Object.assign({}, draft, { style: place.style ?? draft.style, source: place.source ?? draft.source });
    const at = Math.max(place.at, draft?.notBefore ?? place.at);
    this.c = new FeatureContext(period, owner, at, session.reader.wording, {
      id: (purpose) => (purpose ? idOf(this.freeId(), purpose) : this.freeId()),
      dashboard: session.dashboard,
    });
  }

  /** The request for the judge, if the cohort has one and nothing cheaper has refused the draft. */
  screen(): (Asker & { hear(reply: Reply): void }) | undefined {
    const { session, draft } = this;
    if (!draft || !needsJudge(session.cohort.gates, draft) || isRefusal(this.check())) return undefined;
    const { briefing } = session.cohort;
    const ask: ModelAsk = {
      type: 'model',
      purpose: 'judge',
      request: judgeRequest(briefing.settings, draft, briefing),
    };
    return {
      name: session.name,
      // A round below zero belongs to no conversation.
      calls: -++session.judged,
      ask,
      offline: () => replyOf(offlineVerdict(draft, this.period.seed), ask.request),
      hear: (reply) => {
        const reason = readVerdict(reply, briefing.settings, briefing);
        if (reason) this.rejection = { gate: JUDGE, reason };
      },
    };
  }

  commit(): Shown | Refusal {
    const { period, session, place, c } = this;
    const written = this.check();
    if (this.rejection) period.record({ type: 'rejected', agent: session.name, at: c.at, ...this.rejection });
    if (isRefusal(written)) return written;
    const { events, result = done(c), votesOn } = written;
    if (this.id) period.engine.thisTick.ids.add(this.id);
    period.accept(events);
    place.visibleTitles.push(...(result.titles ?? []));
    if (votesOn) session.seen?.voted(place.round, votesOn);
    return result;
  }

  /** A session can come to the same key twice: a machine may write again with no call between, or be woken again by a person. */
  private freeId(): string {
    const { seed, tick, engine } = this.period;
    this.id ??= idOf(seed, this.session.name, tick, this.session.calls, this.place.index);
    while (engine.thisTick.ids.has(this.id)) this.id = idOf(this.id);
    return this.id;
  }

  /** What the write comes to as things stand: before its tool, and then before the plain gates. */
  private check(): Written | Refusal {
    const { c, draft, session } = this;
    if (this.refused) return this.refused;
    if (!this.rejection) {
      const written = c.rule(session.name, this.operation);
      if (isRefusal(written)) this.refused = written;
      else if (draft) this.rejection = c.screen(session.name, draft, undefined, this.place);
      if (!this.rejection) return written;
    }
    return { ...refusal(this.rejection.gate, this.rejection.reason), byGate: true };
  }
}
