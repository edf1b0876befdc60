import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import { fork, replay, resume } from '../study/index.js';
import { blog, sessionsOf } from './support/microblog.js';
import { folder, records, run } from './support/runs.js';

const souls = () =>
  folder({
    'tess/SOUL.md': '# tess\n\n## Identity\nI sail on tides.',
    'max/SOUL.md': '# max\n\n## Identity\nI draw maps.',
  });
const scenario = (changes) =>
  blog(
    {
      ticks: 2,
      timeline: [{ from: 'all', size: 1, rank: 'similarity' }],
      interventions: ['Spring tides today', 'Old maps for sale'].map((body) => ({ post: { body } })),
      ...changes,
    },
    { generate: undefined, souls: souls(), activity: 1, tools: ['mute'] },
  );
const topPosts = (summary) =>
  Object.fromEntries(
    sessionsOf(summary).map(({ agent, turns }) => [agent, /newsdesk: "(.*?)"/.exec(turns[0].content)[1]]),
  );
const MATCHED = { tess: 'Spring tides today', max: 'Old maps for sale' };

async function embeddingServer() {
  const inputs = [];
  const server = createServer(async (request, response) => {
    const { input, model } = await json(request);
    inputs.push([request.url, model, input]);
    const data = [{ embedding: [input.includes('tides') ? 0.9 : 0.1, input.includes('maps') ? 0.8 : -0.1] }];
    response.setHeader('content-type', 'application/json').end(JSON.stringify({ data, usage: { prompt_tokens: 1e5 } }));
  });
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
  onTestFinished(() => server.close().closeAllConnections());
  return {
    inputs,
    options: { baseUrl: `http://127.0.0.1:${server.address().port}/v1`, apiKeys: { openai: 'dummy-key' } },
  };
}

test('the offline embedder ranks by shared words', async () => {
  expect(topPosts(await run(scenario()))).toEqual(MATCHED);
});

test('a server embeds each text once, at its price, and the run then replays, resumes and forks without asking again', async () => {
  const { inputs, options } = await embeddingServer();
  const summary = await run(scenario({ embedder: 'openai/text-embedding-3-small' }), options);
  expect(topPosts(summary)).toEqual(MATCHED);
  expect(inputs).toContainEqual(['/v1/embeddings', 'text-embedding-3-small', 'Spring tides today']);
  expect([summary.costUsd, summary.modelCalls, summary.notes]).toEqual([0.008, 8, []]);
  expect(records(summary.dir, 'tape.ndjson').map(({ purpose }) => purpose)).toEqual(Array(4).fill('embed'));
  expect((await replay(summary.dir)).mismatch).toBeUndefined();
  expect((await fork(summary.dir, { at: 0, out: folder() })).digest).toBe(summary.digest);
  await resume(summary.dir, { ticks: 3, ...options });
  expect(inputs).toHaveLength(4);
  await expect(fork(summary.dir, { at: 1, with: { embedder: 'offline' }, out: folder() })).rejects.toThrow(
    'cannot change "embedder"',
  );
});

test('a provider with no embed is refused, and one that gives no numbers pauses the run', async () => {
  const using = (more) => run(scenario({ embedder: 'mine' }), { models: { mine: { complete() {}, ...more } } });
  await expect(using()).rejects.toThrow('embedder: mine gives no embeddings');
  expect((await using({ embed: async () => ({ vector: ['a'] }) })).pause.message).toContain('list of numbers');
});
