import { execFileSync } from 'node:child_process';
import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { auditMining, InputError } from '../study/index.js';
import { INTERVIEW, pit } from './support/mining.js';
import { records, run } from './support/runs.js';

const SAID = 'I never ship late & I keep my word.';
const CUE = '00:00:01.000 --> 00:00:04.000';

describe('a transcript', () => {
  test.each([
    ['a.txt', 2, `\ufeffBen: I always ship late.\r\nAda: ${SAID}\r\n`],
    ['a.txt', 2, `Ben: I always ship late.\r[00:01:02] ADA LOVELACE: ${SAID}`],
    ['a.txt', 5, `Ben  0:01\nI always ship late.\n\nAda  0:12\n${SAID}`],
    ['a.txt', 1, 'Ada: I never ship late &\nI keep my word.\nBen (host): I always ship late.'],
    ['a.md', 3, `**Ben:** I always ship late.\n\n**Ada** (00:12): ${SAID}`],
    ['a.md', 2, `Q: Do you ship late, as I always do?\nA: ${SAID}`],
    ['a.txt', 1, SAID],
    ['a.vtt', 4, `WEBVTT\n\n${CUE}\n&lrm;I never ship&nbsp;late &#x26; I keep my word&period;`],
    ['a.txt', 1, `\u001b[32mAda: ${SAID}\u001b[0m`],
    [
      'a.vtt',
      8,
      `WEBVTT\nKind: captions\n\nNOTE I always ship late.\n\nfirst\n${CUE}\n<v Ada>I <i>never</i> ship late &amp;\n\n${CUE} align:left\nI keep my word.</v>\n\n${CUE}\n<v Ben>I always ship late.`,
    ],
    [
      'a.SRT',
      3,
      `1\r\n${CUE.replaceAll('.', ',')}\r\nAda: I never ship late &\r\n\r\n2\r\n${CUE}\r\n{\\an8}I keep my word.\r\n`,
    ],
  ])('%s gives the words at line %i of %j', async (name, line, text) => {
    const { source, out, dig } = pit({ [name]: text });
    expect((await dig({}, join(source, name))).quotes).toEqual([`${name}:${line} ${SAID}`]);
    expect((await auditMining(out)).ok).toBe(true);
  });

  const cues = (...texts) => texts.map((text, at) => `${at + 1}\n${CUE}\n${text}\n`).join('\n');
  const LATER = 'I refused to skip the tests.';

  test.each(['Remember: the tests come first.', 'Warning: Tests come first.', 'Step 2: Run them.', '记住：先测试。'])(
    'keeps its speaker past %j',
    async (aside) => {
      const { dig } = pit({ 'a.srt': cues(`Ada: ${SAID}`, aside, LATER) });
      expect(await dig()).toMatchObject({ quotes: [`a.srt:3 ${SAID}`, `a.srt:11 ${LATER}`], notices: '' });
    },
  );

  test('says so when a word before a colon could have been a speaker', async () => {
    const { quotes, notices } = await pit({ 'a.txt': `Ada: ${SAID}\nAchtung: tests come first.\n${LATER}` }).dig();
    expect(quotes).toEqual([`a.txt:1 ${SAID}`, `a.txt:3 ${LATER}`]);
    expect(notices).toMatch(/a\.txt:2: "Achtung:" was read as the start of a sentence by Ada/);
  });

  test.each([
    'Ben: Not me.',
    '**Ben:** not me.',
    '[00:12] Ben: not me.',
    'Ben: not me.\nBen: no.',
    'Cy: you?\nCy: well?\nBen: no.',
  ])('changes its speaker at %j', async (reply) => {
    const { dig } = pit({ 'a.txt': `Ada: ${SAID}\n${reply}\n${LATER}` });
    expect(await dig()).toMatchObject({ quotes: [`a.txt:1 ${SAID}`], notices: '' });
  });

  test('that is broken is named with the cause, before anything is written', async () => {
    const { source, out, dig } = pit({
      'good.md': INTERVIEW,
      'latin.txt': Buffer.from('Ada: caf\xe9', 'latin1'),
      'inner/bad.vtt': 'WEBVTT\n\n00:00:01 -> 00:00:04\nHello.',
      'prose.srt': 'No cue here.',
      'not.mbox': 'Dear Ada,',
      'not.eml': 'Dear Ada,',
      'old.mbox': 'From ada Tue Feb  3 04:05:06 2026\rFrom: Ada <ada@example.org>\r\rI never ship late.\r',
      'old.eml': 'From: Ada <ada@example.org>\r\rI never ship late.',
    });
    const error = await dig({}, [source, join(source, 'gone')]).catch((thrown) => thrown);
    expect(error).toBeInstanceOf(InputError);
    expect(error.message.split('\n')).toEqual(
      [
        'bad.vtt:3: this timing cannot be read',
        'latin.txt: this is not UTF-8',
        'not.eml, message 1: this is no mail',
        'not.mbox: this is no mbox',
        'old.eml, message 1: its lines end in a bare CR',
        'old.mbox: its lines end in a bare CR',
        'prose.srt:1: this text is in no cue',
        'gone: no such file',
      ].map((fault) => expect.stringContaining(fault)),
    );
    expect(existsSync(out)).toBe(false);
  });

  test('is read once, and neither the output nor other files are', async () => {
    const { source, dig } = pit({ 'talk.md': INTERVIEW, 'photo.png': '\0' });
    const first = await dig({}, [source, join(source, 'talk.md')]);
    expect(first).toMatchObject({ kept: 2, notices: expect.stringMatching(/Skipped 1 file.*photo.png/) });
    const inside = { out: join(source, 'mined') };
    expect([(await dig(inside)).raw, (await dig(inside)).reason]).toEqual([3, 'nothing new since the last run']);
    await expect(dig({ out: source })).rejects.toThrow('this is a source');
  });
});

