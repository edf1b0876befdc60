import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { folder, stoa } from '../support/runs.js';
import { rewrite } from '../support/saved.js';

// The script that runs the tests must not lend the checkout's programs to the project.
const PATH = process.env.PATH.replace(/[^:;]*node_modules[^:;]*[:;]/g, '');
const env = { ...process.env, PATH, NO_COLOR: '1', npm_config_prefer_offline: 'true', npm_config_audit: 'false' };

function npm(cwd, ...args) {
  const { status, stdout, stderr } = spawnSync('npm', args, { cwd, env, encoding: 'utf8' });
  return { status, stdout, said: stdout + stderr };
}

test('the project of "init --plugin" type-checks and passes with the tarball, and fails where it is spoilt', async () => {
  const work = folder();
  const packed = npm(
    join(import.meta.dirname, '../..'),
    'pack',
    '--ignore-scripts',
    '--json',
    '--pack-destination',
    work,
  );
  expect((await stoa(['init', '--plugin', 'project'], { cwd: work })).status).toBe(0);
  const project = join(work, 'project');
  rewrite(project, 'package.json', (text) =>
    text.replace(/"file:.*"/, `"file:../${JSON.parse(packed.stdout)[0].filename}"`),
  );
  expect(npm(project, 'install')).toMatchObject({ status: 0 });
  expect(npm(project, 'test')).toMatchObject({ status: 0, said: expect.stringContaining('4 passed') });
  expect(npm(project, 'start').said).toMatch(/Plugin events +\d+ thanks\.given/);

  rewrite(project, 'scenario.yaml', (text) => `${text}wording: { session.firstTurn: "{{memory}}{{dashboard}}" }\n`);
  rewrite(project, 'plugin.ts', (text) =>
    text.replace('agent, to, words }]', 'agent, to, words: words + Math.random() }]'),
  );
  const { status, said } = npm(project, 'test');
  expect(status).toBe(1);
  expect(said).toMatch(/different digests\. .*Math\.random/);
  expect(said).toContain('The prompt of ada lacks its soul');
});
