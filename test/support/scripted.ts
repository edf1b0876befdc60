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
