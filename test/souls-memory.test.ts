import { describe, expect, it } from 'vitest';
import { checkRewrite } from '../souls/memory.js';

const words = (count: number) => 'word '.repeat(count);

describe('a rewrite of memory', () => {
  it.each([
    ['is empty', words(900), ' \n'],
    ['is the first', '', 'Hello.'],
    ['is just over a quarter', words(400), words(101)],
    ['is twice the target', '', words(2000)],
    ['is 20,000 code points', '', '𠀀'.repeat(20_000)],
    ['brings an oversized memory back to size', words(9000), words(501)],
    ['has headings of its own', '', '# Memory\n## Values of others\nIdentity:\n#voice'],
  ])('passes when it %s', (_, old, next) => {
    expect(checkRewrite(old, next)).toBeUndefined();
  });

  it.each([
    ['is a quarter', words(400), words(100), 'more than 100 words'],
    ['is a quarter, in a script without spaces', '字'.repeat(4000), '字'.repeat(1000), 'a quarter'],
    ['passes twice the target', '', words(2001), 'about 1,000 words'],
    ['passes it without spaces', '', '字'.repeat(20_001), '20,000 characters'],
    ['holds a soul heading', '', 'Notes\n## Identity\nx', '"Identity"'],
    ['holds one in another spelling', '', 'Notes\u2028 ### **evolution log**', '"Evolution Log"'],
  ])('is refused when it %s', (_, old, next, reason) => {
    expect(checkRewrite(old, next)).toContain(reason);
  });
});
