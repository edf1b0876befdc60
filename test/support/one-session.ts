import { folder, records, run } from './runs.js';
import { ADA } from './scenes.js';

export const saying = (text, stop = 'end') => ({ stop, content: [{ type: 'text', text }] });

/** A reply that makes these calls, each given as a name and its arguments. */
export const calling = (...calls) => ({
  stop: 'end',
  content: calls.map(([name, input], index) => ({ type: 'call', id: `call_${index}`, name, input })),
});

export const post = (title, body = `On ${title}.`) => ['create_post', { community: 'general', title, body }];

/**
 * Runs one agent for one tick, with a seed that draws no closing phase but reflection. The model gives `replies`
 * in order, each a reply or a function of the request, and after them a memory.
 */
export async function oneSession(replies, cohort = {}, rest = {}, options = {}) {
  const requests = [];
  async function complete(request) {
    const reply = replies[requests.push(request) - 1] ?? saying('<memory>A new memory.</memory>');
    return { reply: typeof reply === 'function' ? reply(request) : reply };
  }
  const souls = folder({ 'ada/SOUL.md': ADA, 'ada/MEMORY.md': 'An old memory.' });
  const scenario = { seed: 2, ticks: 1, cohorts: [{ souls, activity: 1, model: 'mine', ...cohort }], ...rest };
  const summary = await run(scenario, { models: { mine: { complete } }, keepGoing: true, ...options });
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
