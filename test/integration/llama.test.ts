import { join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { resume } from '../../study/index.js';
import { folder, records, run } from '../support/runs.js';

// A llama-server with the noise model of support/make-tiny-gguf.mjs, started with `--api-key dummy-key`.
const url = process.env.STOA_LLAMA_URL;

const scenario = {
  ticks: 1,
  waves: 1,
  cohorts: [{ generate: 4, activity: 1, rounds: 2, maxTokens: 512 }],
};

const stopsOf = ({ dir }) => records(dir, 'tape.ndjson').map(({ reply }) => reply.stop);
const callsTool = ({ purpose, reply }) =>
  purpose === 'act' && reply.stop === 'end' && reply.content.some(({ type }) => type === 'call');

beforeAll(() => {
  if (!url) throw new Error('STOA_LLAMA_URL is not set. .ci/run shows how to start llama-server and set it.');
});

describe.each([
  { provider: 'anthropic', path: '' },
  { provider: 'openai', path: '/v1' },
])('llama-server as $provider', ({ provider, path }) => {
  const model = `${provider}/noise`;
  const options = (key) => ({ baseUrl: url + path, apiKeys: { [provider]: key }, concurrency: 2, keepGoing: true });

  const prices = { [model]: { input: 1, output: 1, cacheRead: 0.1 } };

  test('pauses on a wrong key, and then takes a cohort through its sessions', async () => {
    const paused = await run(scenario, { ...options('wrong-key'), model, prices, budget: 5 });
    expect(paused).toMatchObject({ costUsd: 0, pause: { kind: 'key' } });

    // Noise writes no memory, so its sessions fail. What counts is that the server answers every request.
    const summary = await resume(paused.dir, options('dummy-key'));
    expect(summary).toMatchObject({ status: 'done', sessions: 4, unpricedCalls: 0, unconfirmedUsd: 0 });
    expect(stopsOf(summary)).toHaveLength(summary.modelCalls);
    expect(stopsOf(summary)).not.toContain('rejected');
    const { input, cached, output } = summary.tokens;
    expect(cached / input).toBeGreaterThan(0.5);
    expect(summary.costUsd).toBeCloseTo((input - cached + cached * 0.1 + output) / 1e6, 8);
  });

  test('takes back its own tool calls with their results', async () => {
    // Noise calls a tool in about one session of five, so the run goes on until a tick has held a call.
    const out = join(folder(), 'run');
    const enough = new AbortController();
    const onProgress = ({ done }) => {
      if (records(out, 'tape.ndjson').some((entry) => entry.tick + 1 <= done && callsTool(entry))) enough.abort();
    };
    const lone = { ...scenario, ticks: 100, cohorts: [{ ...scenario.cohorts[0], generate: 1 }] };
    const summary = await run(lone, { ...options('dummy-key'), model, prices, out, onProgress, signal: enough.signal });
    const tape = records(out, 'tape.ndjson');
    const call = tape.find(callsTool);
    expect(tape).toContainEqual(expect.objectContaining({ tick: call.tick, round: call.round + 1 }));
    expect(stopsOf(summary)).not.toContain('rejected');
  });
});
