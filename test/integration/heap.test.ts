import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { folder, MAIN, stoa } from '../support/runs.js';

// This many agents do not fit in this heap.
const env = { NODE_OPTIONS: '--max-old-space-size=48' };
const RUN = ['run', '--agents', '60000', '--activity', '0.001', '--no-transcripts'];

test('a run too large for the heap that Node gives is run and read all the same', async () => {
  const roomy = await stoa([...RUN, '--ticks', '1', '--json']);
  const { status, json } = await stoa([...RUN, '--ticks', '1', '--json'], { env });
  expect({ status, digest: json.digest }).toEqual({ status: 0, digest: roomy.json.digest });
  expect((await stoa(['diff', json.dir, roomy.json.dir], { env })).status).toBe(0);
  const refused = await stoa(['show', json.dir, '--agent', 'nobody at all'], { env });
  expect(refused).toMatchObject({ status: 2, stderr: expect.stringContaining('nobody at all') });
});

test('a changed fork, which needs more than its parent did, gets the room', async () => {
  const people = [
    'run',
    join(import.meta.dirname, '../bench/microblog.yaml'),
    '--agents',
    '30000',
    '--activity',
    '0.001',
  ];
  // The parent fits in this heap.
  const env = { NODE_OPTIONS: '--max-old-space-size=96 --max-semi-space-size=1' };
  const { json } = await stoa([...people, '--ticks', '2', '--json'], { env });
  const forked = await stoa(['fork', json.dir, '--at', '1', '--with', 'show: { likes: false }', '--json'], { env });
  expect(forked).toMatchObject({ status: 0, json: { ticks: 2 } });
});

test.each([
  ['SIGINT', [3, null]],
  ['SIGKILL', [null, 'SIGKILL']],
])('%s to the command stops such a run, and it resumes', async (signal, ending) => {
  const out = join(folder(), 'run');
  const child = spawn(process.execPath, [MAIN, ...RUN, '--ticks', '100000', '--out', out], {
    env: { ...process.env, ...env },
  });
  // Its streams close only when no process holds them any more.
  const closed = once(child, 'close');
  child.stdout.resume();
  child.stderr.resume();
  await vi.waitUntil(() => existsSync(join(out, 'run.json')), { timeout: 60_000 });
  child.kill(signal);
  expect(await closed).toEqual(ending);
  const { status, json } = await stoa(['resume', out, '--ticks', '20', '--json'], { env });
  expect({ status, ticks: json.ticks }).toEqual({ status: 0, ticks: 20 });
});
