import { appendFileSync, existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { auditMining, checkSouls, generateSouls, readMining, readSessions } from '../../study/index.js';
import { eager, eagerScript, INTERVIEW, pit, sayings } from '../support/mining.js';
import { folder, records, run, stoa } from '../support/runs.js';
import { serve } from '../support/scripted.js';

const FRIDAY = 'I never ship on a Friday, because I have been burnt twice.';
const atomFiles = (out) => readdirSync(out).filter((name) => name.startsWith('content_atoms'));
const failed = ({ checks }) => checks.filter(({ ok }) => !ok).map(({ name }) => name);
const change = (path, from, to) => writeFileSync(path, readFileSync(path, 'utf8').replace(from, to));
const row = (score, [atom_count_raw, atom_count_cited, atom_count_kept], primary_issue, run_id = '000001') => ({
  ...{ run_id, score, atom_count_raw, atom_count_cited, atom_count_kept, primary_issue },
});

describe('stoa mine', () => {
  test('writes the agreed files and fields, audits them, and grounds a soul', async () => {
    const cwd = folder({ 'talks/one.md': INTERVIEW });
    const out = join(cwd, 'mined');
    const first = await stoa(['mine', 'talks', '--subject', 'Ada', '--out', 'mined', '--json'], { cwd });
    expect(first.json).toEqual({ run_id: '000001', since: null, raw: 3, cited: 3, kept: 2, signal_mode: 'offline' });
    expect(records(out, 'evals.ndjson')).toEqual([row(2 / 3, [3, 3, 2], null)]);
    expect(records(out, 'content_atoms-000001.ndjson')).toEqual([
      { text: FRIDAY, source_ref: 'talks/one.md:5', ts: '2026-03-04T00:00:00.000Z' },
      {
        text: 'I would rather miss the date than skip the tests.',
        source_ref: 'talks/one.md:6',
        ts: expect.any(String),
      },
    ]);
    const [audit, soul, bad] = await Promise.all([
      stoa(['mine', '--audit', out]),
      stoa(['souls', 'generate', '--from', 'mined', '--out', 'souls', '--json'], { cwd }),
      stoa(['mine', 'talks', '--out', 'other'], { cwd }),
    ]);
    expect([first.status, audit.status, bad.status, soul.json.names]).toEqual([0, 0, 2, ['Ada']]);
    change(join(cwd, 'talks/one.md'), 'never', 'seldom');
    expect(await stoa(['mine', '--audit', '--out', out])).toMatchObject({
      status: 1,
      stdout: expect.stringMatching(/FAILED +verbatim +talks.one.md:5/),
    });
  });

  test('exits 0 with a warning when out of credit, and 3 on any other stop', async () => {
    const outcome = async (status) => {
      const { flags, env, options } = await serve({ fault: () => ({ status }) });
      const { source, out } = pit();
      return stoa(['mine', source, '--subject', 'Ada', '--out', out, '--model', options.model, ...flags], { env });
    };
    expect(await Promise.all([402, 401].map(outcome))).toMatchObject([
      { status: 0, stderr: expect.stringContaining('Add credit') },
      { status: 3, stderr: expect.stringContaining('give the same command again') },
    ]);
  });
});

describe('an outcome', () => {
  test.each([
    ['an empty folder', {}, row(0.5, [0, 0, 0], 'no-transcript-substrate'), 'Add .txt'],
    ['only .gitkeep', { '.gitkeep': '' }, row(0.5, [0, 0, 0], 'no-transcript-substrate'), 'Add .txt'],
    [
      'general remarks',
      { 'a.txt': 'Ada: Water boils when heated.' },
      row(0.5, [1, 1, 0], 'no-subject-signal'),
      'brief',
    ],
    ["another's words", { 'a.txt': 'Adam: I never lie to you.' }, row(0.5, [0, 0, 0], 'no-subject-signal'), '"Adam"?'],
  ])('is partial for %s, with a remedy and no atoms file', async (_, files, expected, remedy) => {
    const { out, dig } = pit(files);
    expect((await dig()).notices).toContain(remedy);
    expect(records(out, 'evals.ndjson')).toEqual([expected]);
    expect([records(out, 'chain.ndjson').length, atomFiles(out)]).toEqual([1, []]);
  });

  test.each([
    [{ status: 402, message: 'Payment failed' }, 'openrouter/some/model'],
    [{ status: 400, message: 'Your credit balance is too low to access the Anthropic API.' }, undefined],
    [{ status: 429, message: 'Monthly cap', code: 'enforced_spend_limit_reached' }, undefined],
    [{ status: 429, message: 'You exceeded your current quota', code: 'insufficient_quota' }, 'openai/some-model'],
  ])('is credits-exhausted on %j, and the next run pays only for the rest', async (fault, model) => {
    const { server, options: given } = await serve({
      model: eagerScript,
      fault: () => (server.requests.length === 5 ? fault : undefined),
    });
    const options = { ...given, model: model ?? given.model, concurrency: 1 };
    const { out, dig } = pit({ 'a.txt': sayings(400) });
    const first = await dig(options);
    expect(first.kept).toBeGreaterThan(0);
    expect(first.raw).toBeGreaterThan(first.kept);
    expect(records(out, 'evals.ndjson')).toEqual([row(0.5, [first.raw, first.raw, first.kept], 'credits-exhausted')]);
    expect(failed(await auditMining(out))).toEqual([]);

    server.options.fault = undefined;
    const second = await dig(options);
    expect(second).toMatchObject({ primary_issue: null, kept: first.raw - first.kept });
    expect([...first.atoms, ...second.atoms].flatMap(({ text }) => text.match(/\d+/g))).toEqual(
      sayings(400).match(/\d+/g),
    );
    const bodies = server.requests.map(({ body }) => JSON.stringify(body));
    expect([new Set(bodies).size, server.refusals]).toEqual([bodies.length, []]);
  });
});

describe('a later run', () => {
  test('takes only what is new, and passes when nothing is', async () => {
    const { source, out, dig } = pit();
    await dig();
    const idle = await dig();
    expect(idle.since).toBe(records(out, 'chain.ndjson')[0].ts);
    expect(records(out, 'evals.ndjson')[1]).toEqual({
      ...row(1, [0, 0, 0], null, '000002'),
      reason: 'nothing new since the last run',
    });
    writeFileSync(join(source, 'talk.md'), `\n${INTERVIEW}Ada: I insist on a second reader.\n`);
    writeFileSync(join(source, 'old-2001-01-01.txt'), 'Ada: I refuse to guess at dates.');
    expect((await dig()).quotes).toEqual([
      'old-2001-01-01.txt:1 I refuse to guess at dates.',
      'talk.md:10 I insist on a second reader.',
    ]);
    expect(atomFiles(out)).toEqual(['content_atoms-000001.ndjson', 'content_atoms-000003.ndjson']);
    expect(await dig({ since: '2026-03-04' })).toMatchObject({ kept: 3, since: '2026-03-04T00:00:00.000Z' });
    expect(await dig({ since: '2026-03-04 00:01' })).toMatchObject({ kept: 0, score: 1 });
    await expect(dig({ since: '03/04/2026' })).rejects.toThrow('--since: "03/04/2026" is no clear date');
  });

  test('may mend the name of the subject, but not mix two', async () => {
    const { dig } = pit();
    await dig({ subject: 'Adda' });
    expect((await dig()).kept).toBe(2);
    await expect(dig({ subject: 'Ben' })).rejects.toThrow('holds atoms about "Ada"');
  });

  test('takes again what was extracted and never scored', async () => {
    const { out, dig } = pit();
    const broken = eager({ score_atoms: () => ({ scores: [{ atom: 1, score: 7 }] }) });
    await expect(dig(broken.options)).rejects.toThrow('eager gave no usable answer');
    expect(existsSync(join(out, 'evals.ndjson'))).toBe(false);
    const { options, asked } = eager();
    expect((await dig(options)).quotes.join()).toContain(FRIDAY);
    expect(asked.map(({ name }) => name)).toEqual(['score_atoms']);
  });

  test('takes the one chunk that got no usable reply', async () => {
    const { out, dig } = pit({ 'a.txt': sayings(300) });
    const first = await dig(
      eager({
        report_atoms: (text) =>
          text.includes('rule 300') ? undefined : { atoms: [{ passage: 1, quote: 'I always keep' }] },
      }).options,
    );
    expect(first.notices).toMatch(/no usable answer.* of 300 lines are not scored yet/);
    const { lines, failures } = records(out, 'chain.ndjson')[0];
    expect(failures).toMatchObject([{ kind: 'unusable-reply' }]);
    expect((await dig()).kept).toBe(300 - lines.scored);
  });
});

test.each([
  ['many lines', sayings(500), (at) => at + 1],
  ['one line', `Ada: ${sayings(500).replaceAll('Ada: ', '').replaceAll('\n', ' ')}`, () => 1],
])('a long file of %s goes in chunks, and every sentence is cited at its line', async (_, text, lineOf) => {
  const { options, asked } = eager({ report_atoms: () => ({ atoms: [] }) });
  await pit({ 'a.txt': text }).dig(options);
  expect(Math.max(...asked.map((request) => request.text.length))).toBeLessThan(8000);
  const { quotes } = await pit({ 'a.txt': text }).dig();
  expect(quotes).toEqual(
    sayings(500)
      .trim()
      .split('\n')
      .map((line, at) => `a.txt:${lineOf(at)} ${line.slice(5)}`),
  );
});

describe('an audit', () => {
  const atoms = 'content_atoms-000001.ndjson';
  const forged = '{"text":"I always ship on Fridays myself.","source_ref":"REF:8","ts":null}\n';
  test.each([
    ['nothing', () => {}, []],
    ['a changed atom', ({ out }) => change(join(out, atoms), 'never', 'always'), ['gate', 'verbatim']],
    ['a moved line', ({ source }) => change(join(source, 'talk.md'), /^/, '\n\n'), ['verbatim']],
    ['a lost source', ({ source }) => rmSync(source, { recursive: true }), ['verbatim']],
    ['changed counts', ({ out }) => change(join(out, 'evals.ndjson'), '_cited":3', '_cited":2'), ['gate']],
    ['a hidden failure', ({ out }) => change(join(out, 'chain.ndjson'), /"scored":\d+/, '"scored":1'), ['failures']],
    [
      "another's words",
      ({ source, out }) =>
        appendFileSync(join(out, atoms), forged.replace('REF', join(source, 'talk.md').replaceAll('\\', '/'))),
      ['gate', 'subject'],
    ],
  ])('finds %s', async (_, tamper, names) => {
    const { dig, ...paths } = pit();
    await dig();
    await dig();
    tamper(paths);
    const audit = await auditMining(paths.out);
    expect([audit.run_id, audit.checks.length, audit.ok, failed(audit)]).toEqual([
      '000001',
      5,
      names.length === 0,
      names,
    ]);
  });

  test('finds that there was no material', async () => {
    const { out, dig } = pit({});
    await dig();
    expect(failed(await auditMining(out))).toEqual(['material']);
  });
});

test('an atom can be shown in its context once its source is gone', async () => {
  const { source, out, dig } = pit();
  await dig();
  rmSync(source, { recursive: true });
  expect(readMining(out)[0].atoms[0].context).toMatchObject({
    ...{ speaker: 'Ada', span: FRIDAY },
    before: expect.stringMatching(/\nBen: What do you do when a release is late\?\nAda: $/),
    after: expect.stringMatching(/^ I would rather miss/),
  });
});

describe('a soul grounded in atoms', () => {
  test('cites each line of its memory, and loads and runs', async () => {
    const { out, dig } = pit({ 'a.txt': sayings(200) });
    const { atoms } = await dig();
    const { dir } = generateSouls({ from: out, out: folder() });
    const memory = readFileSync(join(dir, 'Ada/MEMORY.md'), 'utf8').trim();
    const lines = atoms.map(({ text, source_ref }) => `- "${text}" [${source_ref}]`);
    expect(memory.split('\n').length).toBeGreaterThan(20);
    expect(memory.split(/\s+/).length).toBeLessThanOrEqual(1000);
    expect(lines).toEqual(expect.arrayContaining(memory.split('\n')));
    expect(checkSouls(dir).souls[0].warnings).toEqual([]);
    const summary = await run({ ticks: 1 }, { souls: dir, activity: 1 });
    expect(summary).toMatchObject({ sessions: 1, failedSessions: 0 });
    expect(JSON.stringify(readSessions(summary.dir, 'Ada'))).toContain('rule 1 because');
  });

  test('says whose words they are, if they are not its own', async () => {
    const { dig } = pit({ 'a.txt': 'Ben: Ada refused to sign it.\n' });
    const { dir } = generateSouls({ from: (await dig()).file, out: folder() });
    expect(readFileSync(join(dir, 'Ada/MEMORY.md'), 'utf8')).toMatch(
      /^- Ben said: "Ada refused to sign it\." \[.*a.txt:1\]\n$/,
    );
  });

  test('needs atoms, and names a line that is none', () => {
    const dir = folder({ 'none.ndjson': '', 'bad.ndjson': '\n{"text":"No source."}' });
    const from = (name) => () => generateSouls({ from: join(dir, name), out: folder() });
    expect(from('none.ndjson')).toThrow('no atom has been kept');
    expect(from('bad.ndjson')).toThrow('bad.ndjson:2: this is no atom');
  });
});
