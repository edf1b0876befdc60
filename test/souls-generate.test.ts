import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { generateCharacter } from '../souls/generate.js';
import { parseSoul } from '../souls/markdown.js';
import { safeName } from '../souls/names.js';
import { TOPICS } from '../souls/topics.js';
import { writeSoul } from '../souls/write.js';

const cohort = (size: number, seed = '7', name = 'residents') =>
  Array.from({ length: size }, (_, index) => generateCharacter(seed, name, index));

describe('generated souls', () => {
  it('depend on seed, cohort and index, and nothing else', () => {
    expect(generateCharacter('7', 'residents', 4)).toEqual(cohort(5)[4]);
    expect(cohort(5, '8')).not.toEqual(cohort(5));
    expect(cohort(5, '7', 'visitors')).not.toEqual(cohort(5));
  });

  it('have distinct names, long after the plain ones run out', () => {
    expect(new Set(cohort(20_000).map(({ name }) => name)).size).toBe(20_000);
  });

  it('read back as they are, with no warning', () => {
    fc.assert(
      fc.property(fc.string(), fc.string(), fc.nat(), (seed, group, index) => {
        const { name, soul } = generateCharacter(seed, group, index);
        expect(parseSoul(writeSoul(soul))).toEqual({ soul, warnings: [] });
        expect(safeName(name)).toBe(soul.name);
      }),
    );
  });

  it('have three values, one manner and topics that fit their communities', () => {
    const topicsIn: Record<string, readonly string[]> = TOPICS;
    for (const { soul } of cohort(2000)) {
      const { communities, topics } = soul.interests;
      expect(new Set(soul.values.filter((value) => /^[^:]+: .+\.$/.test(value))).size).toBe(3);
      expect(soul.voice.match(/blunt|warm|precise|wry|lyrical|curious/gi)).toHaveLength(1);
      expect([2, 3]).toContain(new Set(communities).size);
      expect([3, 4, 5]).toContain(new Set(topics).size);
      expect(communities.flatMap((slug) => topicsIn[slug])).toEqual(expect.arrayContaining(topics));
    }
  });

  it('vary', () => {
    const souls = cohort(1000).map(({ soul }) => soul);
    const topics = new Set(souls.flatMap((soul) => soul.interests.topics));
    expect(new Set(souls.flatMap((soul) => soul.interests.communities))).toEqual(new Set(Object.keys(TOPICS)));
    expect(new Set(souls.map((soul) => soul.identity)).size).toBeGreaterThan(500);
    expect(topics.size).toBeGreaterThanOrEqual(120);
    for (const topic of topics) expect(topic).toMatch(/^[a-z]+(?: [a-z]+){1,3}$/);
  });
});
