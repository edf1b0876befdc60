import fc from 'fast-check';
import { expect, test } from 'vitest';
import { compile, ln } from '../runtime/formula.js';

const VALUES = { 'a.n': 3, 'a.text': 'left', 'a.yes': true, 'a.first name': 'Ada' };
const NAMES = {
  find: (name) => (Object.hasOwn(VALUES, name) ? { type: typeof VALUES[name], read: () => VALUES[name] } : undefined),
  list: () => Object.keys(VALUES),
};

test.each([
  ['1/2', 0.5],
  ['1 + 2 * a.n - -1', 8],
  ['a.n > 2 and a.text == "left"', true],
  ['a.n < 2 or not a.yes', false],
  ['a.n > 2 && a.n != 4', true],
  ['if(a.text != "left", 1, 2) + a.yes', 3],
  ['a.yes == 1 ? abs(0 - 4) : 0', 4],
  ['min(a.n, 2, 7) + max(1, sqrt(16))', 6],
  ['a["first name"] == "Ada"', true],
  ['log(1)', 0],
])('%s is %s', (text, value) => {
  expect(compile(text, NAMES).read({})).toBe(value);
});

test.each([
  ['a.txt', 'Did you mean "a.text"?'],
  ['sqr(4)', 'Did you mean "sqrt"?'],
  ['a.text + 1', 'a text, where it needs a number'],
  ['a.text == 1', 'compares a text with a number'],
  ['if(1, 2)', 'three values'],
  ['abs(1, 2)', 'one value'],
  ['2 ^ 3', 'no operator here'],
  ['2 ** 3', /cannot be read|no operator here/],
  ['1 +', 'cannot be read'],
  ['if a.yes then 1 else 2', 'such as if('],
  ['a[a.text]', 'not written as'],
  ['constructor.constructor("return 1")()', /does not exist|not written as/],
  ['a.__proto__', 'does not exist'],
  ['toString(1)', 'does not exist'],
  ['[1, 2]', 'one expression'],
  ['('.repeat(2000), 'longer than'],
])('%.40s is refused', (text, message) => {
  expect(() => compile(text, NAMES)).toThrow(message);
});

test('log agrees with the built-in one to 14 digits, and has these very bits', () => {
  fc.assert(
    fc.property(
      fc.double({ min: 1e-300, max: 1e300, noNaN: true }),
      (value) => Math.abs(ln(value) - Math.log(value)) <= 1e-14 * Math.abs(Math.log(value)),
    ),
  );
  expect([ln(2), ln(0), ln(-1)]).toEqual([Math.LN2, Number.NaN, Number.NaN]);
});
