// From the command line, a received scenario gets at no file outside its folder, though that is in the working folder.
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { auditMining, mine } from '../../study/index.js';
import { folder, stoa } from '../support/runs.js';
import { mockModel } from '../support/saved.js';
import { HAIKU, serve } from '../support/scripted.js';

const home = () =>
  folder({
    'diary.md': '## Identity\n\nI hid the key under the mat.\n',
    'received/study.yaml': 'ticks: 1\ncohorts: [{ souls: ../diary.md, activity: 1 }]\n',
    'received/design.yaml': 'scenario: study.yaml\nseeds: 1\narms: { a: {}, b: { feed: new } }\n',
  });

test.each([
  ['run', 'received/study.yaml'],
  ['run', 'received/study.yaml', '--confine'],
  ['estimate', 'received/study.yaml'],
  ['estimate', 'received/design.yaml'],
  ['repl', 'received/study.yaml'],
  ['serve', 'received/study.yaml'],
  ['experiment', 'received/design.yaml'],
  ['doctor', '--with', 'received/study.yaml'],
])('with no terminal, %s %s stops before it reads the file', async (...words) => {
  const [{ server, flags, env }, cwd] = [await serve(), home()];
  const { status, stderr } = await stoa([...words, '--model', HAIKU, ...flags], { cwd, env });
  expect({ status, stderr }).toEqual({ status: 2, stderr: expect.stringMatching(/diary\.md\n.*--allow/) });
  expect([server.requests, existsSync(join(cwd, 'runs'))]).toEqual([[], false]);
});

test.each([
  ['run', 'received/study.yaml', '--allow', 'diary.md'],
  ['experiment', 'received/design.yaml', '--allow', '.', '--confine'],
])('%s %s sends it once its place is named', async (...words) => {
  const { server, flags, env } = await serve();
  expect((await stoa([...words, '--model', HAIKU, ...flags], { cwd: home(), env })).status).toBe(0);
  expect(JSON.stringify(server.requests)).toContain('under the mat');
});

test('the audit of a mined folder asks before it shows a model lines that the folder does not hold', async () => {
  const said = 'Ada: I believe that every bridge should be tested twice before anyone walks on it.\n';
  const root = folder({ 'talk.txt': `Bob: What do you think?\n${said}` });
  const out = join(root, 'mined');
  expect((await mine(join(root, 'talk.txt'), { subject: 'Ada', out })).kept).toBe(1);
  const { requests, options } = mockModel();
  const audited = () => auditMining(out, { ...options, model: 'mock' }).catch((error) => error);
  writeFileSync(
    join(root, 'talk.txt'),
    readFileSync(join(root, 'talk.txt'), 'utf8').replace('What do you think', 'Is the key under the mat'),
  );
  expect((await audited()).message).toMatch(/talk\.txt\n.*--allow/);
  expect(requests).toEqual([]);
  writeFileSync(join(root, 'talk.txt'), `Bob: What do you think?\n${said}`);
  await audited();
  expect(JSON.stringify(requests)).toContain('every bridge');
});
