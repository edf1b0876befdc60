import { begin, perceive } from '../../agents/conversation.js';
import { interview, QUESTION_LIMIT, type Question, type Response } from '../../agents/interview.js';
import { offlineReply } from '../../agents/offline/model.js';
import type { ModelAsk } from '../../agents/session.js';
import { InputError } from '../../runtime/errors.js';
import type { Reply } from '../../runtime/model/request.js';
import { drawOf } from '../../runtime/random.js';
import { grouped } from '../../runtime/text.js';
import { isDue, type Probe } from '../scenarios/study-fields.js';
import { type Asker, answerAll } from './asking.js';
import type { Period } from './period.js';
import { viewsOf } from './session.js';
import type { Agent } from './world.js';

export interface ProbeAnswer extends Response {
  probe: string;
  /** It was asked before this tick. */
  tick: number;
  agent: string;
  cohort: string;
  calls: number;
}

/** What an agent would perceive if it woke at the start of a period, and its first request. Nothing is drawn or changed. */
export function ifWoken(period: Period, agent: Agent) {
  const cohort = period.engine.cohorts.get(agent.cohort);
  if (!cohort) throw new InputError(`The cohort of ${agent.name} has left the run. Choose an earlier tick.`);
  const c = period.contextOf();
  const dashboard = c.dashboardOf(c.reader(agent.name));
  return {
    cohort,
    dashboard,
    request: perceive(begin({ ...agent, briefing: cohort.briefing, closing: [] }), dashboard).history,
  };
}

/** One question to one agent. */
class Interview implements Asker {
  readonly name: string;
  /** Rounds below zero belong to no session, so a reply given in the model's place is never taken for an answer. */
  calls = -1;
  private readonly woken;
  private readonly talk;
  private step;

  constructor(
    private readonly period: Period,
    readonly agent: Agent,
    private readonly question: Question,
    private readonly purpose: string,
  ) {
    this.name = agent.name;
    this.woken = ifWoken(period, agent);
    this.talk = interview(this.woken.request, question, this.woken.cohort.briefing);
    this.step = this.talk.next();
  }

  get ask(): ModelAsk | undefined {
    return this.step.done
      ? undefined
      : { type: 'model', purpose: this.purpose, request: this.step.value, task: this.question };
  }

  get response(): Response & { calls: number } {
    return { ...(this.step.value as Response), calls: -1 - this.calls };
  }

  hear(reply: Reply): void {
    this.calls--;
    this.step = this.talk.next(reply);
  }

  offline(ask: ModelAsk): Reply {
    const { cohort, dashboard } = this.woken;
    return offlineReply(ask, viewsOf(this.agent, cohort, dashboard), {
      seed: this.period.seed,
      kind: cohort.definition,
      features: [],
    });
  }
}

/** An agent's answer to a question. No state, draw or later prompt changes. */
export async function askAgent(period: Period, agent: Agent, question: string): Promise<string | undefined> {
  if (!question.trim() || question.length > QUESTION_LIMIT) {
    throw new InputError(`A question needs from 1 to ${grouped(QUESTION_LIMIT)} characters.`);
  }
  const talk = new Interview(period, agent, { question }, 'ask');
  await answerAll(period.engine.gateway, period.tick, [talk]);
  return talk.response.answer ?? undefined;
}

/** The draw is the agent's own and does not change with the tick, so a sample is a panel, and the same in every arm. */
function sampleOf({ world, engine, seed }: Period, { name, cohort, sample }: Probe): Agent[] {
  const eligible = [...world.agents.values()].filter(
    (agent) => !agent.inactive && engine.cohorts.has(agent.cohort) && agent.cohort === (cohort ?? agent.cohort),
  );
  if (sample === undefined) return eligible;
  const drawn = eligible.map((agent) => ({ agent, draw: drawOf(seed, 'probe', name, agent.name) }));
  return drawn
    .sort((a, b) => a.draw - b.draw)
    .slice(0, sample)
    .map(({ agent }) => agent);
}

/** Puts the probes that are due before the period's tick. The tape files them under the tick before. */
export async function probe(period: Period): Promise<ProbeAnswer[]> {
  const { tick, platform, engine } = period;
  const asked = (platform.scenario.probes ?? [])
    .filter((each) => isDue(each, tick))
    .flatMap((each) =>
      sampleOf(period, each).map((agent) => ({
        probe: each.name,
        talk: new Interview(period, agent, each, `probe-${each.name}`),
      })),
    );
  await answerAll(
    engine.gateway,
    tick - 1,
    asked.map(({ talk }) => talk),
  );
  return asked.map(({ probe: name, talk }) => ({
    probe: name,
    tick,
    agent: talk.name,
    cohort: talk.agent.cohort,
    ...talk.response,
  }));
}
