import { calling, saying, scriptedModel } from '../../study/testing/index.js';
import { records, run } from './runs.js';
import { ADA } from './scenes.js';

export { calling, saying };

export const post = (title, body = `On ${title}.`) => ['create_post', { community: 'general', title, body }];

/**
 * Runs one agent for one tick, with a seed that draws no closing phase but reflection. The model gives `replies`
 * in order, each a reply or a function of the request, and after them a memory.
 */
export async function oneSession(replies, cohort = {}, rest = {}, options = {}) {
  const model = scriptedModel([...replies, ...Array(20).fill('<memory>A new memory.</memory>')]);
  const { requests } = model;
  const souls = { ada: { soul: ADA, memory: 'An old memory.' } };
  const scenario = { seed: 2, ticks: 1, cohorts: [{ souls, activity: 1, model: 'mine', ...cohort }], ...rest };
  const summary = await run(scenario, { models: { mine: model }, keepGoing: true, ...options });
  const events = records(summary.dir);
  const { turns } = requests.at(-1);
  return {
    summary,
    requests,
    events,
    /** The last turn of each request. */
    asked: requests.map((request) => request.turns.at(-1).content),
    results: turns.flatMap(({ role, content }) => (role === 'user' && Array.isArray(content) ? content : [])),
    memory: events.find(({ type }) => type === 'memory')?.memory,
  };
}
