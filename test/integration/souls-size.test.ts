import { describe, expect, it } from 'vitest';
import { parseSoul } from '../../souls/markdown.js';
import { writeSoul } from '../../souls/write.js';

describe('a file at the size limit', () => {
  it.each([' ', '\\', '*', '(', 'x\n', '\u0301\u0316'])('is read to its end when it repeats %j', (unit) => {
    const run = unit.repeat(2 ** 18 / unit.length);
    const { soul } = parseSoul(`## Interests\ncommunities: ${run}x\n## Evolution Log\n2026-03-26${run}end`);
    expect(writeSoul(soul).trimEnd().slice(-3)).toBe('end');
  });
});
