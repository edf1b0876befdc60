import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'csv-parse/sync';
import { DirectedGraph } from 'graphology';
import gexf from 'graphology-gexf';
import { describe, expect, test } from 'vitest';
import { exportsText } from '../scripts/declarations.mjs';
import { exportRun } from '../study/index.js';
import { BUILT_IN_TABLES, columnsOf, TABLE_NAMES } from '../study/tables/catalogue.js';
import { comment, follow, post, soul, vote, writtenRun } from './support/journal.js';
import { folder, records, run, stoa } from './support/runs.js';
import { contentsOf, mockModel, rewrite, SMALL } from './support/saved.js';

/** Those that get a file even with no rows. */
const FORUM_TABLES = TABLE_NAMES.filter((name) => !Object(BUILT_IN_TABLES.get(name)?.table).omitEmpty);

const PAIR = { all: ['a', 'b'] };

const STUDY = {
  seed: 4,
  ticks: 4,
  cohorts: [{ generate: 8, activity: 0.8, model: 'mock' }],
  interventions: [
    { plantVotes: true },
    { post: { title: 'Seeded' } },
    { at: 2, set: { hideScores: true } },
    { broadcast: 'Hello' },
  ],
  probes: [{ name: 'trust', question: 'Trust?', scale: [1, 5], at: 2 }],
};

async function exported(dir, format) {
  const { dir: out, notes } = await exportRun(dir, { format, out: join(folder(), 'out') });
  return { out, notes, text: (name) => readFileSync(join(out, `${name}.${format}`), 'utf8') };
}

async function tablesOf(dir) {
  const { out } = await exported(dir, 'ndjson');
  return Object.fromEntries(FORUM_TABLES.map((name) => [name, records(out, `${name}.ndjson`)]));
}

const sum = (rows, column) => rows.reduce((total, row) => total + row[column], 0);

const IS = {
  text: (cell) => typeof cell === 'string',
  integer: Number.isInteger,
  number: Number.isFinite,
  boolean: (cell) => typeof cell === 'boolean',
  time: (cell) => new Date(cell).toISOString() === cell,
};

describe('the tables of a run', () => {
  test('have their declared columns, add up to its summary, and link each vote to what was shown', async () => {
    const summary = await run(STUDY, mockModel().options);
    const tables = await tablesOf(summary.dir);
    for (const name of FORUM_TABLES) {
      const columns = columnsOf(name);
      const fits = (row) =>
        Object.keys(row).join() === columns.map(({ name }) => name).join() &&
        columns.every(({ name, type, nullable }) => (row[name] === null ? nullable : IS[type](row[name])));
      expect(tables[name].filter((row) => !fits(row))).toEqual([]);
    }
    const { agents, posts, comments, votes, sessions, calls, exposures, probes, messages } = tables;
    const standing = votes.filter(({ stands }) => stands);
    expect(summary).toMatchObject({
      ...{ agents: agents.length, posts: posts.length, comments: comments.length, votes: standing.length },
      ...{ sessions: sessions.length, modelCalls: calls.length, costUsd: expect.closeTo(sum(calls, 'costUsd'), 8) },
    });
    expect(sum([...posts, ...comments], 'score')).toBe(sum(standing, 'value'));
    expect(new Set([...posts, ...comments].map(({ planted }) => planted))).toEqual(new Set([1, 0, -1]));
    expect(posts.filter(({ seeded }) => seeded)).toMatchObject([{ title: 'Seeded', tick: 0 }]);
    expect(messages[0]).toMatchObject({ kind: 'broadcast', recipient: null, body: 'Hello' });
    expect(probes).toHaveLength(8);
    expect(votes.length).toBeGreaterThan(5);
    for (const { agent, item, tick, exposure } of votes)
      expect(exposures[exposure - 1]).toMatchObject({ id: exposure, agent, item, tick });
    for (const { tick, shownScore, trueScore } of exposures) expect(shownScore).toBe(tick < 2 ? trueScore : null);
  });

  test('mark a replaced vote, follow a case to its verdict, and leave out what was not committed', async () => {
    const dir = await writtenRun(PAIR, [
      [
        post('a', 'p', '{"type":"vote"}'),
        vote('b', 'p'),
        vote('b', 'p', -1),
        { type: 'flag', agent: 'b', target: 'p', reason: 'spam' },
      ],
      [
        vote('b', 'p'),
        { type: 'ruling', id: 'r', target: 'p', subject: 'a', action: 'remove', reason: 'yes' },
        { type: 'appeal', id: 'x', agent: 'a', ruling: 'r', statement: 'no' },
        { type: 'verdict', id: 'v', ruling: 'r', subject: 'a', outcome: 'overturned', reason: 'fine' },
      ],
    ]);
    rewrite(dir, 'events.ndjson', (text) => `${text}${JSON.stringify({ ...vote('a', 'p'), at: 0 })}\n`);
    const { votes, moderation, posts } = await tablesOf(dir);
    expect(votes.map(({ tick, value, stands }) => `${tick} ${value} ${stands}`)).toEqual([
      '0 1 false',
      '0 -1 false',
      '1 1 true',
    ]);
    expect(
      moderation.map(
        ({ step, target, subject, outcome, reason }) => `${step} ${target} ${subject} ${outcome} ${reason}`,
      ),
    ).toEqual(['flag p a null spam', 'ruling p a remove yes', 'appeal p a null no', 'verdict p a overturned fine']);
    expect(posts).toMatchObject([{ score: 1, removed: false, planted: null }]);
  });

  test('come with a note where no transcripts were kept, and open from an old run', async () => {
    const { dir } = await run(SMALL, { ...mockModel().options, transcripts: false });
    expect((await exported(dir, 'csv')).notes).toEqual([expect.stringContaining('--no-transcripts')]);
    expect((await tablesOf(join(import.meta.dirname, 'fixtures/run-format-1'))).posts.length).toBeGreaterThan(0);
  });

  test('are described in the manual, column by column', () => {
    const manual = readFileSync(join(import.meta.dirname, '../docs/exports.md'), 'utf8');
    expect(manual).toBe(exportsText());
  });
});

