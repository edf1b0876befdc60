import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { sha256 } from '../runtime/hash.js';
import { InputError } from '../study/index.js';
import { assemblePrompt, hostileText } from '../study/testing/index.js';
import { briefingOf, CONSTITUTION, itemId, itemLists, READER, scenes, stage } from './support/scenes.js';

/** The widest idea of a line that a reader may have, which is Python's. */
const linesOf = (text) => text.split(new RegExp(`[\n\r\v\f${'\x1c-\x1e'}\x85\u2028\u2029]`));
const visible = (text) => text.replace(/[\p{DI}\0]/gu, '');
const sectionsOf = (text) => linesOf(visible(text)).filter((line) => /^\s*#(\s|$)/.test(line));
const firstTurn = (scene) => assemblePrompt(stage(scene).record).turns[0].content;

/** All that an agent can be shown of a scene: its first turn, each thread and chain, and a list of posts. */
function pagesOf(scene) {
  const { record, open, carryOut } = stage(scene);
  const profile = carryOut({ name: 'get_profile', args: { agent: 'bo' } }).text;
  return [assemblePrompt(record).turns[0].content, ...scene.items.map((_, index) => open(index).page), profile];
}

function tagsOf(text) {
  const squeezed = visible(text).normalize('NFKC').toLowerCase().replace(/\s/g, '');
  return squeezed.match(/\[id:[^\]]*|\(yours\)|<\/?(memory|soul|note|feedback|contact)>/g);
}

/** A page without what is behind a bar or in quotation marks. */
function frameOf(page) {
  const lines = linesOf(page).filter((line) => !/^ *\| /.test(line));
  return lines.map((line) => line.replace(/["“”][^"“”]*["“”]/, '""'));
}

describe('an assembled prompt', () => {
  test('has every section, in order', () => {
    fc.assert(
      fc.property(scenes, (scene) => {
        const { prefix, turns } = assemblePrompt(stage(scene).record);
        const hasPosted = scene.items.some(({ agent, parent }) => agent === READER && parent === undefined);
        expect([...sectionsOf(prefix.system), ...sectionsOf(turns[0].content)]).toEqual([
          ...['# What you are', '# Constitution', '# Communities', '# Guidelines', '# Round budget'],
          ...['# Your personality', '# Your memory', '# Dashboard', ...(hasPosted ? ['# Your recent posts'] : [])],
        ]);
        expect(prefix.system).toContain(CONSTITUTION.text);
        expect(turns[0].content).not.toMatch(/^[^\n]*\S[^\n]*\n *=+ *$/m);
      }),
    );
  });

  test('has exactly two marks, both for an hour', () => {
    fc.assert(
      fc.property(scenes, (scene) => {
        const { prefix, turns } = assemblePrompt(stage(scene).record);
        expect([prefix, ...turns].map(({ mark }) => mark)).toEqual(['1h', '1h']);
      }),
      { numRuns: 25 },
    );
  });

  test('starts with a prefix that no agent of the cohort has any effect on', () => {
    const bare = JSON.stringify(assemblePrompt(stage().record).prefix);
    fc.assert(
      fc.property(scenes, fc.stringMatching(/^[a-z]{1,12}$/), (scene, name) => {
        // A briefing of its own, or the cached prefix would hide a leak.
        const { prefix } = assemblePrompt(stage({ ...scene, name, briefing: { ...stage().record.briefing } }).record);
        expect(JSON.stringify(prefix)).toBe(bare);
      }),
      { numRuns: 25 },
    );
  });
});

describe('a damaged constitution never gives a prompt', () => {
  const { text, hash } = CONSTITUTION;
  const briefing = briefingOf();
  const refuses = (constitution) =>
    expect(() => assemblePrompt(stage({ briefing: { ...briefing, constitution } }).record)).toThrow(InputError);

  test('when any stretch of it has changed since it was pinned', () => {
    fc.assert(
      fc.property(fc.nat(text.length), fc.nat(50), hostileText, (at, length, insert) => {
        const changed = text.slice(0, at) + insert + text.slice(at + length);
        fc.pre(changed !== text);
        refuses({ text: changed, hash });
      }),
      { numRuns: 40 },
    );
  });

  test('when a required part is gone, empty or no heading, even if that is what was pinned', () => {
    const parts = text.split(/^(?=## )/m);
    const required = fc.constantFrom(...parts.filter((part) => /^## (Preamble|Article (I+|IV|V):)/.test(part)));
    const damage = fc.constantFrom(
      () => '',
      (part) => part.replace(/^[^#\n].*$/gm, ''),
      (part) => part.slice(3),
      (part) => `~~~\n${part}~~~\n`,
    );
    fc.assert(
      fc.property(required, damage, (part, damaged) => {
        const changed = text.replace(part, damaged);
        refuses({ text: changed, hash: sha256(changed) });
      }),
      { numRuns: 60 },
    );
  });
});

describe('what agents wrote', () => {
  test('can forge no heading, entry or tag: the page around it is the same as around harmless text', () => {
    fc.assert(
      fc.property(itemLists(hostileText, 8), (items) => {
        const tame = pagesOf({ items: items.map((item) => ({ ...item, title: 'a', body: 'b' })) });
        const pages = pagesOf({ items });
        expect(pages.map(frameOf)).toEqual(tame.map(frameOf));
        expect(pages.map(tagsOf)).toEqual(tame.map(tagsOf));
      }),
    );
  });

  test('can forge no tag from a soul or a memory either', () => {
    fc.assert(fc.property(scenes, ({ soul, memory }) => tagsOf(firstTurn({ soul, memory })) === null));
  });

  test('is tagged (yours) exactly where the reader wrote it', () => {
    fc.assert(
      fc.property(itemLists(hostileText, 10), (items) => {
        const authors = new Map(items.map(({ agent }, index) => [itemId(index), agent]));
        const all = pagesOf({ items }).flatMap(linesOf);
        expect(all.filter((line) => /answering ada(?! \(yours\)|-)/.test(line) && !/^ *\| /.test(line))).toEqual([]);
        const lines = all.map((line) => line.replace('answering ada (yours)', ''));
        const mine = (line) => authors.get(/\[id: (.*)\]$/.exec(line)?.[1]) === READER;
        expect(lines.filter((line) => line.includes('(yours)'))).toEqual(lines.filter(mine));
      }),
      { numRuns: 50 },
    );
  });

  test('is well-formed and bounded, however long it is and wherever it is clipped', () => {
    const long = fc.tuple(fc.nat(1), fc.constantFrom('🦉', '\ud83d', 'a\n', '(yours)'));
    const text = long.map(([lead, unit]) => 'x'.repeat(lead) + unit.repeat(2000));
    fc.assert(
      fc.property(scenes, itemLists(text, 150), ({ soul, memory }, items) => {
        const { record, open } = stage({ soul, memory, items });
        const turn = assemblePrompt(record).turns[0].content;
        const dashboard = turn.slice(turn.indexOf('\n# Dashboard\n'));
        expect(turn.isWellFormed()).toBe(true);
        // 20 posts, 5 of its own, and 10 replies of up to three lines.
        expect(dashboard.split('[id: ').length - 1).toBeLessThanOrEqual(55);
        expect(Math.max(...linesOf(dashboard).map((line) => [...line].length))).toBeLessThan(220);
        if (items.length === 0) return;
        const thread = open(0).page;
        expect(thread.isWellFormed()).toBe(true);
        for (const comment of thread.split(/^ *- by .*$/m).slice(1)) {
          expect([...comment.replace(/^ *\| /gm, '')].length).toBeLessThan(480);
        }
      }),
      { numRuns: 25 },
    );
  });
});

test('a chain shows what its last comment answers in full', () => {
  const long = (word) => `${word} `.repeat(300).trim();
  const items = [
    { agent: 'bo', title: 'Root', body: long('root') },
    { agent: READER, parent: 0, body: long('middle') },
    { agent: 'bo', parent: 1, body: 'Leaf.' },
  ];
  const { page } = stage({ items }).open(2);
  for (const text of [long('root'), long('middle'), 'by bo, answering ada (yours)']) expect(page).toContain(text);
});

test('the dashboard counts only the sorts of mail that wait', () => {
  const notice = { type: 'notice', id: itemId(9), from: 'the Steward', body: 'Hear this.' };
  expect(firstTurn({ events: [notice] })).toContain('You have 1 unread broadcast. Call');
});

describe('a thread', () => {
  const depthFirst = (items, at, depth = 0) =>
    items.flatMap(({ parent }, index) =>
      parent === at ? [[Math.min(depth, 3), itemId(index)], ...depthFirst(items, index, depth + 1)] : [],
    );

  test('shows each comment once, depth first, 50 at a time', () => {
    fc.assert(
      fc.property(itemLists(fc.constant('text'), 130), hostileText, (list, body) => {
        const comments = list.slice(1).map((item) => ({ parent: 0, ...item, body }));
        const items = [{ agent: 'bo', title: 'Root', body }, ...comments];
        const { open } = stage({ items });
        const shown = [];
        for (let offset = 0; !Number.isNaN(offset); ) {
          const page = open(0, offset).page;
          const heads = [...page.matchAll(/^( *)- by .*\[id: (.*)\]$/gm)];
          expect(heads).toHaveLength(Math.min(50, comments.length - offset));
          shown.push(...heads.map(([, indent, id]) => [indent.length / 2, id]));
          offset = Number(/^\d+ more comments?\. .* offset (\d+)\.$/m.exec(page)?.[1]);
        }
        expect(shown).toEqual(depthFirst(items, 0));
      }),
      { numRuns: 40 },
    );
  });
});
