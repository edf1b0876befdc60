// STOA_NEWER_NODES lists, in the form of PATH, later Nodes than the one that runs the tests. .ci/run sets it.
import { execFile } from 'node:child_process';
import { delimiter, join } from 'node:path';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { BEHAVIOUR } from '../../sim/release.js';
import { behaviourOf, MICROBLOG_REFERENCE, REFERENCE } from '../support/reference.js';
import { folder, MAIN } from '../support/runs.js';

const NEWER = process.env.STOA_NEWER_NODES?.split(delimiter) ?? [];
const FIXTURES = join(import.meta.dirname, '../fixtures');
const execute = promisify(execFile);

async function stoaOn(node, cwd, ...args) {
  const { stdout, stderr } = await execute(node, [MAIN, ...args, '--json'], { cwd });
  expect(stderr).not.toMatch(/^\(node:\d+\)/m);
  return JSON.parse(stdout);
}

async function runOn(node, scenario) {
  const cwd = folder({ 'reference.json': JSON.stringify(scenario) });
  const { digest } = await stoaOn(node, cwd, 'run', 'reference.json', '--allow', FIXTURES, '--out', 'run');
  const { metrics } = await stoaOn(node, cwd, 'metrics', 'run');
  return { digest, metrics, dir: join(cwd, 'run') };
}

async function referenceOn(node) {
  const runs = await Promise.all([REFERENCE, MICROBLOG_REFERENCE].map((scenario) => runOn(node, scenario)));
  return { runs: runs.map(({ digest, metrics }) => ({ digest, metrics })), behaviour: behaviourOf(...runs) };
}

test.skipIf(NEWER.length === 0)('the reference run comes out the same on newer Nodes, with no warning', async () => {
  const here = await referenceOn(process.execPath);
  for (const node of NEWER) {
    const { stdout: version } = await execute(node, ['-p', 'process.versions.node']);
    expect(Number.parseInt(version, 10), node).toBeGreaterThan(Number.parseInt(process.versions.node, 10));
    expect(await referenceOn(node), node).toEqual(here);
  }
  expect(here.behaviour).toBe(BEHAVIOUR);
});