describe('text stays text', () => {
  const FORMULAS = ['=1+1', '+1', '-1', '@SUM(A1)', '\tx', '\rx', '  =1', '\u200b=1', '＝1'];
  const PLAIN = ['a, "b"\nc', 'x;1', '1-1', "'", '', '😀'];

  test('in CSV, where a formula is escaped and a negative number is not; NDJSON keeps it exact', async () => {
    const bodies = [...FORMULAS, ...PLAIN];
    const dir = await writtenRun(PAIR, [
      [...bodies.map((body, index) => post('a', `p${index}`, body)), vote('b', 'p0', -1)],
    ]);
    const { text } = await exported(dir, 'csv');
    const rows = parse(text('posts'), { columns: true });
    expect(rows.map(({ body }) => body)).toEqual([...FORMULAS.map((formula) => `'${formula}`), ...PLAIN]);
    expect(rows[0]).toMatchObject({ score: '-1', removed: 'false', planted: '' });
    expect(text('rejections')).toBe('agent,tick,time,gate,reason\n');
    expect((await tablesOf(dir)).posts.map(({ body }) => body)).toEqual(bodies);
  });

  test('in GEXF, whose graphs have the weights of the replies and the follows that stand', async () => {
    const odd = 'b"<&';
    const dir = await writtenRun({ all: ['a', odd, 'idle'] }, [
      [
        { type: 'soul', agent: 'a', soul: soul('</node>]]>&amp;\n\u0000\u001b\ud800\uffff😀') },
        ...[post('a', 'p'), comment(odd, '1', 'p'), comment(odd, '2', 'p'), comment('a', '3', '1')],
        ...[follow('a', odd), follow(odd, 'a'), follow(odd, 'a', true)],
      ],
    ]);
    const { text } = await exported(dir, 'gexf');
    const [replies, follows] = ['replies', 'follows'].map((name) => gexf.parse(DirectedGraph, text(name)));
    const edges = (graph) => graph.mapEdges((_, { weight }, source, target) => `${source} ${target} ${weight}`);
    expect([edges(replies), edges(follows), replies.order]).toEqual([[`${odd} a 2`, `a ${odd} 1`], [`a ${odd} 1`], 3]);
    expect(replies.getNodeAttributes('a')).toMatchObject({
      identity: `</node>]]>&amp;\n${'\ufffd'.repeat(4)}😀`,
      posts: 1,
    });
  });
});

describe('an export', () => {
  test('replaces a file only with --force, and never writes into a run', async () => {
    const dir = await writtenRun(PAIR, [[post('a', 'p')]]);
    const [before, out] = [contentsOf(dir), folder({ 'votes.csv': 'mine' })];
    expect(await stoa(['export', dir, '--out', out])).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('--force'),
    });
    expect(readdirSync(out)).toEqual(['votes.csv']);
    const { json } = await stoa(['export', dir, '--format', 'csv', '--out', out, '--force', '--json']);
    expect(json.files).toContainEqual({ name: 'posts.csv', rows: 1 });
    expect(readdirSync(out)).toEqual(FORUM_TABLES.map((name) => `${name}.csv`).sort());
    for (const place of [dir, join(dir, 'inputs/tables')])
      await expect(exportRun(dir, { out: place, force: true })).rejects.toThrow('holds a run');
    expect(contentsOf(dir)).toEqual(before);
  });

  test("is refused where a tick's transcripts were cut short, and would lose exposures", async () => {
    const { dir } = await run(SMALL, mockModel().options);
    rewrite(dir, 'transcripts/tick-000001.ndjson.gz', (text) => text.slice(0, -1));
    await expect(exported(dir, 'csv')).rejects.toThrow(/tick-000001.ndjson.gz:\d+: this line is damaged/);
  });

  test('that fails leaves no table behind', async () => {
    const [dir, out] = [await writtenRun(PAIR, [[]]), join(folder(), 'out')];
    await expect(exportRun(dir, { format: 'parket', out })).rejects.toThrow('parquet');
    expect(existsSync(out)).toBe(false);
    for (const line of ['broken', '{}']) {
      writeFileSync(join(dir, 'tape.ndjson'), `${line}\n`);
      await expect(exportRun(dir, { out })).rejects.toThrow('tape.ndjson:1: this line is damaged');
      expect(readdirSync(out)).toEqual([]);
    }
  });
});
