import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { csvEntries } from '../sim/sources/entry.js';
import { postsOf } from '../sim/sources/seed-posts.js';
import { folder, records, run } from './support/runs.js';

const fileOf = (text) => join(folder({ 'posts.csv': text }), 'posts.csv');
const read = (text) => postsOf({ posts: fileOf(text) });

describe('a table of posts', () => {
  test('is seeded without its extra columns', async () => {
    const posts = fileOf('title,checked by,body\nRain,Imogen,It rains.\n');
    const { dir } = await run({ ticks: 1, cohorts: [{ generate: 1, activity: 0 }], interventions: [{ posts }] });
    expect(records(dir).filter(({ type }) => type === 'post')).toMatchObject([{ title: 'Rain', body: 'It rains.' }]);
    expect(JSON.stringify(records(dir))).not.toContain('Imogen');
  });

  test.each(['', 'Unnamed: 0', 'link', 'time', 'comments', 'ticket', 'text', 'body length', '备注'])(
    'may have a column %j',
    (name) => {
      expect(read(`${name},Title,Body\n7,1984,2.5`)).toEqual([{ title: '1984', body: '2.5' }]);
    },
  );

  test.each([
    ['title,bdoy', 'bdoy', 'body'],
    ['title,Comunity', 'Comunity', 'community'],
    ['title,ticks', 'ticks', 'tick'],
    ['title,author_name', 'author_name', 'author'],
    ['titel,body', 'titel', 'title'],
  ])('under %s is refused, since a column was meant to be read', (header, column, key) => {
    expect(() => read(`${header}\nRain,1`)).toThrow(`posts.csv: unknown column "${column}". Did you mean "${key}"?`);
  });

  test.each(['2', '2.0', '2E+00', '２'])('may spell a tick as %s', (tick) => {
    expect(read(`title,tick\nRain,${tick}`)).toEqual([{ title: 'Rain', tick: 2 }]);
  });

  test('is refused with a row of totals at its end, as a table of articles is', () => {
    const text = 'title,tick\nRain,1\nSnow,2\nTotal,3';
    expect(() => read(text)).toThrow('posts.csv:4: this row seems to sum up the others');
    expect(() => csvEntries(text, 'news.csv')).toThrow('news.csv:4: this row seems to sum up the others');
    expect(read('title,body\nRain,It rains.\nTotal,An eclipse is due.')).toHaveLength(2);
  });

  test('names a missing column of text, and the line of a bad cell', () => {
    expect(() => read('community,remarks\na,b')).toThrow('no posts under a "title" or "body" column');
    expect(() => read('title,tick,remarks\na,2,b\nc,soon,d')).toThrow(/posts.csv:3: "tick" must be a/);
  });
});
