import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { Random } from '../../runtime/random.js';
import { folder, MAIN, stoa } from '../support/runs.js';
import { contentsOf } from '../support/saved.js';
import { HAIKU, serve } from '../support/scripted.js';

const KILLS = 6;
const CONCURRENCY = 3;

const start = (args, env = {}) =>
  spawn(process.execPath, [MAIN, ...args], { env: { ...process.env, ...env }, stdio: 'ignore' });

async function expectSame(dir, other) {
  for (const part of ['agents', 'transcripts']) {
    const names = (run) => Object.keys(contentsOf(join(run, part))).sort();
    expect(names(dir)).toEqual(names(other));
  }
  expect(contentsOf(join(dir, 'agents'))).toEqual(contentsOf(join(other, 'agents')));
  expect((await stoa(['replay', dir])).status).toBe(0);
}

test.each([
  ['sent one by one', ['--concurrency', `${CONCURRENCY}`], KILLS * CONCURRENCY],
  ['sent in batches', ['--batch'], 0],
])('a run with its calls %s survives kill -9 again and again', async (_, mode, mostPaidTwice) => {
  const { server, flags, env } = await serve({ batchPolls: 2 });
  const scenario = ['--agents', '6', '--ticks', '3', '--activity', '0.8', '--model', HAIKU];
  const whole = (await stoa(['run', ...scenario, ...flags, '--json'], { env })).json;
  const out = join(folder(), 'run');
  const random = new Random('kill', mode[0]);
  for (let kills = 0; kills < KILLS; kills++) {
    const child = start(
      [...(kills === 0 ? ['run', ...scenario, '--out', out] : ['resume', out]), ...flags, ...mode],
      env,
    );
    let left = 1 + random.below(14);
    // The server goes on to serve and bill the request during which its client died.
    server.options.fault = () => void (--left === 0 && child.kill('SIGKILL'));
    expect((await once(child, 'close'))[1]).toBe('SIGKILL');
  }
  const { status, json } = await stoa(['resume', out, ...flags, ...mode, '--json'], { env });
  expect({ status, digest: json.digest }).toEqual({ status: 0, digest: whole.digest });
  const paidTwice = server.requests.length - 2 * whole.modelCalls;
  expect(paidTwice).toBeGreaterThanOrEqual(0);
  expect(paidTwice).toBeLessThanOrEqual(mostPaidTwice);
  expect(server.refusals).toEqual([]);
  await expectSame(out, whole.dir);
});

test('a busy offline run, long enough for checkpoints, survives kill -9 again and again', async () => {
  const scenario = ['--agents', '80', '--ticks', '40'];
  const whole = (await stoa(['run', ...scenario, '--json'])).json;
  const size = (dir) => statSync(join(dir, 'events.ndjson'), { throwIfNoEntry: false })?.size ?? 0;
  const out = join(folder(), 'run');
  for (let kills = 1; kills <= KILLS; kills++) {
    const child = start(existsSync(out) ? ['resume', out] : ['run', ...scenario, '--out', out]);
    const closed = once(child, 'close');
    while (child.exitCode === null && size(out) < (size(whole.dir) * kills) / (KILLS + 2)) await sleep(5);
    child.kill('SIGKILL');
    expect((await closed)[1]).toBe('SIGKILL');
  }
  expect(readdirSync(join(out, 'checkpoints')).length).toBeGreaterThan(0);
  expect((await stoa(['resume', out, '--json'])).json.digest).toBe(whole.digest);
  await expectSame(out, whole.dir);
});
