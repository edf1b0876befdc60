import fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { records, run } from './support/runs.js';
import { startServer } from './support/server/index.js';
import { unrulyMove, unrulyScript } from './support/unruly-model.js';

test.each([
  ['anthropic', 'claude-haiku-5-5', ''],
  ['openai', 'unruly', '/v1'],
])('a cohort on an unruly %s model finishes, and sends nothing that the API refuses', async (provider, id, path) => {
  const server = await startServer({ model: unrulyScript(fc.sample(unrulyMove, { numRuns: 200, unbiased: true })) });
  onTestFinished(() => server.close());
  const summary = await run(
    { ticks: 3, waves: 2, cohorts: [{ generate: 10, activity: 1, model: `${provider}/${id}` }] },
    { baseUrl: server.url + path, apiKeys: { [provider]: 'dummy-key' }, keepGoing: true },
  );

  expect(server.refusals).toEqual([]);
  expect(summary).toMatchObject({ status: 'done', sessions: 30, modelCalls: server.requests.length });

  // The model did misbehave in each way, and still got things done.
  const sent = JSON.stringify(server.requests.map(({ body }) => body.messages));
  const signs = ['not_found', 'unknown_tool', 'bad_arguments', 'too_many_calls', 'was cut off', 'was withheld'];
  expect([...signs, 'was empty', 'called a tool', '\ufffd', '"twin"'].filter((sign) => !sent.includes(sign))).toEqual(
    [],
  );
  expect(records(summary.dir).some(({ title }) => title?.includes('# Dashboard'))).toBe(true);
  expect(summary.comments).toBeGreaterThan(0);
  expect(summary.failedSessions).toBeLessThan(summary.sessions);
});
