import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { estimate, estimateExperiment, experiment } from '../../study/index.js';
import { blog } from '../support/microblog.js';
import { folder, run } from '../support/runs.js';
import { mockModel } from '../support/saved.js';
import { crowd, HAIKU, serve } from '../support/scripted.js';

const ARMS = { shown: {}, hidden: { hideScores: true } };
const study = (design, options) => experiment(design, { out: join(folder(), 'study'), ...options });

test('ten seeds take no more batches than their longest run, and give the digests of one run at a time', async () => {
  const scenario = crowd(4, { ticks: 2, waves: 2, rounds: 2, activity: 0.6, maxTokens: 400 });
  const together = await serve({ batchPolls: 0 });
  const { runs } = await study({ scenario, seeds: 10, arms: ARMS }, { ...together.options, batch: true, workers: 2 });
  expect(runs).toHaveLength(20);
  let longest = 0;
  for (const { arm, seed, digest } of runs) {
    const { server, options } = await serve({ batchPolls: 0 });
    expect((await run({ ...scenario, ...ARMS[arm], seed }, { ...options, batch: true })).digest).toBe(digest);
    longest = Math.max(longest, server.batches.length);
  }
  expect(longest).toBeGreaterThan(8);
  expect(together.server.batches.length).toBeLessThanOrEqual(longest);
});

test('seeds fill a concurrency that the waves of one could not', async () => {
  const { models, prices } = mockModel().options;
  const inFlight = { now: 0, most: 0 };
  async function complete(request) {
    inFlight.most = Math.max(inFlight.most, ++inFlight.now);
    await setTimeout(300);
    inFlight.now--;
    return models.mock.complete(request);
  }
  const design = { scenario: crowd(2, { ticks: 2, rounds: 1, model: 'mock' }), seeds: 10, arms: ARMS };
  await study(design, { models: { mock: { complete } }, prices, concurrency: 16, budget: 100 });
  expect(inFlight.most).toBe(16);
});

test('a budget that the forecast overrates still buys whole seeds', async () => {
  const { models, prices } = mockModel().options;
  // Several times the tokens that the forecast assumes.
  const complete = async (request) => ({
    ...(await models.mock.complete(request)),
    usage: { input: 12_000, output: 0 },
  });
  const options = { models: { mock: { complete } }, prices, keepGoing: true };
  const design = {
    scenario: blog({ ticks: 10 }, { generate: 4, model: 'mock', maxTokens: 100 }),
    seeds: 8,
    arms: ARMS,
  };
  const whole = await study(design, { ...options, budget: 100 });
  const budget = whole.costUsd / 2;
  expect((await estimateExperiment(design, { models, prices })).direct.costUsd.likely).toBeLessThan(budget / 2);
  const paused = await study(design, { ...options, budget });
  expect(paused).toMatchObject({ status: 'paused', pause: { kind: 'budget' } });
  expect(paused.wholeSeeds).toBeGreaterThanOrEqual(2);
  expect(paused.costUsd).toBeLessThanOrEqual(budget);
  const done = await study(design, { ...options, budget: 100, out: paused.dir });
  expect(done.runs.map(({ digest }) => digest)).toEqual(whole.runs.map(({ digest }) => digest));
  expect(done.costUsd).toBeCloseTo(whole.costUsd, 9);
});

test("after a pilot, the estimate of a larger study is within a factor of two wide, and holds that study's bill", async () => {
  const { options } = await serve();
  const small = { arms: ['base', 'bridging'], agents: 20, ticks: 15, seeds: 2 };
  const large = { ...small, agents: 60, ticks: 30, seeds: 1 };
  const pilot = await study('prosocial', { ...options, ...small, model: 'openai/gpt-4o-mini', keepGoing: true });
  const { direct, inputTokens } = await estimateExperiment('prosocial', {
    ...large,
    model: 'openai/gpt-4o-mini',
    pilot: pilot.dir,
  });
  const { costUsd } = await study('prosocial', { ...options, ...large, model: 'openai/gpt-4o-mini', keepGoing: true });
  expect(inputTokens.high / inputTokens.low).toBeLessThan(2);
  expect(direct.costUsd.high / direct.costUsd.low).toBeLessThan(2);
  expect(costUsd).toBeGreaterThan(direct.costUsd.low);
  expect(costUsd).toBeLessThan(direct.costUsd.high);

  const notices = [];
  const offline = await run(crowd(2));
  expect(
    (await estimate(crowd(2), { model: HAIKU, pilot: offline.dir, onNotice: (each) => notices.push(each) })).pilot,
  ).toBeUndefined();
  expect(notices.join()).toContain('the sizes are assumed');
});
