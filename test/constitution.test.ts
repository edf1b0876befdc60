import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import { gated, readConstitution } from '../constitution/gate.js';
import { sha256 } from '../runtime/hash.js';
import { InputError } from '../study/index.js';
import { folder, run } from './support/runs.js';
import { CONSTITUTION } from './support/scenes.js';

const NUMERALS = ['I', 'II', 'III', 'IV', 'V'];
const plain = (numeral) => `## Article ${numeral}`;

function charter(heading = plain, numerals = NUMERALS) {
  const articles = numerals.map((numeral, index) => `${heading(numeral, index + 1)}\n\nRule ${index + 1}.\n`);
  return ['# Charter\n', '## Preamble\n\nThe Steward keeps the peace.\n', ...articles].join('\n');
}

const saved = (text) => join(folder({ 'charter.md': text }), 'charter.md');
const read = (text, requiredParts = undefined) => readConstitution(saved(text), requiredParts);

describe('the structure of a constitution', () => {
  test.each([
    ['Article II: Rights', (numeral) => `## Article ${numeral}: Rights`],
    ['Article 2 — Rights', (_, number) => `### Article ${number} — Rights`],
    ['capitals at the top level', (numeral) => `# ARTICLE ${numeral}. RIGHTS`],
    ['lower case at the sixth', (numeral) => `###### article ${numeral.toLowerCase()}`],
    ['Art. Two', (_, number) => `## Art. ${['One', 'Two', 'Three', 'Four', 'Five'][number - 1]}`],
    ['bold, with a no-break space', (numeral) => `## **Article\u00a0${numeral}** ##`],
    ['underlined', (numeral) => `Article ${numeral}\n---`],
    ['Article Ⅱ', (_, number) => `## Article ${'ⅠⅡⅢⅣⅤ'[number - 1]}`],
    ['behind a number and a picture', (numeral, number) => `## ${number}. 📜 Article ${numeral}`],
    ['behind an anchor', (numeral, number) => `## <a id="a${number}"></a>Article ${numeral}`],
    ['with numbered subsections', (numeral, n) => `${plain(numeral)}\n### Article ${n}.1\n### Article ${n} Section 2`],
  ])('may have its headings spelled: %s', (_, heading) => {
    expect(read(charter(heading)).text).toContain('Rule 5.');
  });

  test('is not met by "Article III" in place of I and II', () => {
    expect(() => read(charter(plain, ['III', 'IV', 'V']))).toThrow('Article I is missing; Article II is missing');
  });

  test.each([
    [
      [...NUMERALS, 'VII'],
      'charter.md:27: the constitution fails its gate: Article VII stands where Article VI should',
    ],
    [['I', 'III', 'II', 'IV', 'V'], 'charter.md:11: the constitution fails its gate: Article III stands where'],
    [['I', 'I', 'II', 'III', 'IV', 'V'], 'Article I stands where Article II should'],
  ])('has no gap, swap or repeat: %j', (numerals, message) => {
    expect(() => read(charter(plain, numerals))).toThrow(message);
  });

  test.each(['', '### § 1', '---', '<!-- a --><!-- b -->', '&nbsp;', '\u200b', '-', '```\n```', '<br>', '...'])(
    'needs more than %j under a heading',
    (filler) => {
      expect(() => read(charter().replace('Rule 2.', filler))).toThrow(/charter.md:11: .*Article II has no text/);
    },
  );

  test('does not take an article at a lower level for the text of the Preamble', () => {
    const text = charter((numeral) => `### Article ${numeral}: Steward`).replace('The Steward keeps the peace.', '');
    expect(() => read(text)).toThrow('Preamble has no text under it');
  });

  test.each(['```\n## Article V\n```', '    ## Article V', '> ## Article V', '<!--\n## Article V\n-->', 'Article V'])(
    'does not count %j as a heading',
    (disguise) => {
      expect(() => read(charter().replace('## Article V', disguise))).toThrow('Article V is missing');
    },
  );

  test('names the Steward as a whole word', () => {
    expect(() => read(charter().replace('The Steward', 'Stewardship'))).toThrow('the Steward is never named');
  });

  test('is read whatever the depth of a quotation or a list', () => {
    expect(read(`${charter()}\n${'>'.repeat(9000)} a\n\n${'- '.repeat(9000)}a`).text).toContain('Rule 5.');
  });
});

describe('a charter of another shape', () => {
  test('needs its own parts, and no others', () => {
    const text = '# The Garden\n\n## 1. Purpose\nTo grow.\n\n## The rules of order\nTake turns.';
    expect(read(text, ['Purpose', 'Rules of Order']).text).toMatch(/^## 1. Purpose/);
    expect(() => read(text, ['Purpose', 'Pur', 'Appeals'])).toThrow('gate: Pur is missing; Appeals is missing.');
  });

  test('cannot have one heading stand for two parts, or its title for one', () => {
    expect(() => read('## Rules of order\nTake turns.', ['Rules', 'Rules of order'])).toThrow('gate: Rules is missing');
    expect(() => read('# Rules of the Garden\n## Purpose\nTo grow.', ['Rules'])).toThrow('Rules is missing');
  });

  test('keeps a first heading that is one of its parts', () => {
    expect(read('# Rules\n## Turns\nTake them.', ['Rules']).text).toMatch(/^# Rules/);
  });
});

describe('the identity of a constitution', () => {
  test('is the SHA-256 of the text in the prompt, which has no title', () => {
    expect(CONSTITUTION.text).toMatch(/^## Preamble/);
    expect(CONSTITUTION.hash).toBe(sha256(gated(CONSTITUTION)));
  });

  test('does not depend on the title, the line ends or a byte order mark', () => {
    const other = `\ufeff${charter().replace('Charter', 'Code').replaceAll('\n', '\r\n')}\r\n`;
    expect(read(other).hash).toBe(read(charter()).hash);
  });

  test('is lost with one changed word, or with an article that the structure does not need', () => {
    for (const text of [
      CONSTITUTION.text.replace('may veto', 'may not veto'),
      CONSTITUTION.text.split('## Article VII')[0],
    ]) {
      expect(() => gated({ ...CONSTITUTION, text })).toThrow('not the one that was pinned');
    }
  });
});

describe('a run', () => {
  const scenario = { ticks: 1, cohorts: [{ generate: 1, activity: 1, model: 'mine' }] };
  const model = () =>
    vi.fn(async () => ({ reply: { stop: 'end', content: [{ type: 'text', text: '<memory></memory>' }] } }));

  test('calls no model and makes no folder when the gate refuses', async () => {
    const [complete, out] = [model(), join(folder(), 'run')];
    const constitution = saved(charter(plain, ['I', 'II', 'III', 'IV']));
    const error = await run({ ...scenario, constitution }, { out, models: { mine: { complete } } }).catch((e) => e);
    expect(error).toBeInstanceOf(InputError);
    expect(error.message).toMatch(/charter.md: .*Article V is missing.*requiredParts/);
    expect(complete).not.toHaveBeenCalled();
    expect(existsSync(out)).toBe(false);
  });

  test('pins in its journal the text that the model is sent', async () => {
    const [complete, text] = [model(), '## Rules\nTake turns.'];
    const own = { ...scenario, constitution: saved(`# Ours\n${text}`), requiredParts: ['Rules'] };
    const { dir } = await run(own, { models: { mine: { complete } } });
    expect(complete.mock.calls[0][0].prefix.system).toContain(`# Constitution\n\n${text}\n\n# Communities`);
    expect(readFileSync(join(dir, 'events.ndjson'), 'utf8')).toContain(sha256(text));
  });
});
