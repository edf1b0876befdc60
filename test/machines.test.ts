import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { createMachine } from 'xstate';
import { machinesText } from '../scripts/machines.mjs';
import { run } from './support/runs.js';

test('docs/machines.md is current; "npm run generate" rewrites it', () => {
  expect(readFileSync('docs/machines.md', 'utf8')).toBe(machinesText());
});

test('a diagram has every transition of its machine, with its event and guard', () => {
  const machine = createMachine({
    initial: 'shut',
    states: {
      shut: { on: { push: 'trying' } },
      trying: { always: [{ guard: { type: 'key is', params: 'right' }, target: 'open' }, { target: 'shut' }] },
      open: { type: 'final' },
    },
  });
  expect(
    /stateDiagram-v2\n(.*)\n```/s.exec(machinesText([{ title: 'Door', about: '', machine }]))[1].split('\n'),
  ).toEqual([
    '  state trying <<choice>>',
    '  [*] --> shut',
    '  shut --> trying: push',
    '  trying --> open: [key is right]',
    '  trying --> shut: [else]',
    '  open --> [*]',
  ]);
});

test('an inspector sees every session to its end, and changes nothing', async () => {
  const scenario = { ticks: 2, cohorts: [{ generate: 3, activity: 1 }] };
  const ended = new Set();
  const next = ({ type, snapshot, actorRef }) => {
    if (type === '@xstate.snapshot' && snapshot.status === 'done' && actorRef.logic.id === 'citizen')
      ended.add(actorRef);
  };
  const watched = await run(scenario, { inspect: { next } });
  expect([ended.size, watched.digest]).toEqual([watched.sessions, (await run(scenario)).digest]);
});
