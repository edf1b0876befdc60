import { PGlite } from '@electric-sql/pglite';
import { pg_trgm } from '@electric-sql/pglite/contrib/pg_trgm';
import fc from 'fast-check';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { similarity, trigramsOf } from '../../agents/gates/trigrams.js';

const ALPHABETS = [
  "abcABC012_-'.",
  'eéÉèñÑßẞøØœǅe\u0301',
  'iIıİşŞğ',
  'σςΣοΟάΆ',
  'даДАёЁїЇ',
  '数据库のカーｶ한글',
  'कि्षाहिंदी१',
  'سلامَ٣שלוֹם',
  'ภาษาไทย่',
  'a🙂👩‍🔬²½Ⅳ€\u00a0\t\n𐐀𐐨𠀀',
].map((letters) => [...letters, ' ']);

let database: PGlite;
beforeAll(async () => {
  database = await PGlite.create({ extensions: { pg_trgm } });
  await database.exec('create extension pg_trgm');
});
afterAll(() => database.close());

async function expectAgreement(pairs) {
  const { rows } = await database.query(
    'select a, b, similarity(a, b)::float8 as value from unnest($1::text[], $2::text[]) as pairs(a, b)',
    [pairs.map(([a]) => a), pairs.map(([, b]) => b)],
  );
  expect(rows).toHaveLength(pairs.length);
  const ours = ({ a, b }) => Math.fround(similarity(trigramsOf(a), trigramsOf(b)));
  expect(rows.filter((row) => row.value !== ours(row)).slice(0, 3)).toEqual([]);
  return rows.map(({ value }) => value);
}

test.each([...ALPHABETS, ALPHABETS.flat()].map((letters) => [letters.slice(0, 12).join(''), letters]))(
  "similarity equals pg_trgm's on texts made of %j",
  async (_, letters) => {
    const text = fc.string({ unit: fc.constantFrom(...letters), maxLength: 30, size: 'max' });
    const parts = fc.sample(fc.tuple(text, text, text), { seed: 1, numRuns: 500 });
    const values = await expectAgreement(parts.map(([shared, a, b]) => [shared + a, b + shared]));
    expect(new Set(values).size).toBeGreaterThan(50);
  },
);

test("similarity equals pg_trgm's on texts so long that their trigrams' hashes collide", async () => {
  const letter = fc.integer({ min: 0x4e00, max: 0x9f00 }).map((point) => String.fromCodePoint(point));
  const [a, b] = fc.sample(fc.string({ unit: letter, minLength: 20_000, maxLength: 20_000 }), {
    seed: 1,
    numRuns: 2,
    unbiased: true,
  });
  const [value] = await expectAgreement([[a, b]]);
  expect(value).toBeGreaterThan(0);
});
