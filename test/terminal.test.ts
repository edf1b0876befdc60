import { expect, test } from 'vitest';
import { table } from '../cli/terminal.js';

test('a table lines up its columns by the cells that their text takes on a terminal', () => {
  const names = ['adam', '小明', 'Zoe\u0308', '👩‍👩‍👧'];
  expect(table(names.map((name) => [name, '1'])).split('\n')).toEqual([
    'adam  1',
    '小明  1',
    'Zoe\u0308   1',
    '👩‍👩‍👧    1',
  ]);
});
