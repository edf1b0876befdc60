// A budget binds, and only the person who pays can set it or a price.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { ask, estimate, experiment, fork, label, mine, replayExperiment, resume } from '../../study/index.js';
import { blog } from '../support/microblog.js';
import { folder, records, run, stoa } from '../support/runs.js';
import { changeManifest, copyOf, manifestOf, mockModel, SMALL } from '../support/saved.js';
import { crowd, HAIKU, serve } from '../support/scripted.js';
import { watchingWrites } from '../support/writes.js';

const UNLISTED = 'openai/some-model';
const FREE = { input: 0, output: 0 };
const BRIEF = { rounds: 1, closing: false };
const TONE = { name: 'tone', of: 'posts', question: 'How hostile is it?', scale: [1, 5], model: 'coder' };
const NOW = { 'retry-after-ms': '0' };
const newFolder = () => join(folder(), 'out');

/** Does `work` as a user with other settings, and so with another signing key. */
async function asStranger(work) {
  vi.stubEnv('XDG_CONFIG_HOME', folder());
  return work().finally(() => vi.unstubAllEnvs());
}

/** A model that reports this cost for each call, and whose list price is the same. */
function charging(usd) {
  const { requests, options } = mockModel();
  const complete = async (request) => ({ ...(await options.models.mock.complete(request)), usd });
  return { requests, options: { ...options, models: { mock: { complete } } } };
}

function coder(usage = { input: 1000, output: 0 }) {
  const complete = vi.fn(async () => ({ reply: { content: [{ type: 'text', text: '3' }], stop: 'end' }, usage }));
  return { complete, options: { models: { coder: { complete } }, prices: { coder: { input: 1, output: 0 } } } };
}

describe("a stranger's price of zero", () => {
  test('does not let an unlisted model pass a budget, by any command', async () => {
    const { server, options } = await serve();
    const { model: _, ...provider } = options;
    const theirs = { ...provider, model: UNLISTED, prices: { [UNLISTED]: FREE } };
    const { dir } = await asStranger(() => run(crowd(3, { ticks: 0 }), theirs));
    const { agent } = records(dir).find(({ type }) => type === 'joined');
    const mine = { ...provider, budget: 0.01 };
    for (const command of [
      () => resume(dir, { ...mine, ticks: 2 }),
      () => fork(dir, { ...mine, at: 0, with: { ticks: 2 }, out: newFolder() }),
      () => ask(dir, 'Why?', { ...mine, agent }),
    ])
      await expect(command()).rejects.toThrow('has no known price');
    expect(server.requests).toEqual([]);
  });

  test('gives way to the bundled price, and is not kept', async () => {
    const { server, options } = await serve();
    const { dir } = await asStranger(() => run(crowd(40, { ticks: 0 }), { ...options, prices: { [HAIKU]: FREE } }));
    const onNotice = vi.fn();
    const summary = await resume(dir, { ...options, ticks: 2, budget: 0.01, onNotice });
    expect([summary.pause.kind, server.bill.usd <= 0.01, manifestOf(dir).prices]).toEqual(['budget', true, {}]);
    expect(summary.costUsd).toBeCloseTo(server.bill.usd, 9);
    expect(onNotice.mock.calls.join()).toContain(`price for ${HAIKU} was not set by you`);
  });
});