test("a repository's log is cited by commit", async () => {
  const { source, out, dig } = pit({});
  const env = { PATH: process.env.PATH, GIT_CONFIG_NOSYSTEM: '1' };
  const git = (...args) => execFileSync('git', ['-C', source, ...args], { env, encoding: 'utf8' }).trim();
  const commit = (name, message) => {
    git(
      '-c',
      `user.name=${name}`,
      '-c',
      'user.email=a@example.org',
      'commit',
      '--allow-empty',
      '--date=2026-02-03T04:05:06+01:00',
      '-m',
      message,
    );
    return git('rev-parse', 'HEAD');
  };
  git('init', '-q');
  expect((await dig()).primary_issue).toBe('no-transcript-substrate');
  const first = commit(
    'Ada Lovelace',
    'Refuse dates with two readings\n\nI will not guess\nat a month.\n\nSigned-off-by: Ada Lovelace <a@example.org>',
  );
  commit('Ben', 'Guess at every date, as I always do');
  const { quotes, atoms } = await dig();
  expect(quotes).toEqual([`${first} Refuse dates with two readings`, `${first} I will not guess at a month.`]);
  expect(atoms[0].ts).toBe('2026-02-03T03:05:06.000Z');
  const later = commit('Ada Lovelace', 'Take the guessing out again');
  expect((await dig()).quotes).toEqual([`${later} Take the guessing out again`]);
  expect((await auditMining(out, { run: '2' })).ok).toBe(true);
  rmSync(join(source, '.git/HEAD'));
  await expect(dig()).rejects.toThrow('git cannot read this log');
});

test('an inbox is cited by message, and what a reply quotes is not its own', async () => {
  const mbox = `From ada@example.org Tue Feb  3 04:05:06 2026
From: =?UTF-8?Q?Ada_Lovelace?= <ada@example.org>
Date: Tue, 3 Feb 2026 04:05:06 +0100
Message-ID: <one@example.org>
Content-Type: text/plain; charset=iso-8859-1
Content-Transfer-Encoding: quoted-printable

> I always ship on Fridays.

I never work in a caf=E9, because I ne=
ed quiet.

From ben@example.org Tue Feb  3 05:00:00 2026
From: Ben <ben@example.org>

I never work anywhere else.
`;
  const eml =
    'From: Ada <ada@example.org>\nDate: some day\nContent-Type: text/html\n\n<p>I insist on <b>plain</b> text.</p>';
  const { out, dig } = pit({ 'inbox.mbox': mbox, 'late.eml': eml });
  const { quotes, atoms } = await dig();
  expect(quotes).toEqual([
    '<one@example.org> I never work in a café, because I need quiet.',
    'late.eml#1 I insist on plain text.',
  ]);
  expect(atoms.map(({ ts }) => ts)).toEqual(['2026-02-03T03:05:06.000Z', null]);
  expect((await auditMining(out)).ok).toBe(true);
});

test.each([
  ['list.mbox', 'ada at example.org (Ada Lovelace)', 'Ada Lovelace'],
  ['2026-February.txt', 'ada at example.org (Ada Lovelace)', 'Ada Lovelace'],
  ['list.mbox', 'al en example.org (Lovelace,\n Ada)', 'Lovelace, Ada'],
  ['list.mbox', 'al at example.org (=?ISO-8859-1?Q?Ada_L=F8velace?=)', 'Ada Løvelace'],
  ['list.mbox', 'al at example.org (Ada Løvelace (Engines))', 'Ada Løvelace (Engines)'],
  ['list.mbox', '@d@ @end|ng |rom ex@mp|e@org (Ada Lovelace)', 'Ada Lovelace'],
  ['list.mbox', 'Ada Lovelace <al at example.org>', 'Ada Lovelace'],
])("a list's archive %s credits a mail from %j to its sender", async (name, from, speaker) => {
  const mail = (sender, id, body) =>
    `From al at example.org  Tue Feb  3 04:05:06 2026\nFrom: ${sender}\nMessage-ID: <${id}>\n\n${body}\n\n`;
  const scrubbed = '-------------- next part --------------\nI always keep attachments out of the archive.';
  const archive =
    mail(from, 1, `${SAID}\n${scrubbed}`) + mail('ada.fan at example.org (Ben)', 2, 'I always ship late.');
  const { atoms } = await pit({ [name]: archive }).dig();
  expect(atoms).toMatchObject([{ source_ref: '<1>', text: SAID, context: { speaker } }]);
});

test('a run folder is cited by content id', async () => {
  const { dir } = await run({ ticks: 4, cohorts: [{ generate: 6, activity: 1 }] });
  const content = new Map(records(dir).flatMap((event) => (event.body ? [[event.id, event]] : [])));
  const { agent: subject } = [...content.values()][0];
  const { out, dig } = pit({});
  const { atoms } = await dig({ subject }, dir);
  expect(atoms.length).toBeGreaterThan(0);
  for (const { text, source_ref, ts } of atoms) {
    const { agent, title = '', body, at } = content.get(source_ref);
    expect(`${title} ${body}`.replace(/\s+/g, ' ')).toContain(text);
    expect([agent === subject || text.includes(subject), ts]).toEqual([true, new Date(at).toISOString()]);
  }
  expect((await auditMining(out)).ok).toBe(true);
  expect((await dig({ subject }, dir)).reason).toBeDefined();
  expect((await pit({}).dig({ subject: 'Zebedee' }, dir)).primary_issue).toBe('no-subject-signal');
  await expect(dig({ out: dir })).rejects.toThrow('this folder holds a run');
});
