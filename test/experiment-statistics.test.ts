import { expect, test } from 'vitest';
import { holm, paired, seedsNeeded } from '../study/experiment/statistics.js';

test("a contrast is Student's paired t-test, as on his own sleep data", () => {
  const first = [0.7, -1.6, -0.2, -1.2, -0.1, 3.4, 3.7, 0.8, 0, 2];
  const second = [1.9, 0.8, 1.1, 0.1, -0.1, 4.4, 5.5, 1.6, 4.6, 3.4];
  expect(paired(second, first)).toMatchObject({
    pairs: 10,
    difference: expect.closeTo(1.58, 9),
    low: expect.closeTo(0.7001142, 6),
    high: expect.closeTo(2.4598858, 6),
    rawP: expect.closeTo(0.002833, 6),
  });
});

test.each([
  ['one seed', [3], [1], { pairs: 1, difference: 2, low: null, high: null, rawP: null }],
  ['equal arms', [1, 2], [1, 2], { difference: 0, low: 0, high: 0, rawP: 1 }],
  ['a constant difference', [0.3, 1.3, 7.3], [0.1, 1.1, 7.1], { sd: 0, rawP: 0.25 }],
  ['a metric with no value', [null, 1], [1, null], { pairs: 0, difference: null, rawP: null }],
  ['a seed with no value', [5, null, 9], [1, 100, 3], { pairs: 2, difference: 5 }],
])('%s gives what can be known, and a note', (_, arm, baseline, expected) => {
  expect(paired(arm, baseline)).toMatchObject({ ...expected, note: expect.any(String) });
});

test("Holm's correction steps down, and counts only the tests that could be made", () => {
  expect(holm([0.01, null, 0.04, 0.03, 0.5])).toEqual([0.04, null, 0.09, 0.09, 0.5]);
  expect(holm([null])).toEqual([null]);
});

test('the seeds needed are those of the power tables, and more for more contrasts', () => {
  expect([0.2, 0.5, -0.8, 1].map((effect) => seedsNeeded(effect, 1, 1))).toEqual([199, 34, 15, 10]);
  expect(seedsNeeded(0.5, 1, 5)).toBeGreaterThan(45);
});
