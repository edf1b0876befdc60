// A report is passed on, so it holds only those of a survey's hidden answers that the study uses.
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { expect, onTestFinished, test } from 'vitest';
import { WebSocket } from 'ws';
import { experiment, fork, report, resume, view } from '../../study/index.js';
import { reportUrl, useBrowser } from '../support/page.js';
import { folder, run, stoa } from '../support/runs.js';

const { open } = useBrowser();

function survey(illness = 'asthma') {
  const rows = Array.from({ length: 8 }, (_, at) =>
    [`p${at}`, 'A neighbour.', at % 2 ? 'Leeds' : 'York', at % 2 ? 'tory' : 'whig', at < 4 ? illness : 'gout'].join(),
  );
  return join(folder({ 'people.csv': ['name,persona,home town,party,illness', ...rows].join('\n') }), 'people.csv');
}

const town = (more = {}, cohort = {}) => ({
  platform: 'microblog',
  ticks: 2,
  graph: { random: 2 },
  probes: [{ name: 'calm', question: 'Are you calm?', scale: [1, 5], at: 1 }],
  cohorts: [{ souls: survey(), activity: 1, attributes: { 'home town': 'shown', '*': 'hidden' }, ...cohort }],
  ...more,
});

/** The report, with all that is packed in its page as text. */
async function shared(dir, options = {}) {
  const written = await report(dir, { out: join(folder(), 'r.html'), ...options });
  const packs = readFileSync(written.file, 'utf8').matchAll(/<script type="text\/plain" id="[\w-]+">([^<]*)</g);
  return { ...written, text: [...packs].map(([, text]) => gunzipSync(Buffer.from(text, 'base64'))).join() };
}

const ranked = [{ from: 'others', size: 3, rank: 'author.party == reader["party"]' }];

test.each([
  ['nothing', {}, {}, []],
  ['a timeline', { timeline: ranked }, {}, ['party']],
  ['a later timeline', { interventions: [{ at: 1, set: { timeline: ranked } }] }, {}, ['party']],
  ['homophily', { homophily: { by: 'party', share: 0.8 } }, {}, ['party']],
  ['a metric', { metrics: [{ name: 'ei', metric: 'followEiIndex', by: 'party' }] }, {}, ['party']],
  ['a sample', {}, { sample: { count: 6, by: 'Party' } }, ['party']],
])('where %s uses a hidden attribute, the report holds that alone', async (_, more, cohort, held) => {
  const { text, hidden } = await shared((await run(town(more, cohort))).dir);
  expect(hidden).toEqual({ held, withheld: 2 - held.length });
  expect(['Leeds', 'whig', 'asthma', 'illness'].map((word) => text.includes(word))).toEqual([
    true,
    held.length > 0,
    false,
    false,
  ]);
});

test('a drawn attribute can be hidden too, and one that a persona shows is not', async () => {
  const attributes = { '*': 'hidden', mood: { choose: { glum: 1 }, hidden: true } };
  const { text, hidden } = await shared((await run(town({}, { attributes, persona: 'You vote {{party}}.' }))).dir);
  expect(hidden).toEqual({ held: [], withheld: 3 });
  expect(['glum', '"by":"party"'].map((word) => text.includes(word))).toEqual([false, true]);
});

test('the terminal, --json and the page name what it holds, and the viewer shows all', async () => {
  const { dir } = await run(town({ timeline: ranked }));
  expect((await stoa(['report', dir])).stdout).toMatch(
    /which the study uses: party\.\nIt leaves out 1 hidden attribute /,
  );
  expect((await stoa(['report', dir, '--json'])).json.hidden).toEqual({ held: ['party'], withheld: 1 });
  const { page } = await open(await reportUrl(dir));
  expect(await page.locator('.notice', { hasText: 'Hidden attributes' }).textContent()).toMatch(
    /uses: party\. It leaves out 1 /,
  );

  const { url, close } = await view(dir);
  onTestFinished(close);
  const [message] = await once(new WebSocket(`${url.replace('http', 'ws')}live`), 'message');
  expect(JSON.parse(message).groupings.map(({ by }) => by)).toEqual(['cohort', 'home town', 'party', 'illness']);
});

test("a fork's first difference does not quote them", async () => {
  const { dir } = await run(town({ ticks: 1 }));
  const changes = (illness) => ({ ticks: 2, cohorts: [{ souls: survey(illness) }] });
  // Both sides then have an event that changes the same agent, and only its attributes tell them apart.
  const forked = await fork(dir, { at: 1, with: changes('mumps'), out: join(folder(), 'fork') });
  await resume(dir, { with: changes('measles') });
  const { text } = await shared(forked.dir, { parent: dir });
  expect([text.includes('"first":'), /asthma|measles|mumps/.test(text)]).toEqual([true, false]);
});

test("nor does an experiment's page, where an arm writes out its souls", async () => {
  const souls = { ada: '---\nattributes:\n  illness: asthma\n---\n\n## Identity\n\nA lacemaker.\n' };
  const arms = { a: {}, b: { cohorts: [{ souls, attributes: { illness: 'hidden' } }] } };
  const { dir } = await experiment(
    { scenario: { ticks: 1 }, seeds: 1, arms },
    { out: join(folder(), 'e'), workers: 0 },
  );
  const { text } = await shared(dir);
  expect([text.match(/lacemaker/g).length > 1, text.includes('asthma')]).toEqual([true, false]);
});
