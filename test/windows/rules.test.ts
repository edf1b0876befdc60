// Each rule of the imitation is seen to bite, since the other tests of this project would pass under one that did nothing.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { folder } from '../support/runs.js';

function opened(path, flags) {
  const file = fs.openSync(path, flags);
  onTestFinished(() => fs.closeSync(file));
  return file;
}

test.each([
  ['truncating a handle for appending', 'EPERM', (at) => fs.ftruncateSync(opened(at('a'), 'a'), 0)],
  ['syncing a handle for reading', 'EPERM', (at) => fs.fsyncSync(opened(at('a'), 'r'))],
  ['syncing a folder', 'EPERM', (at) => fs.fsyncSync(opened(at('full'), 'r'))],
  ['replacing an open file', 'EPERM', (at) => [opened(at('a'), 'r'), fs.renameSync(at('full/b'), at('a'))]],
  ['replacing a folder', 'EPERM', (at) => [fs.mkdirSync(at('empty')), fs.renameSync(at('full'), at('empty'))]],
  [
    'moving the folder of an open file',
    'EPERM',
    (at) => [opened(at('full/b'), 'r'), fs.renameSync(at('full'), at('c'))],
  ],
  ['removing it', 'ENOTEMPTY', (at) => [opened(at('full/b'), 'r'), fs.rmSync(at('full'), { recursive: true })]],
  [
    'reusing the name of an open file',
    'EPERM',
    (at) => [opened(at('a'), 'r'), fs.rmSync(at('a')), opened(at('a'), 'w')],
  ],
  ['a second name that differs in case', 'EEXIST', (at) => fs.mkdirSync(at('FULL'))],
  ['a colon in a name', 'EINVAL', (at) => fs.writeFileSync(at('12:30'), '')],
  ["a device's name", 'EINVAL', (at) => fs.writeFileSync(at('aux.md'), '')],
  ['a name that ends in a dot', 'EINVAL', (at) => fs.mkdirSync(at('etc.'))],
  ['a hard link', 'EPERM', (at) => fs.linkSync(at('a'), at('c'))],
  ['reading /proc', 'ENOENT', () => fs.readFileSync('/proc/self/stat')],
])('%s fails with %s', (_, code, act) => {
  const dir = folder({ a: 'one', 'full/b': 'two' });
  expect(() => act((name) => join(dir, name))).toThrow(expect.objectContaining({ code }));
});

const node = (script) => execFileSync(process.execPath, ['-e', script], { encoding: 'utf8', stdio: 'pipe' });

test('a program that a test starts is under the rules too, and can make no symbolic link', () => {
  expect(node('console.log(process.platform)')).toBe('win32\n');
  expect(() => node(`fs.symlinkSync('a', ${JSON.stringify(join(folder(), 'b'))})`)).toThrow('EPERM');
});

test('a signal that it sends kills, though there is a handler', () => {
  const script = "process.on('SIGINT', () => {}); process.kill(process.pid, 'SIGINT'); setTimeout(() => {}, 100)";
  expect(() => node(script)).toThrow(expect.objectContaining({ signal: 'SIGKILL' }));
});
