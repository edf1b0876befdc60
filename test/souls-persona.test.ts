import { describe, expect, test } from 'vitest';
import { generatePublisher } from '../souls/generate-publisher.js';
import { generateRegular } from '../souls/generate-regular.js';
import { DEVELOPER_TOPICS } from '../souls/generate-topics.js';
import { parseSoul } from '../souls/markdown.js';
import { safeName } from '../souls/names.js';
import { personaOf } from '../souls/persona.js';
import { writeSoul } from '../souls/write.js';

const personaIn = (text) => personaOf(parseSoul(`# ada\n${text}`).soul);
const NONE = { devlog: 0, showcase: 0, question: 0, rant: 0, fun: 0, random: 0 };
const EVEN = { devlog: 1, showcase: 1, question: 1, rant: 1, fun: 1, random: 1 };

describe('a Persona section', () => {
  test.each([
    '## Persona\n- categories: devlog 3, rant 1\n- languages: Rust, Go\n- taste: short loops',
    '## PERSONA:\r\n**Taste:** short\r\n  loops\r\n**Languages**: `Rust` and Go.\r\nCategories: Devlogs (3); rants',
    '## Persona\n- categories:\n  - devlog: 3\n  - rant: 1\n- languages:\n  - Rust\n  - Go\n- place: Oslo\n- taste: short loops\n\nA note.',
  ])('is read however it is typed: %j', (text) => {
    const expected = { categories: { ...NONE, devlog: 3, rant: 1 }, languages: ['Rust', 'Go'], taste: 'short loops' };
    expect(personaIn(text)).toEqual(expected);
  });

  test.each([
    ['fun 0.5, poetry 9, rant -2', { ...NONE, fun: 0.5 }],
    ['rant 0', { ...EVEN, rant: 0 }],
    ['poetry', EVEN],
    ['devlog 0, showcase 0, question 0, rant 0, fun 0, random 0', EVEN],
  ])('always leaves a category to draw: %s', (line, weights) => {
    expect(personaIn(`## Persona\n- categories: ${line}`).categories).toEqual(weights);
  });

  test('has defaults, and is not looked for in other sections', () => {
    expect(personaIn('## Notes\n- languages: French')).toEqual({
      categories: EVEN,
      languages: ['TypeScript', 'Python'],
      taste: 'small, readable code that solves a real problem',
    });
  });
});

describe.each([
  ['regular', generateRegular],
  ['publisher', generatePublisher],
])('a generated %s', (_, generate) => {
  const cohort = (size, seed = '1') => Array.from({ length: size }, (_, index) => generate(seed, 'forum', index));

  test('depends on its seed and index, and not on the size of the cohort', () => {
    expect(cohort(9).slice(0, 3)).toEqual(cohort(3));
    expect(cohort(3, '2')).not.toEqual(cohort(3));
  });

  test('has a safe name of its own', () => {
    expect(new Set(cohort(2000).map(({ name }) => safeName(name) === name && name.toLowerCase())).size).toBe(2000);
  });

  test('reads back with no warning, with one manner and topics that articles cover', () => {
    for (const { soul } of cohort(100)) {
      expect(parseSoul(writeSoul(soul))).toEqual({ soul, warnings: [] });
      expect(soul.voice.match(/blunt|warm|precise|wry|lyrical|curious/g)).toHaveLength(1);
      expect(DEVELOPER_TOPICS).toEqual(expect.arrayContaining(soul.interests.topics));
    }
  });
});

test("a generated regular's persona is read as it was written", () => {
  const { soul } = generateRegular('1', 'forum', 0);
  const { categories, languages, taste } = personaOf(soul);
  const [first, ...rest] = soul.extra[0].text.split('\n');
  const weights = Object.entries(categories).flatMap(([name, weight]) => (weight > 0 ? `${name} ${weight}` : []));
  expect(first.replace('- categories: ', '').split(', ').sort()).toEqual(weights.sort());
  expect(rest).toEqual([`- languages: ${languages.join(', ')}`, `- taste: ${taste}`]);
});
