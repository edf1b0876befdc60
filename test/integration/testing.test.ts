import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { defineFeature, forum, joined, prose, quoted, z } from '../../features/index.js';
import { calling, checkPlugin, checkPrompts, runSession, scriptedModel } from '../../study/testing/index.js';
import { folder, run } from '../support/runs.js';

const example = (path) => join(import.meta.dirname, '../../examples', path);

/** A board of signs, which `changes` can spoil. */
function board({ show = (words) => quoted(words, 200), ...changes } = {}) {
  const feature = defineFeature({
    ...{ name: 'board', version: 1, needs: [forum], events: ['board.signed'] },
    init: () => [],
    apply: (all, event) => void all.push(event),
    tools: {
      sign: {
        description: 'Sign the board.',
        args: z.object({ words: prose(200) }),
        example: { words: 'I was here.' },
        write: (_, { words }) => ({ events: [{ type: 'board.signed', words, ...changes.stamp?.() }] }),
      },
    },
    sections: {
      board: (c) => ({
        view: {},
        heading: 'Board',
        text: joined(
          c
            .get(feature)
            .slice(-3)
            .map(({ words }) => `- ${show(words)}`),
        ),
      }),
    },
    ...(changes.compact && { compact: changes.compact }),
  });
  return { features: [feature] };
}
const ON_BOARD = { platform: ['forum', 'board'], constitution: false, cohorts: [{ generate: 3 }] };

describe('checkPrompts', () => {
  test.each([
    ['the demo', {}, '"body" of create_post'],
    ['the mixed scenario', 'mixed', '"body" of create_comment'],
    ['open messages', { messages: 'open', cohorts: [{ generate: 3 }] }, '"body" of send_message'],
    ['the microblog', { platform: 'microblog', cohorts: [{ generate: 4, rounds: 2 }] }, '"body" of quote'],
    ['a local model', { cohorts: [{ generate: 4, model: 'local' }] }, '"title" of create_post'],
    ['the German example', example('german/scenario.yaml'), '"body" of create_post'],
  ])('holds for %s', async (_, scenario, shown) => {
    const { requests, unseen } = await checkPrompts(scenario, { numRuns: 15 });
    expect(requests).toBeGreaterThan(100);
    expect(unseen).not.toContain(shown);
  });

  test.each([
    [{ 'session.firstTurn': '{{memory}}{{dashboard}}' }, /lacks its soul.*"session.firstTurn" must keep \{\{soul\}\}/],
    [{ 'session.firstTurn': '{{soul}}{{dashboard}}' }, /lacks its memory/],
    [{ 'forum.byYou': 'by {{author}}' }, /cannot tell what it wrote itself/],
  ])('fails the wording %j, and says why', (wording, message) =>
    expect(checkPrompts({ wording })).rejects.toThrow(message),
  );

  test('passes a feature that quotes, and shrinks the failure of one that does not to one short text', async () => {
    expect((await checkPrompts(ON_BOARD, { plugins: [board()] })).unseen).not.toContain('"words" of sign');
    const { message } = await checkPrompts(ON_BOARD, { plugins: [board({ show: String })] }).catch((error) => error);
    expect(message).toMatch(/^Text that an agent gave as "words" of sign reaches a prompt unquoted/);
    expect(message).toMatch(/The smallest case, from seed -?\d+: \{.*"texts":\["[^,]{1,20}"(,"")*\],"picks":\[\]\}$/);
  });

  test('fails a feature that puts text in quotation marks of its own', async () => {
    const show = (words) => `"${words.replace(/[^\w"]/g, '')}"`;
    await expect(checkPrompts(ON_BOARD, { plugins: [board({ show })], numRuns: 100 })).rejects.toThrow(
      'closes its quotation marks',
    );
  });
});

