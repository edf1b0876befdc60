import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { folder, run, stoa } from './support/runs.js';

describe('what a newcomer is told', () => {
  test('an install that fails says why, though the build is run with --silent', () => {
    const cwd = folder({
      'scripts/build.mjs': readFileSync(join(import.meta.dirname, '../scripts/build.mjs'), 'utf8'),
      'package.json': JSON.stringify({ dependencies: { absent: 'file:./absent' } }),
      'package-lock.json': 'broken',
    });
    const env = { ...process.env, npm_config_loglevel: 'silent', npm_config_offline: 'true' };
    const { status, stdout, stderr } = spawnSync(process.execPath, ['scripts/build.mjs'], {
      cwd,
      env,
      encoding: 'utf8',
    });
    expect({ status, stdout }).toEqual({ status: 1, stdout: '' });
    expect(stderr).toContain('> npm ci');
    expect(stderr).toContain('package-lock.json');
  });

  test('an id that matches nothing is not said to be too short', async () => {
    const { dir } = await run({ ticks: 1, cohorts: [{ generate: 1 }] });
    const { stderr } = await stoa(['show', dir, '--post', 'zzzz']);
    expect(stderr).toContain('starts with "zzzz". Check it against a list of the posts.');
  });

  test('a contrast with no p is not counted in the correction', async () => {
    const scenario = { ticks: 1, cohorts: [{ generate: 2 }] };
    const design = { scenario, seeds: 2, arms: { one: {}, other: {} }, metrics: ['posts', 'eiIndex'] };
    const cwd = folder({ 'study.json': JSON.stringify(design) });
    const { stdout } = await stoa(['experiment', 'study.json', '--workers', '0'], { cwd });
    expect(stdout).toContain('Holm-corrected over 1 contrast.');
  });

  test('a title warns only if it is more than the name with its spaces', async () => {
    const cwd = folder({ 'souls/Ada-Lovelace.md': '# Ada Lovelace\n\nI count.', 'souls/bo.md': '# Cy\n\nI read.' });
    const { stdout, stderr } = await stoa(['souls', 'check', 'souls'], { cwd });
    expect((stdout + stderr).match(/The title is "[^"]*"/g)).toEqual(['The title is "Cy"']);
  });
});
