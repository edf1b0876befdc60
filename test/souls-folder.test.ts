import { existsSync, mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import fc from 'fast-check';
import { afterAll, describe, expect, it } from 'vitest';
import { InputError } from '../runtime/errors.js';
import { readSouls, writeCharacter } from '../souls/folder.js';
import { generateCharacter } from '../souls/generate.js';
import { safeName, uniqueNamer } from '../souls/names.js';
import { nastyText } from '../study/testing/arbitraries.js';

const root = mkdtempSync(join(tmpdir(), 'stoa-souls-'));
afterAll(() => rmSync(root, { recursive: true }));

const NOT_TEXT = Uint8Array.of(0xff, 0xfe, 0x00, 0xd8);

function folderOf(files: Record<string, string | Uint8Array>): string {
  const dir = mkdtempSync(join(root, 'case-'));
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(dir, path)), { recursive: true });
    writeFileSync(join(dir, path), content);
  }
  return dir;
}

const charactersIn = (path: string) => readSouls(path).map(({ name, soul, memory }) => ({ name, soul, memory }));

describe('reading souls', () => {
  // Each file that must stay shut holds bytes that would be refused if it were read.
  const dir = folderOf({
    'bo/soul.MD': '# Bob',
    'bo/Memory.md': '\ufeffOne.\r\nTwo.\r\n',
    'bo/SOUL.json': NOT_TEXT,
    'bo/key.pem': NOT_TEXT,
    'bo/notes.md': NOT_TEXT,
    'cy/SOUL.json': '{"voice": "Dry."}',
    'Zed.md': '# Zed',
    'a b.md': '# first',
    'a-b.md': '# a-b',
    'README.md': NOT_TEXT,
    'MEMORY.md': NOT_TEXT,
    '.draft.md': NOT_TEXT,
    '.old/SOUL.md': NOT_TEXT,
    'keys/id.json': NOT_TEXT,
  });

  it('finds agent folders and lone files, and opens nothing else', () => {
    expect(readSouls(dir).map(({ name, soul }) => [name, soul.name])).toEqual([
      ['Zed', 'Zed'],
      ['a-b', 'a-b'],
      ['a-b-2', 'first'],
      ['bo', 'Bob'],
      ['cy', 'cy'],
    ]);
  });

  it.each(['bo', 'bo/.', 'bo/soul.MD'])('reads one agent, with its memory, from %s', (path) => {
    expect(charactersIn(`${dir}/${path}`)).toMatchObject([{ name: 'bo', memory: 'One.\nTwo.' }]);
  });

  it('says which soul file wins, and when the title is not the name', () => {
    expect(readSouls(join(dir, 'bo'))[0]?.warnings.slice(0, 2)).toMatchObject([
      { message: 'soul.MD is used and SOUL.json is ignored. Remove one of them.' },
      { kind: 'with a title that differs from the name' },
    ]);
  });

  it('gives the same characters from a copy of the sources', () => {
    const files = readSouls(dir).flatMap((agent) =>
      agent.sources.map(({ name, text }) => [`${agent.name}/${name}`, text]),
    );
    expect(charactersIn(folderOf(Object.fromEntries(files)))).toEqual(charactersIn(dir));
  });

  it.each([
    [{ 'a.md': ' \n' }, '', /a\.md: this soul is empty/],
    [{ 'a.md': NOT_TEXT }, '', /a\.md: this is not UTF-8/],
    [{ 'a.md': '#\0 \0a\0' }, '', /a\.md: this holds a NUL byte/],
    [{ 'a.md': 'x'.repeat(256 * 1024 + 1) }, '', /a\.md: .* over the limit/],
    [{ 'a/SOUL.md/x': '' }, '', /SOUL\.md: this is not a file/],
    [{ 'README.md': 'x' }, '', /no souls here/],
    [{ 'key.pem': 'x' }, 'key.pem', /key\.pem: this is not a soul file/],
    [{}, 'gone', /gone: no such file/],
  ])('names the file and the cause of refusal %#', (files, path, message) => {
    const attempt = () => readSouls(join(folderOf(files), path));
    expect(attempt).toThrow(InputError);
    expect(attempt).toThrow(message);
  });

  it('does not follow a link to another kind of file', () => {
    const linked = folderOf({ 'SOUL.md': '# a', 'key.pem': 'made up' });
    symlinkSync('key.pem', join(linked, 'MEMORY.md'));
    expect(() => readSouls(linked)).toThrow(/MEMORY\.md: this links to a file/);
  });
});

describe('writing a character', () => {
  const character = generateCharacter('1', 'residents', 0);

  it('gives back any memory, trimmed', () => {
    const dir = folderOf({});
    fc.assert(
      fc.property(nastyText, (text) => {
        const memory = text.toWellFormed();
        writeCharacter(dir, { ...character, memory });
        expect(charactersIn(dir)).toEqual([{ ...character, memory: memory.trim() }]);
      }),
      { numRuns: 300 },
    );
  });

  it('leaves no file for an empty memory, and none outside the folder', () => {
    const dir = folderOf({ 'x/MEMORY.md': 'Stale.' });
    writeCharacter(dir, { ...character, name: '../x' });
    expect(['SOUL.md', 'MEMORY.md'].map((file) => existsSync(join(dir, 'x', file)))).toEqual([true, false]);
  });
});

describe('names', () => {
  const raw = fc.oneof(
    nastyText,
    fc.string({ unit: 'grapheme', maxLength: 150, size: 'max' }),
    fc.constant('𠀀'.repeat(70)),
  );

  it.each([
    ['../x', 'x'],
    ['CON', 'CON_'],
    ['lpt1.', 'lpt1_'],
    ['__proto__', '__proto___'],
    ['', 'agent'],
    ['--help', 'help'],
    ['Zoe\u0308 O.', 'Zoë-O'],
    ['प्रिया_2', 'प्रिया_2'],
  ])('turns %j into %j', (given, name) => {
    expect(safeName(given)).toBe(name);
  });

  it('makes any text a short name that stays as it is', () => {
    fc.assert(
      fc.property(raw, (text) => {
        const name = safeName(text);
        expect(name).toMatch(/^[\p{L}\p{Nd}\p{M}_-]{1,64}$/u);
        expect(Buffer.byteLength(name)).toBeLessThanOrEqual(255);
        expect(safeName(name)).toBe(name);
      }),
      { numRuns: 1000 },
    );
  });

  it('numbers a name that is taken in any case', () => {
    expect(['ada', 'ADA', 'ada-3', 'Ada', 'ada-2'].map(uniqueNamer())).toEqual([
      'ada',
      'ADA-2',
      'ada-3',
      'Ada-4',
      'ada-2-2',
    ]);
  });

  it('never gives a name twice, and keeps each one safe', () => {
    fc.assert(
      fc.property(fc.array(raw.map(safeName)), (given) => {
        const names = [...given, ...given].map(uniqueNamer());
        expect(new Set(names.map((name) => name.toLowerCase())).size).toBe(names.length);
        expect(names.map(safeName)).toEqual(names);
      }),
    );
  });
});
