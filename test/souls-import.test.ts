import { readdirSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { EditableSouls } from '../sim/step/editable.js';
import { readSouls } from '../souls/folder.js';
import { checkSouls, fork, InputError, importSouls, replay } from '../study/index.js';
import { nastyText } from '../study/testing/arbitraries.js';
import { folder, records, run, stoa } from './support/runs.js';

const TWITTER = String.raw`,user_id,name,username,following_agentid_list,previous_tweets,user_char,description
0,501,Wren Oak,wren,"[1, 3]","['Rain again,\nand caf\xe9 shut', ""It's a [good] day""]","Plants hedges.
Hates strimmers.",Hedge layer
1,502,Ivo,ivo,"[1, 0, 501]",['Glue first'],Builds lutes,Builds lutes
2,503,Pia,pia,[],[],,
3,504,Other Wren,wren,[2],[],Rings bells,Rings bells
`;
const REDDIT = [
  {
    realname: 'Noor Aziz',
    username: 'noor_a',
    bio: 'Nurse.',
    persona: 'Noor works nights.',
    age: 33,
    interested_topics: ['Health', 'Art, modern'],
  },
];
const TINY = {
  type: 'TinyPerson',
  persona: {
    name: 'Tom Reed',
    occupation: { title: 'Pilot', description: 'You fly cargo.' },
    style: { register: 'Dry', tics: ['Says roger'] },
    beliefs: ['Checklists save lives.'],
    preferences: { interests: ['Weather'], dislikes: ['Fog'] },
    relationships: [{ name: 'Una', description: 'Your sister.' }],
  },
};
const TABLE = 'name,description,interests,follows\nAda Quill,"Keeps bees, mostly.",bees,Bo\nBo,Mends clocks.,,\n';

const fileOf = (name, text) => join(folder({ [name]: text }), name);
const charactersIn = (path) =>
  readSouls(path).map(({ name, soul, memory, follows, posts, attributes }) => ({
    name,
    soul,
    memory,
    follows,
    posts,
    attributes,
  }));
const followsIn = (dir) =>
  records(dir).flatMap((event) =>
    event.type === 'follow' ? `${event.agent} ${event.undo ? 'drops' : '>'} ${event.target}` : [],
  );
const systemsOf = (dir) =>
  readdirSync(join(dir, 'transcripts'))
    .filter((name) => name.startsWith('prefix-'))
    .map((name) => JSON.parse(readFileSync(join(dir, 'transcripts', name), 'utf8')).system);
const BRIEFLY = { ticks: 1, activity: 1 };

describe('reading profiles', () => {
  it('takes the row number for the id in a Twitter file, and warns of what it leaves out', () => {
    const file = fileOf('users.csv', TWITTER);
    expect(charactersIn(file)).toMatchObject([
      { name: 'ivo', follows: ['wren'], posts: ['Glue first'], soul: { identity: 'Builds lutes' } },
      { name: 'pia', follows: undefined },
      {
        ...{ name: 'wren', follows: ['ivo', 'wren-2'], posts: ['Rain again,\nand café shut', "It's a [good] day"] },
        soul: {
          identity: 'Plants hedges.\nHates strimmers.\n\nHedge layer',
          extra: [{ text: '- user_id: 501\n- name: Wren Oak' }],
        },
      },
      { name: 'wren-2', follows: ['pia'] },
    ]);
    expect(
      checkSouls(file).souls.flatMap(({ warnings }) => warnings.map(({ line, message }) => `${line} ${message}`)),
    ).toEqual([
      expect.stringMatching(/^4 ivo follows itself/),
      expect.stringMatching(/^4 ivo follows "501", outside this file/),
      expect.stringMatching(/^5 pia has no persona/),
      expect.stringMatching(/^6 "wren" is taken/),
    ]);
  });

  it.each([
    ['a list', 'u.json', JSON.stringify(REDDIT)],
    ['a list under a key', 'u.json', JSON.stringify({ count: 1, users: REDDIT })],
    ['lines', 'u.jsonl', `${JSON.stringify(REDDIT[0])}\r\n\r\n`],
    [
      'a fence, a comment and NaN',
      'u.json',
      `\`\`\`json\n// saved\n${JSON.stringify(REDDIT).replace('}]', ',"x":NaN},]')}\n\`\`\`\n`,
    ],
  ])('reads Reddit profiles with their topics from %s', (_, name, text) => {
    expect(readSouls(fileOf(name, text))).toMatchObject([
      {
        ...{ name: 'noor_a', warnings: [] },
        soul: {
          ...{ identity: 'Noor works nights.\n\nNurse.', interests: { topics: ['Health', 'Art, modern'] } },
          extra: [{ heading: 'Profile', text: '- realname: Noor Aziz\n- age: 33' }],
        },
      },
    ]);
  });

  it('reads TinyTroupe agents in a folder, objects for strings included, and opens no other JSON', () => {
    const [tom, ...others] = readSouls(folder({ 'Tom.agent.json': JSON.stringify(TINY), 'key.json': '{ broken' }));
    expect(others).toEqual([]);
    expect(tom.soul).toMatchObject({
      name: 'Tom-Reed',
      identity: '- occupation:\n  - title: Pilot\n  - description: You fly cargo.',
      voice: '- register: Dry\n- tics:\n  - Says roger',
      values: ['Checklists save lives.'],
      interests: { topics: ['Weather'] },
    });
    for (const text of ['Tom Reed', 'Fog', 'Una', 'Your sister.']) expect(tom.soul.extra[0].text).toContain(text);
  });

  it.each([
    ['commas', TABLE],
    [
      'semicolons, a BOM and CRLF',
      '\ufeffname;Description;INTERESTS;follows\r\nAda Quill;Keeps bees, mostly.;bees;Bo\r\nBo;Mends clocks.\r\n',
    ],
    ['a title and empty rows', `Our panel,,,\n\n${TABLE},,,\n`],
    ['a fence', `\`\`\`csv\n${TABLE}\`\`\`\n`],
  ])('reads a table with %s', (_, text) => {
    expect(charactersIn(fileOf('panel.csv', text))).toMatchObject([
      {
        name: 'Ada-Quill',
        follows: ['Bo'],
        soul: { identity: 'Keeps bees, mostly.', interests: { topics: ['bees'] } },
      },
      { name: 'Bo', soul: { identity: 'Mends clocks.', extra: [] } },
    ]);
  });

  it('gives a numbered name to the repeat, and not to the profile that came with it', () => {
    const file = fileOf('a.csv', 'name,bio\nal,first\nAL,second\nal-2,third\n');
    expect(readSouls(file).map(({ name, soul }) => `${name} ${soul.identity}`)).toEqual([
      'AL-3 second',
      'al first',
      'al-2 third',
    ]);
  });

  it.each([
    ['a.csv', '', /a\.csv: no row here names the columns/],
    ['a.csv', 'name,description\n', /a\.csv: no profiles here/],
    ['a.csv', 'name,description\nal,one, two\n', /a\.csv:2: this row has more cells/],
    ['a.csv', 'name,description,age\n,,years\nal,x,3\n', /a\.csv:2: this has neither a name nor a description/],
    ['a.csv', "name,bio,previous_tweets\nal,x,['cut off\n", /a\.csv:2: "previous_tweets" is not a list/],
    ['a.csv', 'name,bio,previous_tweets\nal,x,[‘curly’]\n', /a\.csv:2: .* straight quotes/],
    ['a.csv', `name,bio\nal,${'x'.repeat(270_000)}\n`, /a\.csv:2: this profile makes a soul .* over the limit/],
    ['a.json', '[\n{"name": }]', /a\.json:2: this is not valid JSON/],
    ['a.json', '[3]', /a\.json, profile 1: this is not a profile/],
    ['a.json', '{"name": "al", "identity": "An AI.", "values": ["x"]}', /call it NAME\/SOUL\.json/],
    ['a.json', `[{"name": "al", "bio": ${'['.repeat(99)}${']'.repeat(99)}}]`, /profile 1: a value is nested/],
  ])('names the place and the cause of refusal %#', (name, text, message) => {
    const attempt = () => readSouls(fileOf(name, text));
    expect(attempt).toThrow(InputError);
    expect(attempt).toThrow(message);
  });

  it('keeps front matter that it cannot use as text, and warns if it was meant for Stoa', () => {
    const [other, slip] = readSouls(folder({ 'a.md': '---\ntitle: x\n---\n# a', 'b.md': '---\nfollows: a\n---\n# b' }));
    expect(JSON.stringify(other.soul)).toContain('title: x');
    expect(JSON.stringify(slip.soul)).toContain('follows: a');
    expect([other, slip].map(({ warnings }) => warnings.some(({ kind }) => kind.includes('front')))).toEqual([
      false,
      true,
    ]);
  });
});

describe('importing profiles', () => {
  it('writes souls that read back the same, whatever the text', () => {
    const row = fc.record({
      name: nastyText,
      bio: nastyText.map((text) => `x${text}`),
      topics: fc.array(nastyText),
      previous_tweets: fc.array(nastyText),
      note: nastyText,
      nested: fc.dictionary(nastyText, fc.jsonValue({ maxDepth: 2 }), { maxKeys: 2 }),
      score: fc.constantFrom(1.5, '2.50', 'NA', '', null, '-0'),
      following_agentid_list: fc.array(fc.nat(2)),
    });
    fc.assert(
      fc.property(fc.array(row, { minLength: 1, maxLength: 3 }), (rows) => {
        const file = fileOf('u.json', JSON.stringify(rows));
        const { dir } = importSouls(file, { out: join(file, '../out') });
        expect(charactersIn(dir)).toEqual(charactersIn(file));
      }),
      { numRuns: 25 },
    );
  });

  it('reports counts and warnings on the command line, and overwrites nothing', async () => {
    const cwd = folder({ 'users.csv': TWITTER });
    const { json, stderr } = await stoa(['souls', 'import', 'users.csv', '--out', 'souls', '--json'], { cwd });
    expect(json).toMatchObject({ names: ['ivo', 'pia', 'wren', 'wren-2'], follows: 4, posts: 3 });
    expect(stderr).toContain('users.csv:5: pia has no persona');
    expect(checkSouls(join(cwd, 'souls')).summary).toBeUndefined();
    expect(() => importSouls(join(cwd, 'users.csv'), { out: join(cwd, 'souls') })).toThrow(/ivo: this already exists/);
  });

  it('gives the REPL a copy to edit, and not the file of profiles', () => {
    const souls = readSouls(fileOf('users.csv', TWITTER));
    const editable = new EditableSouls(folder(), souls);
    expect(editable.fileOf(souls[2])).toMatch(/wren.SOUL\.md$/);
    expect(editable.take(souls[2], [])).toEqual({});
  });
});

describe('a run of profiles', () => {
  it('opens with their follows and earlier posts', async () => {
    const { dir } = await run({ ticks: 0 }, { souls: fileOf('users.csv', TWITTER) });
    expect(followsIn(dir)).toEqual(['ivo > wren', 'wren > ivo', 'wren > wren-2', 'wren-2 > pia']);
    const posts = records(dir).filter(({ type }) => type === 'post');
    expect(posts.map(({ agent, community, title }) => [agent, community, title])).toEqual([
      ['wren', 'general', 'Rain again, and café shut'],
      ['ivo', 'general', 'Glue first'],
      ['wren', 'general', "It's a [good] day"],
    ]);
    for (const { at } of posts) expect(at).toBeLessThan(Date.parse('2026-01-01T00:00:00Z'));
  });

  it('is the same after an import, replays when moved, and leaves people in agents/', async () => {
    const file = fileOf('users.csv', TWITTER);
    const direct = await run({}, { ...BRIEFLY, souls: file });
    const { dir: souls } = importSouls(file, { out: join(folder(), 'souls') });
    expect((await run({}, { ...BRIEFLY, souls })).digest).toBe(direct.digest);
    rmSync(file);
    const moved = join(folder(), 'moved');
    renameSync(direct.dir, moved);
    expect((await replay(moved)).digest).toBe(direct.digest);
    const next = await run({}, { ...BRIEFLY, souls: join(moved, 'agents') });
    expect(systemsOf(next.dir)).toEqual([expect.stringContaining('You play one person')]);
  });

  it('keeps follows inside each of two cohorts from one file', async () => {
    const souls = fileOf('panel.csv', TABLE);
    const { dir, digest } = await run({ ticks: 0, cohorts: [{ souls }, { souls }] });
    expect(followsIn(dir)).toEqual(['Ada-Quill > Bo', 'Ada-Quill-2 > Bo-2']);
    expect((await replay(dir)).digest).toBe(digest);
  });

  it('changes only the follows that differ in a fork, and posts nothing twice', async () => {
    const table = (follows) =>
      fileOf('a.csv', `name,bio,follows,earlier posts\nal,x,${follows},Hello\nbo,y\ncy,z\ndi,z\n`);
    const { dir } = await run({ ticks: 2, cohorts: [{ souls: table('bo;cy'), activity: 0 }] });
    const changes = { cohorts: [{ name: 'residents', souls: table('cy;di') }] };
    const forked = await fork(dir, { at: 1, with: changes, out: join(folder(), 'fork') });
    expect(followsIn(forked.dir)).toEqual(['al > bo', 'al > cy', 'al > di', 'al drops bo']);
    expect(forked.posts).toBe(1);
  });

  it.each([
    ['people', 'yes', 'yes', {}, /You play one person.*No stage directions or scenes/s],
    ['people and AIs', 'yes', 'no', {}, /If it describes a person/],
    ['AIs', 'no', 'no', {}, /You are an AI agent.*No role-play/s],
    ['people with a role of their own', 'yes', 'yes', { role: 'You are a juror.' }, /You are a juror\.\n/],
  ])('gives a cohort of %s one system text that fits', async (_, first, second, cohort, text) => {
    const souls = fileOf('a.csv', `name,bio,human\nal,x,${first}\nbo,y,${second}\n`);
    const { dir } = await run({ cohorts: [{ souls, ...cohort }] }, BRIEFLY);
    expect(systemsOf(dir)).toEqual([expect.stringMatching(text)]);
  });
});
