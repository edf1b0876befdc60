import { spawnSync } from 'node:child_process';
import { readdirSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { folder } from '../support/runs.js';
import { rewrite } from '../support/saved.js';

// The script that runs the tests must not lend the checkout's programs to the project.
const PATH = process.env.PATH.replace(/[^:;]*node_modules[^:;]*[:;]/g, '');
const env = { ...process.env, PATH, NO_COLOR: '1', npm_config_prefer_offline: 'true', npm_config_audit: 'false' };

function execute(cwd, command, ...args) {
  const { status, stdout, stderr } = spawnSync(command, args, { cwd, env, encoding: 'utf8' });
  return { status, stdout, said: stdout + stderr };
}

const npm = (cwd, ...args) => execute(cwd, 'npm', ...args);
const filesOfStoa = (dir) => readdirSync(join(dir, 'node_modules/stoa-sim'), { recursive: true }).sort();

test('from the tarball, the commands that "init --plugin" prints succeed, and its tests fail where it is spoilt', async () => {
  const [work, project] = [folder({ 'package.json': '{}' }), join(folder(), 'moved')];
  const packed = npm(
    join(import.meta.dirname, '../..'),
    'pack',
    '--ignore-scripts',
    '--json',
    '--pack-destination',
    work,
  );
  expect(npm(work, 'install', `./${JSON.parse(packed.stdout)[0].filename}`)).toMatchObject({ status: 0 });
  const shipped = filesOfStoa(work);
  const started = execute(work, 'node_modules/.bin/stoa', 'init', 'p', '--plugin');
  expect(started).toMatchObject({ status: 0 });
  // The project needs neither its first place nor the copy of Stoa that wrote it.
  renameSync(join(work, 'p'), project);
  rmSync(join(work, 'node_modules'), { recursive: true });

  const commands = started.stdout.split('In that folder:')[1].trim().split(/\n\s*/);
  expect(commands).toEqual(['npm install', 'npm test', 'npm start']);
  const results = commands.map((command) => execute(project, ...command.split(' ')));
  for (const { status, said } of results) {
    expect(status, said).toBe(0);
    expect(said).not.toMatch(/warn|deprecat/i);
  }
  expect(results[1].said).toContain('4 passed');
  expect(results[2].said).toMatch(/Plugin events +\d+ thanks\.given/);
  expect(filesOfStoa(project)).toEqual(shipped);

  rewrite(project, 'scenario.yaml', (text) => `${text}wording: { session.firstTurn: "{{memory}}{{dashboard}}" }\n`);
  rewrite(project, 'plugin.ts', (text) =>
    text.replace('agent, to, words }]', 'agent, to, words: words + Math.random() }]'),
  );
  const { status, said } = npm(project, 'test');
  expect(status).toBe(1);
  expect(said).toMatch(/different digests\. .*Math\.random/);
  expect(said).toContain('The prompt of ada lacks its soul');
});
