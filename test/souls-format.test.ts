import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { oneLine } from '../runtime/text.js';
import { parseSoulJson } from '../souls/json.js';
import { parseSoul } from '../souls/markdown.js';
import { communitiesOf, slugOf } from '../souls/slug.js';
import { writeSoul } from '../souls/write.js';
import { nastyText, souls as soul } from '../study/testing/arbitraries.js';

const TIDY = `# ada

## Identity

I count things.

### On Sundays

I recount them.

## Values

- Candour: say it.
- Care: mean it.

## Interests

- community: tech
- type systems

## Voice

Dry.

## Boundaries

No insults.

## Evolution Log

- 2026-03-15: Started.
`;

const RUNS = { numRuns: 1000 };
const read = (text: string) => parseSoul(text).soul;
const kinds = (text: string) => parseSoul(text).warnings.map((warning) => warning.kind);
const logOf = (lines: string) => read(`## Evolution Log\n${lines}`).log;

const lead = fc.constantFrom(
  '',
  '\n## Values\n',
  '\n## Interests\ncommunity: ',
  '\n## Evolution Log\n',
  '\n- 2026-03-26: ',
);
const untidyFile = fc.array(fc.tuple(lead, nastyText)).map((parts) => parts.flat().join(''));

describe('a tidy soul', () => {
  it('is read without warnings and written back byte for byte', () => {
    expect(parseSoul(TIDY)).toEqual({
      soul: {
        name: 'ada',
        preface: '',
        identity: 'I count things.\n\n### On Sundays\n\nI recount them.',
        values: ['Candour: say it.', 'Care: mean it.'],
        interests: { communities: ['tech'], topics: ['type systems'] },
        voice: 'Dry.',
        boundaries: 'No insults.',
        extra: [],
        log: [{ date: '2026-03-15', note: 'Started.' }],
      },
      warnings: [],
    });
    expect(writeSoul(read(TIDY))).toBe(TIDY);
  });

  it('reads the same with a BOM, CRLF and trailing spaces', () => {
    expect(parseSoul(`\ufeff${TIDY.replaceAll('\n', ' \u00a0\r\n')}`)).toEqual(parseSoul(TIDY));
  });
});

describe('writing and reading back', () => {
  it('keeps the soul of any text', () => {
    fc.assert(
      fc.property(untidyFile, (text) => {
        expect(read(writeSoul(read(text)))).toEqual(read(text));
      }),
      RUNS,
    );
  });

  it('keeps any soul', () => {
    fc.assert(
      fc.property(soul, (given) => {
        expect(read(writeSoul(given))).toEqual(given);
      }),
      RUNS,
    );
  });

  it('keeps any one-line note added to the log', () => {
    fc.assert(
      fc.property(soul, nastyText.map(oneLine), (given, note) => {
        const grown = { ...given, log: [...given.log, { date: '2026-03-26', note }] };
        expect(read(writeSoul(grown))).toEqual(grown);
      }),
      RUNS,
    );
  });

  it('drops no word, wherever it stands', () => {
    fc.assert(
      fc.property(untidyFile, untidyFile, (before, after) => {
        expect(writeSoul(read(`${before} zebra ${after}`))).toContain('zebra');
      }),
      RUNS,
    );
  });

  it('leaves a backslash that escapes nothing', () => {
    expect(read('## Voice\n\\alpha\n\\## Values').voice).toBe('\\alpha\n## Values');
  });
});

describe('untidy headings', () => {
  it.each([
    '## VoIce',
    '### Voice',
    '# Voice',
    '**Voice**',
    '**Voice:**',
    'Voice:',
    '## 4. Voice ##',
    '##Voice',
    'Voice\n-----',
  ])('takes %j for a heading', (heading) => {
    const text = TIDY.replace('## Voice', heading);
    expect(read(text)).toEqual(read(TIDY));
    expect(kinds(text)).toEqual(['with an unusual heading']);
  });

  it.each(['### Voice', '# Voice', '**Voice**', 'Voice:'])('takes %j for text when "## Voice" exists', (line) => {
    expect(read(`# a\n## Identity\n${line}\nx\n## Voice\ny`)).toMatchObject({ identity: `${line}\nx`, voice: 'y' });
  });

  it('reads a heading and its text on one line, in a file with no ## sections', () => {
    expect(read('ada\n===\n**Identity:** I count.\nVoice: Dry.')).toMatchObject({
      name: 'ada',
      identity: 'I count.',
      voice: 'Dry.',
    });
    expect(read('## Identity\nVoice: Dry.').voice).toBe('');
  });

  it('keeps a preface and unknown sections, and joins a repeated one', () => {
    const text = '# a\nHello.\n## Voice\nx\n## Habits\ny\n## Voice\nz';
    expect(read(text)).toMatchObject({ preface: 'Hello.', voice: 'x\n\nz', extra: [{ heading: 'Habits', text: 'y' }] });
    expect(parseSoul(text).warnings).toMatchObject([
      { kind: 'with a missing section', message: 'Missing or empty: Identity, Values, Interests, Boundaries.' },
      { kind: 'with no community' },
      { kind: 'with an unknown section', line: 5 },
      { kind: 'with a repeated section', line: 7 },
    ]);
  });
});

