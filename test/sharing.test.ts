import fc from 'fast-check';
import { expect, test } from 'vitest';
import { SmallSet } from '../runtime/small-set.js';
import { forum } from './support/forum.js';

const READERS = ['ann', 'bob', 'cy', 'dee', 'eve'];
const lenses = fc.array(fc.record({ reader: fc.constantFrom(...READERS), hideScores: fc.boolean() }), {
  maxLength: 12,
});

/** A thread that Ann wrote, Bob and Cy answered, and Eve reads with Bob blocked. */
function scene() {
  const f = forum(Object.fromEntries(READERS.map((name) => [name, []])));
  const id = f.post('ann', 'Tolls');
  f.visit('dee');
  f.comment('cy', f.comment('bob', id));
  f.do('dee', 'cast_vote', { target: id, value: 1 });
  f.do('eve', 'manage_block', { agent: 'bob', action: 'block' });
  return { f, id };
}

const pageFor = ({ f, id }, { reader, hideScores }) => f.do(reader, 'get_content', { id }, { hideScores }).page;

test('a thread reads the same to an agent whoever has opened it before', () => {
  fc.assert(
    fc.property(lenses, (all) => {
      const shared = scene();
      expect(all.map((lens) => pageFor(shared, lens))).toEqual(all.map((lens) => pageFor(scene(), lens)));
    }),
  );
});

test('a thread shows a change to its next reader, and marks what is the reader’s own', () => {
  const shared = scene();
  const read = (reader) => pageFor(shared, { reader, hideScores: false });
  expect(read('dee')).not.toContain('(yours)');
  expect(read('ann')).toContain('(yours)');
  shared.f.comment('ann', shared.id, 'One more thing.');
  expect(read('dee')).toContain('One more thing.');
});

test('a dashboard is the same whoever else was given one at that moment', () => {
  fc.assert(
    fc.property(lenses, (all) => {
      const { f } = scene();
      const peek = (on, { reader, hideScores }) => on.peek(reader, { hideScores });
      expect(all.map((lens) => peek(f, lens))).toEqual(all.map((lens) => peek(scene().f, lens)));
    }),
  );
});

test('a small set holds what a Set would, in the same order', () => {
  const change = fc.tuple(fc.constantFrom('add', 'add', 'delete'), fc.nat(14));
  fc.assert(
    fc.property(fc.array(change, { maxLength: 60, size: 'max' }), (changes) => {
      const [small, plain] = [new SmallSet(), new Set()];
      for (const [method, item] of changes) {
        expect(small.has(item)).toBe(plain.has(item));
        for (const set of [small, plain]) set[method](item);
        expect([small.size, ...small]).toEqual([plain.size, ...plain]);
      }
    }),
  );
});
