// Over random scenarios, every reader of a run gives the same figures, and a timeline holds just what its prompt held.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { exportRun, query } from '../../study/index.js';
import { diceFor } from '../soak/dice.js';
import { randomScenario } from '../soak/scenario.js';
import { reported, sessionsIn } from '../support/report.js';
import { folder, records, run } from '../support/runs.js';
import { mockModel } from '../support/saved.js';

/** The first scenarios of a kind. Every third has a paid model. */
function scenarios(count, isWanted) {
  const found = [];
  for (let seed = 1; found.length < count; seed++) {
    const scenario = randomScenario(diceFor(seed, 'readers'), seed, seed % 3 === 0 ? 'mock' : 'offline');
    if (isWanted(scenario)) found.push([seed, scenario]);
  }
  return found;
}

const COUNT = Number(process.env.STOA_SCENARIOS ?? 6);
const SQL = `select
  (select count(*) from agents) as agents,
  (select count(*) from sessions) as sessions,
  (select count(failure) from sessions) as "failedSessions",
  (select count(*) from posts) as posts,
  (select count(*) from comments) as comments,
  (select count(*) from votes where stands) as votes,
  (select count(*) from reposts) as reposts,
  (select coalesce(sum("costUsd"), 0) from calls) as "costUsd"`;

const sum = (numbers) => numbers.reduce((all, each) => all + each, 0);
const last = (steps, otherwise) => steps?.at(-1)[1] ?? otherwise;

function expectSameFigures(summary, rowsOf, queried, data) {
  const counts = {
    agents: rowsOf('agents').length,
    sessions: rowsOf('sessions').length,
    failedSessions: rowsOf('sessions').filter(({ failure }) => failure).length,
    posts: rowsOf('posts').length,
    comments: rowsOf('comments').length,
    votes: rowsOf('votes').filter(({ stands }) => stands).length,
  };
  const reposts = rowsOf('reposts').length;
  const costUsd = expect.closeTo(summary.costUsd, 8);
  expect(summary).toMatchObject(counts);
  expect(data.totals).toEqual({ ...counts, reposts });
  expect(queried).toEqual({ ...counts, reposts, costUsd });
  expect([data.cost.costUsd, sum(data.spend.map(({ usd }) => usd))]).toEqual([costUsd, costUsd]);

  for (const { tick, ...inTick } of data.activity) {
    const countIn = (name) => rowsOf(name).filter((row) => row.tick === tick && !row.replaces).length;
    expect(inTick).toEqual(Object.fromEntries(Object.keys(inTick).map((name) => [name, countIn(name)])));
  }
  const items = data.threads.flatMap((thread) => [thread, ...thread.comments]);
  expect(
    new Map(items.map(({ id, tick, scores, removals }) => [id, [tick, last(scores, 0), last(removals, false)]])),
  ).toEqual(
    new Map(['posts', 'comments'].flatMap(rowsOf).map(({ id, tick, score, removed }) => [id, [tick, score, removed]])),
  );
  for (const { name, ...shown } of data.agents)
    expect(rowsOf('agents').find(({ agent }) => agent === name)).toMatchObject(shown);

  const logged = (test) => data.proceedings.filter(test).length;
  expect(summary.civic).toMatchObject({
    sanctions: logged(({ type, outcome }) => type === 'ruling' && outcome !== 'dismiss'),
    decisions: logged(({ type }) => type === 'decision'),
    amendments: logged(({ amendment }) => amendment),
  });
  expect(Object.fromEntries(data.rejectionsByGate)).toEqual(summary.rejections);
  expect(data.drafts.length + data.skips.length).toBe(sum(Object.values(summary.drafts)));
}

/** Quoting may change a text's spaces and punctuation. */
const words = (text) => text.match(/[\p{L}\p{N}]+/gu)?.join(' ') ?? '';
const quotedIn = (text) => Array.from(text.matchAll(/"([^"]*)"/g), ([, inner]) => words(inner));

/** Each line of the first prompt that lists an item has its card, with the same texts and counts and no others. */
function expectTimelineOfPrompt({ turns: [{ content: prompt }], timeline }, isMicroblog) {
  const lines = prompt.match(/^- .* \[id: [^\]]+\]$/gm) ?? [];
  const cards = timeline.items.filter(({ round }) => round === 0);
  // A forum's dashboard also lists notices and rulings, which are no posts.
  const listed = isMicroblog ? lines : lines.filter((line) => /^- "/.test(line));
  const texts = ({ title, body, quote, captions = [] }) => [
    ...[title, body, quote?.body].flatMap((text) => (text === undefined ? [] : words(text))),
    ...captions.flatMap(quotedIn),
  ];
  // An agent's own post may be listed twice, and cut shorter the second time.
  const fullest = (line) =>
    listed
      .filter((other) => other.endsWith(line.slice(line.lastIndexOf('[id: '))))
      .map(quotedIn)
      .sort((a, b) => b[0].length - a[0].length)[0];
  expect(cards.map(texts)).toEqual(listed.map(fullest));
  for (const [index, { id, score, reposts, comments, repostedBy }] of cards.entries()) {
    const outside = listed[index].replace(/"[^"]*"/g, '');
    expect(id).toMatch(new RegExp(`^${/\[id: ([\da-f-]{36})\]$/.exec(outside)?.[1] ?? ''}`));
    const countOf = (noun) => Number(new RegExp(`(\\d+) ${noun}`).exec(outside)?.[1] ?? Number.NaN);
    if (isMicroblog)
      expect([score, reposts, comments || null].map((each) => each ?? Number.NaN)).toEqual(
        ['like', 'repost', 'comment'].map(countOf),
      );
    expect(/reposted by/i.test(outside)).toBe(repostedBy !== undefined);
  }
  if (isMicroblog)
    expect(timeline.headlines.map(words)).toEqual((prompt.match(/^- "[^"]*"$/gm) ?? []).flatMap(quotedIn));
  return cards.length;
}

describe.each([
  ['forums', ({ platform }) => !platform],
  ['microblogs', ({ platform }) => platform],
])('in random %s', (_, isWanted) => {
  it('the summary, the export, SQL and the page agree, and each timeline is that of its prompt', async () => {
    let cards = 0;
    for (const [seed, scenario] of scenarios(COUNT, isWanted)) {
      try {
        const summary = await run(scenario, { ...mockModel(`${seed}`).options, keepGoing: true });
        const out = join(folder(), 'tables');
        await exportRun(summary.dir, { format: 'ndjson', out });
        const rowsOf = (name) => (existsSync(join(out, `${name}.ndjson`)) ? records(out, `${name}.ndjson`) : []);
        const packs = await reported(summary.dir);
        expectSameFigures(summary, rowsOf, (await query(summary.dir, SQL)).rows[0], packs.data);
        for (const session of sessionsIn(packs)) cards += expectTimelineOfPrompt(session, packs.data.isMicroblog);
      } catch (error) {
        error.message = `Seed ${seed}: ${error.message}`;
        throw error;
      }
    }
    expect(cards).toBeGreaterThan(30);
  });
});
