import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { fork, replay } from '../../study/index.js';
import { folder, records, stoa } from '../support/runs.js';

const FILES = {
  'people.csv': 'id,Who,age\n11,una,40\n12,vic,-9\n13,wes,REVOKED\n',
  'ties.csv': 'ego,alter,wave\nUna,12,1\n',
  'posts.csv': 'Says,screen_name,round\nFog at the pier.,@UNA,0\nIt has lifted.,12,1\n',
};
const SCENARIO = `
ticks: "3"
graph: ties.csv
columns: { graph: { follower: ego, followee: alter } }
cohorts:
  - { souls: people.csv, columns: { name: Who }, missing: [-9, REVOKED], persona: "You are {{age}}.", activity: 0 }
interventions:
  - { posts: posts.csv, columns: { body: Says } }
  - { at: 1, message: { to: Vic, body: Welcome. } }
  - { at: 2, suspend: { agent: "13", days: 1 } }
`;

test('a run of files with their own headings, codes and names replays and forks', async () => {
  const cwd = folder({ ...FILES, 's.yaml': SCENARIO });
  const { json, stderr } = await stoa(['run', 's.yaml', '--out', 'run', '--json'], { cwd });
  const dir = join(cwd, 'run');
  const all = (wanted, show) => records(dir).flatMap((event) => (event.type === wanted ? show(event) : []));
  expect(stderr).toContain('ties.csv: "wave" is not read.');
  expect(all('joined', ({ soul }) => soul.identity)).toEqual(['You are 40.', '', '']);
  expect(all('follow', ({ agent, target }) => `${agent}>${target}`)).toEqual(['una>vic']);
  expect(all('post', ({ agent }) => agent)).toEqual(['una', 'vic']);
  expect(all('account', ({ agent }) => agent)).toEqual([]);
  expect(all('intervention', ({ summary }) => summary)).toEqual([
    'Seeded 1 post',
    'Message to vic',
    'Seeded 1 post',
    'Suspended wes for 1 day',
  ]);
  expect(await replay(dir)).toMatchObject({ digest: json.digest, mismatch: undefined });
  expect((await fork(dir, { at: 1, out: join(cwd, 'fork') })).digest).toBe(json.digest);
});

test('an experiment reads its table with the same codes', async () => {
  const design = 'scenario: s.yaml\nseeds: 2\nmetrics: [posts]\narms: { hot: {}, new: { feed: new } }';
  const cwd = folder({ ...FILES, 's.yaml': SCENARIO, 'e.yaml': design });
  const { status, stderr } = await stoa(['experiment', 'e.yaml', '--out', 'e'], { cwd });
  expect([status, stderr]).toEqual([0, expect.stringContaining('"wave" is not read')]);
  expect((await stoa(['replay', 'e'], { cwd })).status).toBe(0);
});

test('an import leaves out the codes that it is given', async () => {
  const cwd = folder({ 'a.csv': 'name,bio,age\nuna,Rows,40\nvic,Paints,-9\n' });
  expect((await stoa(['souls', 'check', 'a.csv'], { cwd })).stdout).toContain('"-9" in "age"');
  await stoa(['souls', 'import', 'a.csv', '--missing', '-9', '--out', 'souls'], { cwd });
  const soulOf = (name) => readFileSync(join(cwd, 'souls', name, 'SOUL.md'), 'utf8');
  expect([soulOf('una').includes('age: 40'), soulOf('vic').includes('-9')]).toEqual([true, false]);
});
