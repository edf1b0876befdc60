import { callsOf, type ModelRequest, type Reply, textOf } from '../runtime/model/request.js';
import { block } from './prompt/quote.js';

const TRIES = 3;
export const QUESTION_LIMIT = 10_000;
export const QUESTION_LEAD = 'A researcher has a question for you.';

/**
 * Puts a question to an agent whose session would start with `opening`, and gives nothing if it has no usable answer.
 * The tools stay in the request, so that it reads the cohort's cache.
 */
export async function interview(
  opening: ModelRequest,
  question: string,
  answer: (request: ModelRequest, round: number) => Promise<Reply>,
): Promise<string | undefined> {
  const lead = `${QUESTION_LEAD} It is off the record: no other agent will see it. Answer in your own words, and call no tools.`;
  // This turn is sent once, so writing it to the cache would only cost more.
  let turns = opening.turns.map((turn) => ({ ...turn, mark: undefined }));
  for (let round = 0; round < TRIES; round++) {
    const content = `${round > 0 ? 'That was no usable answer. ' : ''}${lead}\n${block(question, QUESTION_LIMIT)}`;
    turns = [...turns, { role: 'user', content, mark: undefined }];
    const reply = await answer({ ...opening, turns }, round);
    const text = textOf(reply.content).trim();
    if (reply.stop === 'end' && text && callsOf(reply.content).length === 0) return text;
  }
  return undefined;
}
