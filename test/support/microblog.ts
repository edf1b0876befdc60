import { join } from 'node:path';
import { Random } from '../../runtime/random.js';
import { readTranscripts } from '../../sim/store/transcripts.js';
import { calling } from './one-session.js';
import { records } from './runs.js';

export const blog = (changes = {}, cohort = {}) => ({
  platform: 'microblog',
  ticks: 5,
  waves: 2,
  cohorts: [{ generate: 12, activity: 0.8, ...cohort }],
  ...changes,
});
export const ofType = (dir, ...types) => records(dir).filter(({ type }) => types.includes(type));
export const sessionsOf = ({ dir, ticks }) =>
  Array.from({ length: ticks }, (_, tick) => [...readTranscripts(join(dir, 'transcripts'), tick)]).flat();

/** A model that tries every tool, also on each post and name that any agent has ever been shown or has written. */
export function pryingModel(seed, text = (random) => `word w${random.below(1e9)}`) {
  const [ids, names, requests] = [new Set(), new Set(), []];
  async function complete(request) {
    requests.push(request);
    const read = JSON.stringify(request.turns);
    const name = /You are (\S+)\. It is/.exec(read)?.[1] ?? 'nobody';
    names.add(name);
    for (const [id] of read.matchAll(/[0-9a-f]{8}-[0-9a-f-]{27}/g)) ids.add(id);
    const random = new Random(seed, requests.length);
    const [target, agent] = [random.pick([...ids, 'none']), random.pick([...names])];
    const calls = [
      ['create_post', { body: text(random) }],
      ['repost', { target }],
      ['repost', { target: /\[id: (.{36})\]/.exec(read)?.[1] ?? target }],
      ['quote', { target, body: text(random) }],
      ['create_comment', { reply_to: target, body: text(random) }],
      ['like', { target }],
      ['follow', { agent }],
      ['get_content', { id: target }],
      ['get_profile', { agent }],
      ['search_posts', { query: 'word' }],
    ];
    return { reply: calling(...random.sample(calls, 5)) };
  }
  return { requests, options: { models: { mine: { complete } }, concurrency: 1, keepGoing: true } };
}
