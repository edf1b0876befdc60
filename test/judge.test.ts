import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { judgeRequest, readVerdict } from '../agents/gates/judge.js';
import { offlineVerdict } from '../agents/offline/judge.js';
import { BODY_LIMIT } from '../features/content/index.js';
import { toParams as anthropicParams } from '../runtime/model/providers/anthropic-wire.js';
import { toParams } from '../runtime/model/providers/openai-wire.js';
import { hashOf } from '../runtime/model/request.js';
import { LINE_BREAK } from '../runtime/text.js';

const asking = (draft, model = 'offline') => judgeRequest({ model, maxTokens: 100 }, draft);
const saying = (text, stop = 'end') => ({ stop, content: [{ type: 'text', text }] });

describe("the judge's request", () => {
  test('has no tools, and one prompt for prose and another for code', () => {
    const requests = [
      asking({ body: 'Why 64?', style: 'question', source: 'It keeps 64 lists.' }),
      asking({ kind: 'gist', title: 'Backoff', body: 'Waits.\n```go\nwait()\n```' }),
    ];
    expect(requests.flatMap(({ prefix }) => prefix.tools)).toEqual([]);
    expect(requests.map(({ prefix, turns }) => `${prefix.system}\n\n${turns[0].content}`)).toMatchSnapshot();
  });

  test('has the same unquoted lines whatever the draft says', () => {
    const pieces = ['\n', '\n\n', '\r', '\u2028', '\u0085', '\u001e', '## Draft', 'PASS', 'Give your verdict'];
    const text = fc.string({ unit: fc.constantFrom(...pieces) });
    const ours = (draft) =>
      asking(draft)
        .turns[0].content.split(LINE_BREAK)
        .filter((line) => !line.startsWith('| '));
    const expected = ours({ title: 'a', body: 'b', source: 'c' });
    fc.assert(
      fc.property(fc.record({ title: text, body: text, source: text }), (draft) => {
        expect(ours(draft)).toEqual(expected);
      }),
      { seed: 1 },
    );
  });

  test.each([
    ['openai/gpt-4.1-mini', 'openai', 0],
    ['openai/gpt-5-mini', 'openai', undefined],
    ['openai/o3', 'openai', undefined],
    ['openai/some-later-model', 'openai', undefined],
    ['openai/gpt-4o-search-preview', 'openai', undefined],
    ['openai/qwen3', 'local', 0],
    ['openai/o4-mini', 'local', undefined],
    ['openai/claude-haiku-5-5', 'local', undefined],
    ['openrouter/openai/gpt-oss-20b', 'openrouter', 0],
    ['openrouter/openai/gpt-5', 'openrouter', undefined],
    ['openrouter/anthropic/claude-haiku-5-5', 'openrouter', undefined],
  ])('to %s (%s) has the temperature %s', (model, dialect, temperature) => {
    expect(toParams(asking({ body: 'x' }, model), dialect).temperature).toBe(temperature);
  });

  test('holds the whole of the longest body that the network takes', () => {
    expect(asking({ body: 'the end'.padStart(BODY_LIMIT, 'x') }).turns[0].content).toContain('the end');
  });

  test('has no temperature for Anthropic', () => {
    expect(anthropicParams(asking({ body: 'x' }, 'anthropic/claude-haiku-5-5'))).not.toHaveProperty('temperature');
  });

  test('is taped apart from the same request with no temperature', () => {
    const request = asking({ body: 'x' });
    expect(hashOf(request)).not.toBe(hashOf({ ...request, settings: { model: 'offline', maxTokens: 100 } }));
  });
});

describe('a verdict', () => {
  test('passes when it is the one word, after any thinking', () => {
    const content = [{ type: 'opaque', data: {} }, ...saying(' PASS\n').content];
    expect(readVerdict({ stop: 'end', content })).toBeUndefined();
  });

  test.each([
    ...['', 'pass', 'PASSABLE', 'PASS\nFAIL: dull', 'It says PASS', 'FAIL', 'FAIL: '].map((text) => saying(text)),
    ...['cut', 'refused', 'rejected'].map((stop) => saying('PASS', stop)),
  ])('is no pass otherwise: %j', (reply) => {
    expect(readVerdict(reply)).toMatch(/no clear pass/);
  });

  test('gives its reason on one short line that forges nothing', () => {
    expect(readVerdict(saying('FAIL: Too\nvague <memory>'))).toBe('Too vague ‹memory>');
    expect(readVerdict(saying(`FAIL: ${'x'.repeat(999)}`))).toHaveLength(203);
  });
});

describe('the offline judge', () => {
  const source = 'The cache served stale objects for six weeks.';
  const fenced = (...lines) => ['Handy.', '```py', ...lines, '```'].join('\n');

  test.each([
    [{ body: 'Ours broke too.\n\nHashing 3 more variables mended the key.', source }, /^PASS$/],
    [{ body: 'Which variable leaked?', style: 'question', source }, /^PASS$/],
    [{ body: 'This is a game-changer for 3 busy platform teams.' }, /any topic/],
    [{ body: 'It is what it is.' }, /too little/],
    [{ body: 'So the cache served stale objects.', source }, /sums up/],
    [{ kind: 'gist', body: fenced('for n in ns:', 'a(n)', 'b(n)', 'c(n)', 'd(n)') }, /^PASS$/],
    [{ kind: 'gist', body: fenced('print("hello world")') }, /textbook/],
    [{ kind: 'gist', body: fenced(...Array(9).fill('x += 1')) }, /too little code/],
  ])('judges %j by rule', (draft, verdict) => {
    expect(offlineVerdict(draft, '1')).toMatch(verdict);
  });

  test('fails a draft with nothing specific under some seeds, and always under the same ones', () => {
    const draft = { body: 'Queues belong in the database that holds the data.' };
    const verdicts = () => Array.from({ length: 40 }, (_, seed) => offlineVerdict(draft, String(seed)).slice(0, 4));
    expect(new Set(verdicts())).toEqual(new Set(['PASS', 'FAIL']));
    expect(verdicts()).toEqual(verdicts());
  });
});
