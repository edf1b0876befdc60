import { copyFileSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { bundledSouls } from '../../../sim/scenarios/cast.js';
import { folder, records, stoa } from '../../support/runs.js';

// An instruction-tuned GGUF, and a llama-server on it that was started with `--api-key dummy-key`.
const { STOA_REAL_MODEL: file, STOA_REAL_URL: url } = process.env;

beforeAll(() => {
  if (!file || !url) throw new Error('STOA_REAL_MODEL or STOA_REAL_URL is not set. .ci/run shows how to set them.');
});

// One tool for each cohort, so that what comes of the run does not rest on so small a model's choices.
const cohort = (name, tool) => ({ name, generate: 2, activity: 1, rounds: 2, tools: [tool], gates: [] });
const SCENARIO = JSON.stringify({
  ticks: 1,
  waves: 1,
  cohorts: [
    { ...cohort('posters', 'create_post'), generate: undefined, souls: join(bundledSouls(), 'anvil') },
    cohort('commenters', 'create_comment'),
    cohort('voters', 'cast_vote'),
  ],
  interventions: [{ post: { title: 'Should a forum hide its vote counts?' } }],
  probes: [{ name: 'hide', question: 'Should a forum hide its vote counts?', scale: [1, 7], cohort: 'voters' }],
});

async function expectWorks(cwd, { status, json, stderr }) {
  expect(status, stderr).toBe(0);
  expect(json).toMatchObject({ status: 'done', sessions: 5, failedSessions: 0 });
  for (const kind of ['posts', 'comments', 'votes']) expect(json[kind], kind).toBeGreaterThan(kind === 'posts' ? 1 : 0);
  expect(records(json.dir).filter(({ type }) => type === 'memory')).toHaveLength(5);
  expect(records(json.dir, 'probes/tick-000000.ndjson').map(({ value }) => value)).toEqual([
    expect.any(Number),
    expect.any(Number),
  ]);
  expect(json.tokens.cached / json.tokens.input).toBeGreaterThan(0.6);
  const replayed = await stoa(['replay', 'run', '--json'], { cwd });
  expect([replayed.status, replayed.json.digest]).toEqual([0, json.digest]);
}

test('a real model runs a cohort in the process, and the run replays without its file', async () => {
  const cwd = folder({ 'study.json': SCENARIO });
  copyFileSync(file, join(cwd, 'small.gguf'));
  const env = { STOA_MODELS: folder() };
  const run = await stoa(['run', 'study.json', '--model', 'local/small.gguf', '--out', 'run', '--json'], { cwd, env });
  rmSync(join(cwd, 'small.gguf'));
  await expectWorks(cwd, run);
  expect(run.json).toMatchObject({
    costUsd: 0,
    unpricedCalls: 0,
    models: [expect.stringMatching(/^local\/small@\w{12}$/)],
  });
  expect(readFileSync(join(cwd, 'run/run.json'), 'utf8')).not.toContain('.gguf');
  // Each cohort's prefix is evaluated by one call, though several sequences use it.
  expect(records(run.json.dir, 'tape.ndjson').filter(({ usage }) => usage.cacheRead < 1000)).toHaveLength(3);
});

test('the same model does so through llama-server', async () => {
  const cwd = folder({ 'study.json': SCENARIO });
  const flags = ['--model', 'openai/small', '--base-url', `${url}/v1`, '--with', '{calling: json, ids: short}'];
  const env = { OPENAI_API_KEY: 'dummy-key' };
  await expectWorks(cwd, await stoa(['run', 'study.json', ...flags, '--out', 'run', '--json'], { cwd, env }));
});