describe('a stored budget', () => {
  const begun = (options, budget) => run(crowd(30, { ...BRIEF, ticks: 0, model: 'mock' }), { ...options, budget });

  test("of a stranger's gives way to the default, unless it is tighter", async () => {
    for (const [stored, most] of [
      [100_000, 5],
      [2, 2],
    ]) {
      const { requests, options } = charging(0.5);
      const { dir } = await asStranger(() => begun(options, stored));
      for (const _ of ['the first resume', 'one after the folder was signed again']) {
        expect((await resume(dir, { ...options, ticks: 1 })).pause.kind).toBe('budget');
        expect(requests.length * 0.5).toBeLessThanOrEqual(most);
      }
    }
  });

  test("that was edited into one's own folder does not hold", async () => {
    const { requests, options } = charging(0.5);
    const { dir } = await begun(options, 1);
    changeManifest(dir, { budgetUsd: 100_000 });
    await resume(dir, { ...options, ticks: 1 });
    expect(requests.length * 0.5).toBeLessThanOrEqual(5);
  });

  test("of one's own holds with its prices, wherever the folder moves, and without a question", async () => {
    const { options } = charging(0.5);
    const [dir, confirm] = [copyOf((await begun(options, 100)).dir), vi.fn()];
    const summary = await resume(dir, { models: options.models, ticks: 1, confirm });
    expect([summary.status, summary.costUsd, confirm.mock.calls]).toEqual(['done', 15, []]);
  });

  test("of a stranger's experiment gives way too", async () => {
    const { requests, options } = charging(0.5);
    const design = { scenario: crowd(10, { ...BRIEF, model: 'mock' }), seeds: 2, arms: { a: {} } };
    const given = { ...options, out: newFolder(), workers: 0 };
    await asStranger(() => experiment(design, { ...given, budget: 100_000, signal: AbortSignal.abort() }));
    expect((await experiment(design, given)).pause.kind).toBe('budget');
    expect(requests.length * 0.5).toBeLessThanOrEqual(5);
  });

  test('is said to be forgotten where no key can be kept, and a free run needs none', async () => {
    const [home, onNotice] = [folder({ taken: '' }), vi.fn()];
    onTestFinished(() => vi.unstubAllEnvs());
    vi.stubEnv('XDG_CONFIG_HOME', home);
    expect([manifestOf((await run(crowd(1))).dir).signature, readdirSync(home)]).toEqual([undefined, ['taken']]);
    vi.stubEnv('XDG_CONFIG_HOME', join(home, 'taken'));
    expect((await run(SMALL, { ...mockModel().options, budget: 10, onNotice })).status).toBe('done');
    expect(onNotice.mock.calls.join()).toContain('give --budget and --prices again');
  });
});

describe("a plugin's model with no price", () => {
  test('is capped as a server is, in a run and in an experiment', async () => {
    const scenario = crowd(100, { ...BRIEF, model: 'mock' });
    const [alone, together] = [mockModel(), mockModel()];
    const limits = { budget: 0.01, maxCalls: 5 };
    const { pause } = await run(scenario, { ...limits, models: alone.options.models });
    expect([pause.kind, alone.requests.length]).toEqual(['calls', 5]);
    const given = { ...limits, models: together.options.models, out: newFolder(), workers: 0 };
    const result = await experiment({ scenario, seeds: 2, arms: { a: {} } }, given);
    expect([result.pause.kind, result.unpricedCalls, together.requests.length]).toEqual(['calls', 5, 5]);
  });

  test('is capped even if it once reported a cost of zero', async () => {
    const { requests, options } = mockModel();
    const complete = async (request) => {
      const completion = await options.models.mock.complete(request);
      return requests.length === 1 ? { ...completion, usd: 0 } : completion;
    };
    const given = { model: 'm', models: { m: { complete } }, maxCalls: 5, concurrency: 1 };
    expect([(await run(crowd(30, BRIEF), given)).pause?.kind, requests.length]).toEqual(['calls', 6]);
  });
});

