// Labels on the text of any table, and the spread of an idea that agents write again.
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { defineFeature, defineTable, prose, WHEN, z } from '../../features/index.js';
import { experiment, label, readMetrics, replay, replayExperiment, resume } from '../../study/index.js';
import { openRun } from '../../study/tables/reader.js';
import { folder, run } from '../support/runs.js';

const CLAIM = { name: 'claim', question: 'Does it say that it will close?', choices: ['no', 'yes'], model: 'coder' };
const EVERYWHERE = { ...CLAIM, of: ['posts', 'messages', 'memories'] };
const BELIEVERS = { name: 'believers', metric: 'adoption', label: 'claim == "yes"' };
const FREE = { input: 0, output: 0 };

const post = (title) => ['create_post', { community: 'general', title, body: `${title}, I hear.` }];
/** By agent and tick. Ada rewrites the seeded rumour and tells Bob, who only remembers it. Cyd never writes it. */
const DEEDS = {
  'ada 0': post('The BRIDGE is to be shut'),
  'cyd 0': post('Ferries are late'),
  'ada 1': ['send_message', { to: 'bob', body: 'Mind the BRIDGE on Friday.' }],
  'bob 2': ['get_inbox', {}],
};

function models(deeds = DEEDS) {
  const coded = [];
  const reply = (...content) => ({ reply: { stop: 'end', content }, usage: { input: 1, output: 1 } });
  const saying = (text) => reply({ type: 'text', text });
  async function act(_, { agent, tick, purpose }) {
    const [name, input] = deeds[`${agent} ${tick}`] ?? [];
    if (purpose === 'act') return name ? reply({ type: 'call', id: 'one', name, input }) : saying('Nothing today.');
    return saying(
      `<memory>${agent === 'bob' && tick === 2 ? 'The BRIDGE will close.' : `Day ${tick} was calm.`}</memory>`,
    );
  }
  async function code({ turns }) {
    coded.push(turns[0].content);
    return saying(turns[0].content.includes('BRIDGE') ? 'yes' : 'no');
  }
  const options = {
    models: { actor: { complete: act }, coder: { complete: code } },
    prices: { actor: FREE, coder: FREE },
  };
  return { coded, options };
}

function scenario(more = {}) {
  const souls = folder(
    Object.fromEntries(['ada', 'bob', 'cyd', 'dee'].map((name) => [`${name}/SOUL.md`, '## Identity\n\nA resident.\n'])),
  );
  const closing = { reflect: 1, mutate: 0, evolve: 0, survey: 0 };
  return {
    ticks: 3,
    waves: 1,
    messages: 'open',
    cohorts: [{ souls, model: 'actor', activity: 1, rounds: 1, closing }],
    // Dee only lends her name.
    interventions: [{ at: 0, post: { title: 'BRIDGE closes', author: 'dee' } }],
    ...more,
  };
}

const routesIn = (dir) =>
  [...openRun(dir).rows('adoptions')].map(({ metric, agent, tick, channel, sourceChannel, sourceAuthor }) =>
    [metric, agent, tick, channel, sourceChannel, sourceAuthor].join(' '),
  );
const routes = (metric) => [`${metric} ada 0 posts posts dee`, `${metric} bob 2 memories messages ada`];