describe('untidy lists', () => {
  it('takes any bullet or none, and keeps indented lines with their item', () => {
    const { values } = read('## Values\n1. **One**: a\n   b\n* Two\n  - c\n\nThree\n---');
    expect(values).toEqual(['**One**: a\nb', 'Two\n- c', 'Three']);
  });

  it.each([
    ['community: art', ['art']],
    ['- **community: chess**', ['chess']],
    ['- **Community:** Ethics (old, new), History of Maps', ['ethics']],
    ['- **Community**: Folk\u2011Music', ['folk-music']],
    ['-\u00a0community:\u00a0law - mostly torts', ['law']],
    ['- community: law\u2014mostly torts', ['law']],
    ['- community: maps & map making', ['maps']],
    ['- community: art\n- community: Art (again)\n- community: ???', ['art']],
    ['- Communities: art (ink, oil), law', ['art', 'law']],
    ['- Communities:\n  - art\n  - law', ['art', 'law']],
    ['- **Community Gardens**: who waters them', []],
  ])('finds the communities in %j', (lines, slugs) => {
    expect(communitiesOf(read(`## Interests\n${lines}`))).toEqual(slugs);
  });

  it('makes slugs in any script', () => {
    expect(['哲学', 'हिन्दी कविता', 'Cafe\u0301_Talk'].map(slugOf)).toEqual(['哲学', 'हिन्दी-कविता', 'café-talk']);
  });

  it('makes a short, stable slug of any label', () => {
    fc.assert(
      fc.property(fc.oneof(nastyText, fc.string({ unit: 'grapheme', maxLength: 200, size: 'max' })), (label) => {
        const slug = slugOf(label);
        expect(slug).toMatch(/^(?:[\p{L}\p{N}\p{M}]+(?:-[\p{L}\p{N}\p{M}]+)*)?$/u);
        expect([...slug].length).toBeLessThanOrEqual(50);
        expect(slugOf(slug)).toBe(slug);
      }),
      RUNS,
    );
  });
});

describe('an untidy log', () => {
  it.each([
    '**2026-03-26**: Grew.',
    '**2026-03-26:** Grew.',
    '**2026-03-26: Grew.**',
    '**Date: 2026-03-26**\nGrew.',
    '**Date:** 2026-03-26\nGrew.',
    '### 2026-03-26\n\nGrew.',
    '- **2026-03-26** – Grew.',
    '- [2026-03-26] Grew.',
    '- 2026\u201103\u201126: Grew.',
    '- 2026-03-26: 2026-03-26: Grew.',
    '- 2026/3/26 - Grew.',
    '- 26.03.2026: Grew.',
    '- 03/26/2026: Grew.',
    '- Thursday, March 26th, 2026: Grew.',
    '- 26-MAR-2026: Grew.',
  ])('finds the date in %j', (lines) => {
    expect(logOf(lines)).toEqual([{ date: '2026-03-26', note: 'Grew.' }]);
  });

  it('leaves no space at the end of a line where it takes a marker away', () => {
    expect(logOf('**2026-03-26: Grew **\nA lot.')).toEqual([{ date: '2026-03-26', note: 'Grew\nA lot.' }]);
  });

  it('gives a bare date the lines under it, up to the next date', () => {
    expect(logOf('**2026-03-26**\n* What: a\n* Why: b\n- 2026-03-27: c\nLoose.')).toEqual([
      { date: '2026-03-26', note: '* What: a\n* Why: b' },
      { date: '2026-03-27', note: 'c' },
      { date: '', note: 'Loose.' },
    ]);
  });

  it.each([
    ['03/04/2026: Grew.', 'with an ambiguous date', 'could be 2026-04-03 or 2026-03-04'],
    ['2026-02-30: Grew.', 'with an undated log line', 'not a day of the calendar'],
    ['Last spring: Grew.', 'with an undated log line', 'does not start with a full date'],
  ])('keeps %j undated and says why', (note, kind, cause) => {
    const parsed = parseSoul(`${TIDY}- ${note}`);
    expect(parsed.soul.log.at(-1)).toEqual({ date: '', note });
    expect(parsed.warnings).toEqual([{ kind, message: expect.stringContaining(cause), line: 32 }]);
  });
});

describe('SOUL.json', () => {
  const fromJson = (value: unknown) => parseSoulJson(JSON.stringify(value), 'SOUL.json');

  it('gives the same soul as Markdown', () => {
    const { log, preface: _, extra: __, ...fields } = read(TIDY);
    const json = { ...fields, voice: ' Dry.\r\n', evolution_log: [{ ...log[0], date: '15 March 2026' }] };
    expect(fromJson(json)).toEqual(parseSoul(TIDY));
  });

  it('keeps unknown keys, at any level, as extra sections', () => {
    const json = { Voice: 'x', age: 3, interests: { games: ['go'] }, evolution_log: [{ note: 'a', mood: 'b' }] };
    expect(fromJson(json).soul.extra).toEqual([
      { heading: 'Voice', text: 'x' },
      { heading: 'age', text: '3' },
      { heading: 'interests.games', text: '- go' },
      { heading: 'evolution_log[0].mood', text: 'b' },
    ]);
  });

  it('takes null for a missing field, and text that looks like a heading for text', () => {
    expect(fromJson({ voice: null, identity: '## Voice\nx' }).soul).toMatchObject({
      voice: '',
      identity: '## Voice\nx',
    });
  });

  it.each([
    ['{"values": "a"}', 'SOUL.json: "values" has the wrong type. Write it as a list'],
    ['{"interests": {"topics": ["a", 1]}}', '"interests.topics[1]" has the wrong type. Write it as text'],
    ['[]', 'the soul has the wrong type. Write it as one object'],
    ['{}', 'this soul is empty'],
    ['{"name": "a",}', 'SOUL.json: this is not valid JSON'],
  ])('refuses %s with the place and a remedy', (text, message) => {
    expect(() => parseSoulJson(text, 'SOUL.json')).toThrow(message);
  });
});
