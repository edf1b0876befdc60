import { describe, expect, test } from 'vitest';
import { gateFields } from '../agents/gates/fields.js';
import { firstRejection, GATES, needsJudge } from '../agents/gates/list.js';
import { KINDS } from './support/names.js';

const CONTEXT = { visibleTitles: [], hasPublished: () => false };
const rejection = (gates, draft, context = {}) => firstRejection(gates, draft, { ...CONTEXT, ...context });
const refuses = (gate, draft, context = {}) => rejection([gate], draft, context) !== undefined;
const code = (lines) => Array.from({ length: lines }, (_, index) => `step(${index});`).join('\n\n');
const gist = (title, body) => ({ kind: 'gist', title, body });

describe('the length gate', () => {
  test.each([
    [{ title: 'A post' }, 120],
    [{}, 40],
    [{ style: 'plain' }, 40],
    [{ style: 'one-liner' }, 12],
    [{ style: 'question' }, 12],
  ])('wants of %j at least %i code points, not counting the space around them', (draft, least) => {
    expect(refuses('length', { ...draft, body: ` ${'🙂'.repeat(least - 1)} ` })).toBe(true);
    expect(refuses('length', { ...draft, body: 'x'.repeat(least) })).toBe(false);
  });
});

describe('the filler gate', () => {
  test.each([
    ['GREAT   point, that.', true],
    ['Well, I agree.', true],
    ['Thanks for\nsharing', true],
    ['That is spot-on', true],
    ['Couldn’t agree more', true],
    ['The hotspot on line 4', false],
    ['The API agreement lapsed', false],
    ['I agreed to it once', false],
    ['A great pointer type', false],
  ])('matches whole words: %j', (body, refused) => {
    expect(refuses('filler', { body })).toBe(refused);
  });
});

describe('the restatement gate', () => {
  const source =
    'The cache served stale objects for weeks, because its key left out one variable that nobody declared.';

  test.each([
    ['a phrase lifted from it', 'The CACHE served stale objects.', true],
    ['four keywords in five', 'cache served stale objects yesterday', true],
    ['three in five', 'cache served stale bread yesterday', false],
    ['only stop words in common', 'The hash for that, because of it', false],
    ['no keywords', 'So?', false],
  ])('weighs a draft with %s', (_, body, refused) => {
    expect(refuses('restatement', { body, source })).toBe(refused);
  });
});

describe('the near-duplicate gate', () => {
  const earlierPosts = () => ['Something else', 'Our queue handles 2,200 jobs a second.'];
  const draft = { kind: 'post', body: 'Our queue now handles 2,200 jobs each second!' };

  test('quotes the post that a draft repeats', () => {
    expect(rejection(['near-duplicate'], draft, { earlierPosts }).reason).toContain('"Our queue handles 2,200');
  });

  test('takes a threshold, and passes a draft that only meets it', () => {
    expect(refuses('near-duplicate', draft, { earlierPosts, nearDuplicate: 0.9 })).toBe(false);
    // The two share three of their five trigrams.
    const pair = [{ kind: 'post', body: 'ab' }, { earlierPosts: () => ['ab c'] }];
    expect(refuses('near-duplicate', pair[0], pair[1])).toBe(false);
    expect(refuses('near-duplicate', pair[0], { ...pair[1], nearDuplicate: 0.59 })).toBe(true);
  });
});

describe('the weighted-length gate', () => {
  test.each([
    ['letters', 'é'.repeat(280)],
    ['CJK', '字'.repeat(140)],
    ['joined emoji', '👩‍🔬'.repeat(140)],
    ['a link', `https://example.com/${'a'.repeat(300)} ${'x'.repeat(256)}`],
  ])('passes 280 and refuses 281, with %s', (_, body) => {
    expect(refuses('weighted-length', { body })).toBe(false);
    expect(rejection(['weighted-length'], { body: `${body}x` }).reason).toContain('281');
  });

  test('refuses a huge text without weighing it', () => {
    expect(rejection(['weighted-length'], { body: 'a.'.repeat(2501) }).reason).toContain('far over');
  });
});

describe('the trivial-gist gate', () => {
  test.each([
    ['FizzBuzz in Go', true],
    ['Reversing a string', true],
    ['The ternary operator', true],
    ['Hello, World!', true],
    ['A reverse proxy for string keys', false],
  ])('looks for an exercise in the title: %s', (title, refused) => {
    expect(refuses('trivial-gist', gist(title, code(8)))).toBe(refused);
  });

  test.each([
    ['five lines under a long description', `${code(9)}\n\`\`\`ts\n${code(5)}\n\`\`\`\nAfter.`, true],
    ['six lines', `About.\n\`\`\`ts\n${code(6)}\n\`\`\``, false],
    ['a shorter fence inside', `\`\`\`\`md\n\`\`\`\n${code(4)}\n\`\`\`\n\`\`\`\``, false],
    ['a block left open', `About.\n~~~\n${code(5)}`, true],
  ])('counts only lines of code: %s', (_, body, refused) => {
    expect(refuses('trivial-gist', gist('Backoff', body))).toBe(refused);
  });

  test('takes a minimum, and tells the writer of it', () => {
    const verdict = (lines, gistLines) => rejection(['trivial-gist'], gist('Backoff', code(lines)), { gistLines });
    expect([verdict(2, 2), verdict(10, 10), verdict(0, 0)]).toEqual([undefined, undefined, undefined]);
    expect(verdict(9, 10).reason).toContain('9 lines and needs at least 10');
    expect([0, 12, -1, 2.5].map((lines) => gateFields.gistLines.safeParse(lines).success)).toEqual([
      true,
      true,
      false,
      false,
    ]);
  });
});

describe('the list of gates', () => {
  const everywhere = ['restatement', 'exact-duplicate'];

  test.each([
    ['post', ['length', 'restatement', 'repetitive-title', 'exact-duplicate', 'near-duplicate', 'weighted-length']],
    ['comment', ['length', 'filler', ...everywhere, 'weighted-length']],
    ['gist', [...everywhere, 'trivial-gist']],
    ['project', everywhere],
    ['bug', everywhere],
    ['message', everywhere],
  ])('holds a %s only to the gates that are about it', (kind, expected) => {
    const failing = (gate) => {
      const body = gate === 'weighted-length' ? 'x'.repeat(281) : 'Great point';
      const context = { hasPublished: () => true, earlierPosts: () => [body] };
      return refuses(gate, { kind, title: 'Overview', body, source: body }, context);
    };
    expect(Object.keys(GATES).filter(failing)).toEqual(expected);
    expect(needsJudge(KINDS.regular.gates, { kind, body: '' })).toBe(expected !== everywhere);
  });

  test('runs in its own order, with the judge last and only if it is named', () => {
    expect(rejection(['judge', 'filler', 'length'], { body: 'Great point' }).gate).toBe('length');
    expect(needsJudge(KINDS.publisher.gates, { body: '' })).toBe(false);
  });
});