describe('checkPlugin', () => {
  test('passes a pure feature, and gives its counts', async () => {
    expect((await checkPlugin(board())).pluginEvents['board.signed']).toBeGreaterThan(0);
  });

  test.each([
    ['draws with Math.random', { stamp: () => ({ luck: Math.random() }) }, /different digests.*Math\.random.*luck/s],
    ['shows the wall clock', { show: () => String(performance.now()) }, /does not replay.*the clock/s],
    ['loses state in a checkpoint', { compact: () => [] }, /"compact" forgets/],
  ])('fails one that %s, and says why', (_, changes, message) =>
    expect(checkPlugin(board(changes))).rejects.toThrow(message),
  );

  test('does not pass one whose rules never ran', async () => {
    const idle = { ...ON_BOARD, ticks: 2, cohorts: [{ generate: 2, tools: ['create_post'] }] };
    await expect(checkPlugin(board(), idle)).rejects.toThrow('No event of "board" happened');
  });

  test.each([
    ['community-notes/notes.mjs', undefined],
    ['own-feed/unanswered.mjs', undefined],
    ['naming-game/naming.mjs', example('naming-game/scenario.yaml')],
  ])('passes the example %s', async (file, scenario) => {
    expect((await checkPlugin(example(file), scenario)).sessions).toBeGreaterThan(0);
  });
});

describe('runSession', () => {
  const souls = { ada: { soul: '## Identity\nA miller.', memory: 'The weir is loose.' }, bo: '## Identity\nA baker.' };
  const scenario = { cohorts: [{ souls }], interventions: [{ post: { title: 'Flour is dear', body: 'Why?' } }] };

  test('wakes one agent, tells the model who asks, and writes no file', async () => {
    const [before, causes] = [readdirSync('.'), []];
    const answer = ({ turns }, { agent, tick, purpose }) => {
      causes.push([agent, tick, purpose]);
      return calling(['create_comment', { reply_to: /\[id: (.*?)\]/.exec(turns[0].content)[1], body: 'The weir.' }]);
    };
    const model = scriptedModel([answer, 'That is all.', '<memory>The weir is loose. I said so.</memory>']);
    const { requests, results, events, memory } = await runSession(scenario, { agent: 'ada', model });
    expect(causes).toEqual([['ada', 0, 'act']]);
    expect(requests[0].turns[0].content).toMatch(/A miller\..*The weir is loose\..*Flour is dear/s);
    expect([results.map(({ isError }) => isError), memory]).toEqual([[false], 'The weir is loose. I said so.']);
    expect(events.map(({ type, agent }) => `${type} ${agent}`)).toEqual(['comment ada', 'session ada', 'memory ada']);
    expect(readdirSync('.')).toEqual(before);
  });

  test('has inline souls, which make the same run as their files', async () => {
    const dir = folder({ 'ada/SOUL.md': souls.ada.soul, 'ada/MEMORY.md': souls.ada.memory, 'bo/SOUL.md': souls.bo });
    const [inline, filed] = await Promise.all(
      [souls, dir].map((given) => run({ ticks: 3, cohorts: [{ souls: given, activity: 1 }] })),
    );
    expect(inline).toMatchObject({ sessions: 6, digest: filed.digest });
  });
});

test("a provider's signal aborts at an interrupt and at the time limit, and the call is made again", async () => {
  const scenario = { ticks: 1, cohorts: [{ generate: 1, activity: 1, closing: false, model: 'mine' }] };
  let hangs = 1;
  const stop = new AbortController();
  const complete =
    (onHang) =>
    async (_, { signal }) => {
      if (hangs-- <= 0) return { reply: { stop: 'end', content: [{ type: 'text', text: 'Nothing.' }] } };
      setTimeout(onHang);
      return new Promise((_, reject) => signal.addEventListener('abort', () => reject(signal.reason)));
    };
  const paused = await run(scenario, {
    models: { mine: { complete: complete(() => stop.abort()) } },
    signal: stop.signal,
  });
  expect(paused.pause.kind).toBe('interrupt');
  hangs = 1;
  expect(await run(scenario, { models: { mine: { complete: complete(() => {}) } }, timeout: 0.05 })).toMatchObject({
    status: 'done',
    sessions: 1,
  });
});
