import { begin, perceive } from '../../agents/conversation.js';
import { interview, QUESTION_LIMIT, type Question, type Response } from '../../agents/interview.js';
import { InputError } from '../../runtime/errors.js';
import type { Gateway } from '../../runtime/model/gateway.js';
import type { ModelRequest, Reply } from '../../runtime/model/request.js';
import { drawOf } from '../../runtime/random.js';
import { grouped } from '../../runtime/text.js';
import { Dashboards } from '../network/dashboards.js';
import type { Lens } from '../network/lens.js';
import type { Scenario } from '../scenarios/scenario.js';
import { isDue, type Probe } from '../scenarios/study-fields.js';
import type { LiveCohort } from './cohorts.js';
import type { Moment } from './inputs.js';
import { timeOf } from './waking.js';
import type { Agent, World } from './world.js';

/** The part of the engine that a question needs. None of it can journal an event. */
interface Observer {
  scenario: Scenario;
  cohorts: Map<string, LiveCohort>;
  gateway: Gateway;
  lensOf(agent: Agent): Lens;
}

export interface ProbeAnswer extends Response {
  probe: string;
  /** It was asked before this tick. */
  tick: number;
  agent: string;
  cohort: string;
  calls: number;
}

/** The request with which an agent would start if it woke at `moment`. Nothing is drawn or changed. */
export function openingOf(
  engine: Observer,
  world: World,
  agent: Agent,
  { tick, wave }: Moment,
  dashboards = new Dashboards(world.network, timeOf(engine.scenario, tick, wave)),
): ModelRequest {
  const briefing = engine.cohorts.get(agent.cohort)?.briefing;
  if (!briefing) throw new InputError(`The cohort of ${agent.name} has left the run. Choose an earlier tick.`);
  const { dashboard, ownPosts } = dashboards.of(engine.lensOf(agent), 0);
  return perceive(begin({ ...agent, briefing, closing: [] }), dashboard, ownPosts).history;
}

/** Interviews in lockstep, so that each round of them can be a batch. `tick` is the one under which the tape files them. */
async function inquire(
  { gateway }: Observer,
  tick: number,
  asked: { agent: Agent; opening: ModelRequest; question: Question; purpose: string }[],
) {
  const talks = asked.map(({ agent, opening, question, purpose }) => {
    const talk = interview(opening, question);
    return { agent: agent.name, purpose, talk, step: talk.next(), calls: 0 };
  });
  for (let open = talks; open.length > 0; open = open.filter(({ step }) => !step.done)) {
    // Rounds below zero belong to no session, so a reply given in the model's place is never taken for an answer.
    const replies = await gateway.answer(
      open.map((each) => ({
        cause: { agent: each.agent, tick, round: -++each.calls, purpose: each.purpose },
        request: each.step.value as ModelRequest,
      })),
    );
    for (const [index, each] of open.entries()) each.step = each.talk.next(replies[index] as Reply);
  }
  return talks.map(({ step, calls }) => ({ ...(step.value as Response), calls }));
}

/** An agent's answer to a question. No state, draw or later prompt changes. */
export async function askAgent(
  engine: Observer,
  world: World,
  agent: Agent,
  moment: Moment,
  question: string,
): Promise<string | undefined> {
  if (!question.trim() || question.length > QUESTION_LIMIT) {
    throw new InputError(`A question needs from 1 to ${grouped(QUESTION_LIMIT)} characters.`);
  }
  const opening = openingOf(engine, world, agent, moment);
  const [response] = await inquire(engine, moment.tick, [{ agent, opening, question: { question }, purpose: 'ask' }]);
  return response?.answer ?? undefined;
}

/** The draw is the agent's own and does not change with the tick, so a sample is a panel, and the same in every arm. */
function sampleOf({ scenario, cohorts }: Observer, world: World, { name, cohort, sample }: Probe): Agent[] {
  const eligible = [...world.agents.values()].filter(
    (agent) => !agent.retired && cohorts.has(agent.cohort) && agent.cohort === (cohort ?? agent.cohort),
  );
  if (sample === undefined) return eligible;
  const drawn = eligible.map((agent) => ({ agent, draw: drawOf(String(scenario.seed), 'probe', name, agent.name) }));
  return drawn
    .sort((a, b) => a.draw - b.draw)
    .slice(0, sample)
    .map(({ agent }) => agent);
}

/** Puts the probes that are due before `tick`. */
export async function probe(engine: Observer, world: World, tick: number): Promise<ProbeAnswer[]> {
  const due = engine.scenario.probes?.filter((each) => isDue(each, tick)) ?? [];
  if (due.length === 0) return [];
  const dashboards = new Dashboards(world.network, timeOf(engine.scenario, tick));
  const asked = due.flatMap((question) =>
    sampleOf(engine, world, question).map((agent) => {
      const opening = openingOf(engine, world, agent, { tick, wave: 0 }, dashboards);
      return { agent, opening, question, purpose: `probe-${question.name}` };
    }),
  );
  const responses = await inquire(engine, tick - 1, asked);
  return asked.map(({ agent, question }, index) => ({
    probe: question.name,
    tick,
    agent: agent.name,
    cohort: agent.cohort,
    ...(responses[index] as Response & { calls: number }),
  }));
}
