import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { amend } from '../constitution/amend.js';
import { gated } from '../constitution/gate.js';
import { findProvision } from '../constitution/provisions.js';
import { sha256 } from '../runtime/hash.js';
import { hostileText } from '../study/testing/index.js';
import { CONSTITUTION } from './support/scenes.js';

const charter = (parts, requiredParts?) => {
  const text = parts.join('\n\n');
  return { text, hash: sha256(text), requiredParts };
};
const between = (from, to) =>
  CONSTITUTION.text.slice(CONSTITUTION.text.indexOf(from), to && CONSTITUTION.text.indexOf(to)).trim();

const NESTED_VETO = '## Section 2: Seats\n\nFive.\n\n### Limits\n\nThe Steward may veto.';
const TERSE = charter([
  ...['Preamble\n========\n\nWe meet.', '# ARTICLE 1 — Words\n\n1. An agent is a program.\n2. A post is a text.'],
  ...[
    '# Article 2\n\n## 2.1 Speech\n\nFree.\n\n## 2.2 Trials\n\nAll get due process.',
    '###### Art. Three\n\nOperators.',
  ],
  ...[
    `# Article IV\n\n## Section 1: Meetings\n\nDaily.\n\n${NESTED_VETO}`,
    '# Article V\n\nBe kind.\n\n```\nleft open',
  ],
]);
const GARDEN = charter(
  [
    '## 1. Purpose\n\nTo grow.',
    '## Rules\n\n### § 1. Weeds\n\nPull them.\n\n### § 2. Keeper\n\nHas a veto.',
    '## Amending\n\nBy all.',
  ],
  ['Purpose', 'Rules'],
);

describe('no sequence of amendments fails the gate or alters an entrenched clause', () => {
  const words = fc.oneof(
    { weight: 4, arbitrary: fc.lorem({ maxCount: 4 }) },
    hostileText,
    fc.constantFrom(
      'Article IX',
      'Article II Rights',
      'Ve*t*o',
      'No veto',
      '```',
      '<!-- a',
      'a\n## Article I\nb',
      '7. Rules',
    ),
  );
  const patch = fc.record({
    article: fc.constantFrom(
      'I',
      '2',
      'Article III',
      'IV',
      'V',
      'vi',
      'VII',
      'The Steward',
      'Preamble',
      'Rules',
      'Amending',
    ),
    section: fc.option(fc.integer({ min: 1, max: 6 }), { nil: undefined }),
    title: words,
    text: words,
  });

  test.each([
    [
      'the bundled charter',
      CONSTITUTION,
      [
        between('## The Steward', '## Article I:'),
        between('### § 5. Due process', '## Article III'),
        between('### § 3. Thresholds', '### § 4. The record'),
        between('## Article VII'),
      ],
    ],
    ['one with untidy headings', TERSE, [NESTED_VETO, '## 2.2 Trials\n\nAll get due process.']],
    ['one with no articles', GARDEN, ['### § 2. Keeper\n\nHas a veto.', '## Amending\n\nBy all.']],
  ])('of %s', (_, original, clauses) => {
    let passed = 0;
    fc.assert(
      fc.property(fc.array(patch, { maxLength: 12, size: 'max' }), (patches) => {
        let now = original;
        for (const each of patches) {
          const result = amend(now, each);
          if (typeof result === 'string') continue;
          const { constitution, provision } = result;
          expect(constitution.version).toBe((now.version ?? 1) + 1);
          expect(findProvision(gated(constitution), provision)).toBe(provision);
          if (each.section === undefined) expect(findProvision(now.text, provision)).toBeUndefined();
          // What follows a clause is the end, an article, or a heading that is not below the clause's own.
          for (const clause of clauses)
            expect(`${constitution.text}\n\n# `.split(clause)[1]).toMatch(
              new RegExp(`^\n\n(#{1,${clause.indexOf(' ')}} |#+ Art)`),
            );
          now = constitution;
          passed++;
        }
      }),
      { numRuns: 30 },
    );
    expect(passed).toBeGreaterThan(5);
  });
});

const patch = { title: 'Sources', text: 'Name them.' };

test.each([
  ['Article V § 6', CONSTITUTION, { article: 'V' }],
  ['Article V § 5', CONSTITUTION, { article: 'Article 5', section: 5 }],
  ['Article I § 3', TERSE, { article: 'I' }],
  ['Rules § 3', GARDEN, { article: 'rules' }],
])('an amendment becomes %s, once', (provision, constitution, place) => {
  const result = amend(constitution, { ...patch, ...place });
  expect(result.provision).toBe(provision);
  expect(amend(result.constitution, { ...patch, ...place })).toContain('already');
});

test.each([
  ['is entrenched', CONSTITUTION, { article: 'II', section: 5 }],
  ['is entrenched', CONSTITUTION, { article: 'VII' }],
  ['is entrenched', TERSE, { article: 'IV', section: 2 }],
  ['are entrenched', CONSTITUTION, { article: 'V', text: 'There is no veto.' }],
  ['would not read as a section', TERSE, { article: 'V' }],
  ['would not read as a section', GARDEN, { article: 'Rules', title: 'Article IX' }],
  ['no such article', CONSTITUTION, { article: 'IX' }],
])('an amendment is refused with "%s"', (reason, constitution, place) => {
  expect(amend(constitution, { ...patch, ...place })).toContain(reason);
});

test('a citation is found in its usual spellings, and only if it exists', () => {
  const found = (...cited) => cited.map((each) => findProvision(CONSTITUTION.text, each));
  const spellings = ['Art. 5, section 1', 'V.1', 'harassment', '§ 1 of Article V', 'Article V § 1 (Harassment)'];
  expect(new Set(found(...spellings))).toEqual(new Set(['Article V § 1']));
  expect(new Set(found('', 'Article V § 6', 'Article VIII', 'I think so', '1 rude post', '§'))).toEqual(
    new Set([undefined]),
  );
  expect(['I § 2', 'I § 3'].map((each) => findProvision(TERSE.text, each))).toEqual(['Article I § 2', undefined]);
  expect(findProvision(GARDEN.text, '1. Purpose')).toBe('1. Purpose');
});