describe('an error that may have been billed', () => {
  test('is held, so that the bill stays under the budget when half of all requests end in one', async () => {
    let seen = 0;
    const { server, options } = await serve({ fault: () => (++seen % 2 === 0 ? 'error-after' : undefined) });
    const { status, costUsd, unconfirmedUsd } = await run(crowd(150), { ...options, budget: 0.05 });
    expect([status, server.bill.usd <= 0.05, server.bill.usd > costUsd]).toEqual(['paused', true, true]);
    expect(costUsd + unconfirmedUsd).toBeGreaterThanOrEqual(server.bill.usd);
  });

  test("is held if a plugin's model throws it, and a rate limit is not", async () => {
    for (const [error, isHeld] of [
      [new Error('The socket closed.'), true],
      [{ fault: 'rate', message: 'Slow down.' }, false],
    ]) {
      const { options } = mockModel();
      const complete = vi.fn(options.models.mock.complete).mockRejectedValueOnce(error);
      const summary = await run(crowd(1, { ...BRIEF, model: 'mock' }), { ...options, models: { mock: { complete } } });
      expect([summary.status, summary.unconfirmedUsd > 0]).toEqual(['done', isHeld]);
    }
  });

  test.each([0.1, 1])('cannot use up a budget of $%s in a long outage', async (budget) => {
    let [seen, isDown] = [0, true];
    const fault = () => (isDown && ++seen > 5 ? { status: 500, headers: NOW } : undefined);
    const { options } = await serve({ fault });
    const paused = await run(crowd(60, BRIEF), { ...options, budget, concurrency: 64, patience: 2 });
    expect([paused.pause.kind, paused.unconfirmedUsd > 0]).toEqual(['outage', true]);
    expect(paused.unconfirmedUsd).toBeLessThan(0.55 * budget);
    isDown = false;
    expect((await resume(paused.dir, options)).status).toBe('done');
  });
});

describe('stoa label', () => {
  test('remembers its budget', async () => {
    const { dir } = await run(blog({ ticks: 3 }));
    const { complete, options } = coder();
    await label(dir, { ...options, labels: [TONE], budget: 0.005 });
    const again = await label(dir, { models: options.models, labels: [TONE] });
    expect(again).toMatchObject({ pause: { kind: 'budget' }, budgetUsd: 0.005 });
    expect(complete.mock.calls.length * 0.001).toBeLessThanOrEqual(0.005);
  });

  test('keeps its budget and what may have been billed through a full disk', async () => {
    const { dir } = await run(blog({ ticks: 3 }));
    const { complete, options } = coder();
    const fill = () => {
      if (complete.mock.calls.length >= 3) throw Object.assign(new Error('No space'), { code: 'ENOSPC' });
    };
    const given = { ...options, labels: [TONE], concurrency: 1 };
    const paused = await watchingWrites(fill, () => label(dir, { ...given, budget: 0.5 }));
    expect(paused).toMatchObject({ pause: { kind: 'disk' }, costUsd: 0.002 });
    expect(paused.unconfirmedUsd).toBeGreaterThanOrEqual(0.001);
    for (const repeat of [given, given, {}])
      expect(await label(dir, repeat)).toMatchObject({
        status: 'done',
        budgetUsd: 0.5,
        unconfirmedUsd: paused.unconfirmedUsd,
      });
    expect((await stoa(['label', dir])).stdout).toContain('more for requests not yet accounted for');
  });
});

test('stoa mine remembers its budget', async () => {
  const source = folder({ 'talk.txt': 'Ada: I have always thought that ferries should be free for everyone.\n' });
  const complete = vi.fn();
  const given = { subject: 'Ada', out: newFolder(), model: 'm', models: { m: { complete } } };
  await expect(mine(source, { ...given, prices: { m: { input: 1, output: 1 } }, budget: 0.001 })).rejects.toThrow(
    'budget of $0.001',
  );
  await expect(mine(source, given)).rejects.toThrow('budget of $0.001');
  expect(complete).not.toHaveBeenCalled();
});

