import fc from 'fast-check';
import {
  assemblePrompt,
  briefingOf,
  calling,
  checkPlugin,
  checkPrompts,
  dashboards,
  memories,
  runSession,
  scriptedModel,
  souls,
} from 'stoa-sim/testing';
import { expect, test } from 'vitest';
import plugin from './plugin.js';

const options = { plugins: [plugin] };

test('a run with the plugin repeats, replays and resumes', async () => {
  await checkPlugin(plugin);
});

test('every prompt keeps its invariants, whatever agents write', async () => {
  const { unseen } = await checkPrompts('scenario.yaml', options);
  expect(unseen).not.toContain('"words" of give_thanks');
});

test('an agent cannot thank what does not exist', async () => {
  const model = scriptedModel([calling(['give_thanks', { target: 'nothing', words: 'Well put.' }])]);
  const { results } = await runSession('scenario.yaml', { ...options, agent: 'ada', model });
  expect(results).toMatchObject([{ isError: true, text: expect.stringContaining('Nothing has that id.') }]);
});

test('the tool is offered to any agent', async () => {
  const briefing = await briefingOf('scenario.yaml', options);
  const offersIt = fc.property(souls, memories, dashboards, (soul, memory, dashboard) => {
    const { prefix } = assemblePrompt({ briefing, name: 'ada', soul, memory, dashboard });
    return prefix.tools.some(({ name }) => name === 'give_thanks');
  });
  fc.assert(offersIt, { seed: 1, numRuns: 20 });
});
