import { interview, QUESTION_LIMIT } from '../../agents/interview.js';
import { assemblePrompt } from '../../agents/prompt/assemble.js';
import { InputError } from '../../runtime/errors.js';
import type { ModelRequest, Reply } from '../../runtime/model/request.js';
import { grouped } from '../../runtime/text.js';
import { Dashboards } from '../network/dashboards.js';
import type { Engine } from './engine.js';
import { timeOf } from './waking.js';
import type { Agent, World } from './world.js';

export interface Moment {
  tick: number;
  wave: number;
}

/** The request with which an agent would start if it woke at `moment`. Nothing is drawn or changed. */
export function openingOf(engine: Engine, world: World, agent: Agent, { tick, wave }: Moment): ModelRequest {
  const briefing = engine.cohorts.get(agent.cohort)?.briefing;
  if (!briefing) throw new InputError(`The cohort of ${agent.name} has left the run. Choose an earlier tick.`);
  const seen = new Dashboards(world.network, timeOf(engine.scenario, tick, wave)).of(engine.lensOf(agent), 0);
  return assemblePrompt({ ...agent, ...seen, briefing });
}

/** An agent's answer to a question. No state, draw or later prompt changes. */
export function askAgent(
  engine: Engine,
  world: World,
  agent: Agent,
  moment: Moment,
  question: string,
): Promise<string | undefined> {
  if (!question.trim() || question.length > QUESTION_LIMIT) {
    throw new InputError(`A question needs from 1 to ${grouped(QUESTION_LIMIT)} characters.`);
  }
  return interview(openingOf(engine, world, agent, moment), question, async (request, round) => {
    // Rounds below zero belong to no session, so a reply given in the model's place is never taken for an answer.
    const cause = { agent: agent.name, tick: moment.tick, round: -1 - round, purpose: 'ask' };
    return (await engine.gateway.answer([{ cause, request }]))[0] as Reply;
  });
}