describe('an estimate counts the calls of', () => {
  const prices = { free: FREE, paid: { input: 10, output: 10 } };

  test('an embedder, and its range holds the bill', async () => {
    const embed = async (text) => ({
      vector: [text.length, 1],
      usage: { input: Math.ceil(text.length / 4), output: 0 },
    });
    const { complete } = mockModel().options.models.mock;
    const options = { prices, models: { free: { complete }, paid: { complete, embed } } };
    const scenario = { ...crowd(10, { ticks: 2, model: 'free' }), embedder: 'paid', feed: { rank: 'similarity' } };
    const [{ direct, models }, { costUsd }] = [await estimate(scenario, options), await run(scenario, options)];
    expect([models, costUsd > 0]).toEqual([['free', 'paid'], true]);
    expect([direct.costUsd.low <= costUsd, costUsd <= direct.costUsd.high]).toEqual([true, true]);
  });

  test('officials, and of web searches', async () => {
    const { complete } = mockModel().options.models.mock;
    const options = { prices, models: { free: { complete }, paid: { complete } } };
    const judged = await estimate({ ...crowd(10, { model: 'free' }), officials: { model: 'paid' } }, options);
    expect(judged.direct.costUsd.likely).toBeGreaterThan(0);
    const publisher = { schedule: '0 * * * *', topics: [{ name: 'ferries', news: 'search' }] };
    const scenario = { ticks: 3, cohorts: [{ kind: 'publisher', generate: 1, model: HAIKU, publisher }] };
    // Three slots, at a cent a search, with every token free.
    expect((await estimate(scenario, { prices: { [HAIKU]: FREE } })).direct.costUsd.likely).toBeCloseTo(0.03, 9);
  });
});

describe("an experiment's own metric", () => {
  const scenario = crowd(3, { ...BRIEF, model: 'mock' });
  const design = (sql) => ({
    scenario,
    seeds: 3,
    arms: { a: {}, b: { feed: 'new' } },
    metrics: [{ name: 'mine', sql }],
  });

  test('is tried on a free pilot before anything is paid for', async () => {
    const { requests, options } = mockModel();
    await expect(
      experiment(design('select karma from agents'), { ...options, out: newFolder(), workers: 0 }),
    ).rejects.toThrow(/free pilot.*"mine"/);
    expect(requests).toEqual([]);
  });

  test('that fails only on paid runs loses none of them, and can be mended', async () => {
    const { requests, options } = mockModel();
    const given = { ...options, out: newFolder(), workers: 0 };
    // The offline model is not taped, so the pilot has no row here, and a paid run has several.
    await expect(experiment(design('select tick from calls'), given)).rejects.toThrow('No run is lost');
    const mended = design('select count(*) from calls');
    await expect(experiment({ ...mended, seeds: 4 }, given)).rejects.toThrow('the design has changed');
    const { status, runs, dir, design: kept } = await experiment(mended, given);
    expect([status, kept.isMended, runs.map(({ metrics }) => metrics.mine)]).toEqual(['done', true, Array(6).fill(3)]);
    expect(requests).toHaveLength(18);
    expect(await replayExperiment(dir)).toMatchObject({ runs: 6, unchecked: [] });
    await expect(experiment(design('select 1'), given)).rejects.toThrow('other metrics');
  });

  test('can be mended in a plugin, and the seeds that it had measured are measured again', async () => {
    const plugin = join(folder(), 'plugin.mjs');
    const write = (body) =>
      writeFileSync(plugin, `let runs = 0;\nexport default { metrics: { mine: () => { ${body} } } };`);
    const file = join(folder(), 'study.json');
    writeFileSync(file, JSON.stringify({ scenario: crowd(2, BRIEF), seeds: 2, arms: { a: {} }, metrics: ['mine'] }));
    const out = newFolder();
    const go = () => stoa(['experiment', file, '--plugin', plugin, '--out', out, '--workers', '0', '--json']);
    write('if (++runs > 1) throw new Error("Too many."); return 1;');
    expect((await go()).status).toBe(2);
    expect(readFileSync(join(out, 'results.ndjson'), 'utf8')).toContain('"mine":1');
    write('return 7;');
    expect((await go()).json.runs.map(({ metrics }) => metrics.mine)).toEqual([7, 7]);
    expect((await stoa(['replay', out, '--plugin', plugin])).status).toBe(0);
  });
});
