import { onTestFinished } from 'vitest';
import { forumModel } from './forum-model.js';
import { type Options, startServer } from './server/index.js';

export { forumModel };

export const KEY = 'dummy-key';
export const HAIKU = 'anthropic/claude-haiku-5-5';

/**
 * A strict server that plays `forumModel` and closes when the test ends, with the options that point `simulate` or
 * `resume` at it. `flags` and `env` do the same for the command line, but for the model.
 */
export async function serve(given: Partial<Options> = {}) {
  const server = await startServer({ model: forumModel, ...given });
  onTestFinished(server.close);
  const chat = `${server.url}/v1`;
  const baseUrl = [server.url, `openai=${chat}`, `openrouter=${chat}`];
  return {
    server,
    options: { model: HAIKU, baseUrl, apiKeys: { anthropic: KEY, openai: KEY, openrouter: KEY } },
    flags: baseUrl.flatMap((url) => ['--base-url', url]),
    env: { ANTHROPIC_API_KEY: KEY, OPENAI_API_KEY: KEY, OPENROUTER_API_KEY: KEY },
  };
}

/** A scenario in which all of `agents` generated citizens wake in every tick. */
export function crowd(agents: number, { ticks = 1, waves = 1, ...cohort } = {}) {
  return { ticks, waves, cohorts: [{ generate: agents, activity: 1, ...cohort }] };
}

/** A `fault` or `batchItem` that strikes the requests with these numbers, counted from 1 among those that `match`. */
export function onRequests<F>(numbers: number[], fault: F, match = (_: never) => true) {
  let seen = 0;
  return (request: never) => (match(request) && numbers.includes(++seen) ? fault : undefined);
}

/** A `tamper` that changes the `usage` of each reply, in a batch's results too. */
export function withUsage(change) {
  const changed = (line) => JSON.stringify(JSON.parse(line), (key, value) => (key === 'usage' ? change(value) : value));
  return (_, text) => ({ text: text.replace(/.+/g, changed) });
}