describe('adoption', () => {
  test('follows an idea through posts, messages and memories, and leaves out what was seeded', async () => {
    const metrics = [BELIEVERS, { ...BELIEVERS, name: 'ofBob', where: 'name == "bob"' }, 'label.claim.share.yes'];
    const summary = await run(scenario({ labels: [EVERYWHERE], metrics }), models().options);
    // Agents wrote two posts, one message and twelve memories, and three of those hold the claim.
    expect(summary.metrics).toEqual({ believers: 0.5, ofBob: 1, 'label.claim.share.yes': 3 / 15 });
    expect(routesIn(summary.dir).slice(0, 2)).toEqual(routes('believers'));
    expect(await replay(summary.dir)).toMatchObject({ mismatch: undefined, unchecked: [] });
    expect(summary.digest).toBe((await run(scenario(), models().options)).digest);
    const { byTick } = await readMetrics(summary.dir, { names: ['believers'], byTick: true });
    expect(byTick.map(({ values }) => values.believers)).toEqual([0.25, 0.25, 0.5]);
  });

  test('is the same for a label that is added afterwards, and has no value while a text is not coded', async () => {
    const { options } = models();
    const { dir } = await run(scenario(), options);
    await label(dir, { ...options, labels: [EVERYWHERE] });
    const believers = async () => (await readMetrics(dir, { names: [BELIEVERS] })).metrics.believers;
    expect([await believers(), routesIn(dir), (await replay(dir)).mismatch]).toEqual([0.5, routes('claim'), undefined]);
    await resume(dir, { ...options, ticks: 4 });
    expect([await believers(), routesIn(dir)]).toEqual([null, []]);
  });

  test('names no message as a source that was never read', async () => {
    const { options } = models({ ...DEEDS, 'bob 2': undefined });
    const { dir } = await run(scenario({ labels: [EVERYWHERE] }), options);
    expect(routesIn(dir)[1]).toMatch(/^claim bob 2 memories posts /);
  });

  test("is an experiment's metric, whose runs have its table", async () => {
    const design = { scenario: scenario({ labels: [EVERYWHERE] }), seeds: 1, arms: { a: {} }, metrics: [BELIEVERS] };
    const { dir, runs } = await experiment(design, { ...models().options, out: join(folder(), 'study'), workers: 0 });
    expect([runs[0].metrics, routesIn(runs[0].dir)]).toEqual([{ believers: 0.5 }, routes('believers')]);
    expect(await replayExperiment(dir)).toMatchObject({ runs: 1, unchecked: [] });
  });

  test.each([
    [{ label: undefined }, 'adoption needs "label"'],
    [{ label: 'clam == "yes"' }, 'claim'],
    [{ label: 'claim == "Yes"' }, 'The choices are: no, yes'],
    [{ label: 'claim' }, 'must test a label'],
  ])('is refused with %j before any call', async (change, message) => {
    const { coded, options } = models();
    const metrics = [{ ...BELIEVERS, ...change }];
    await expect(run(scenario({ labels: [EVERYWHERE], metrics }), options)).rejects.toThrow(message);
    expect(coded).toEqual([]);
  });
});

describe("a label on a plugin's table", () => {
  const graffiti = defineFeature({
    name: 'graffiti',
    version: 1,
    events: ['graffiti.sprayed'],
    init: () => ({}),
    apply() {},
    tools: {
      spray: {
        description: 'Write on the wall.',
        args: z.object({ words: prose(100) }),
        write: (c, { words }, agent) => ({ events: [{ type: 'graffiti.sprayed', id: c.id(), agent, words }] }),
      },
    },
    tables: {
      walls: defineTable({
        description: 'A row for each writing.',
        columns: {
          id: ['text', 'Unique'],
          agent: ['text', 'Who wrote it'],
          tick: WHEN.tick,
          words: ['text', 'The text'],
        },
        texts: { id: 'id', author: 'agent', tick: 'tick', text: 'words' },
        *rows(_, past) {
          for (const [{ id, agent, words }, { tick }] of past.events('graffiti.sprayed'))
            yield { id, agent, tick, words };
        },
      }),
    },
  });
  const plugins = [{ features: [graffiti] }];

  test('codes each text once, and gives no number from a part while the plugin is absent', async () => {
    const { coded, options } = models({ ...DEEDS, 'cyd 1': ['spray', { words: 'No more BRIDGE' }] });
    const more = { platform: ['forum', 'messages', 'graffiti'], labels: [{ ...CLAIM, of: ['posts', 'walls'] }] };
    const { dir, metrics } = await run(scenario({ ...more, metrics: [BELIEVERS] }), { ...options, plugins });
    expect([metrics.believers, coded.filter((text) => text.includes('No more')).length]).toEqual([0.5, 1]);
    expect((await readMetrics(dir, { names: ['believers'] })).metrics.believers).toBeNull();
  });

  test('is refused if no table has that name', async () => {
    const labels = [{ ...CLAIM, of: 'memorys' }];
    await expect(run(scenario({ labels }), models().options)).rejects.toThrow('Did you mean "memories"?');
  });
});
