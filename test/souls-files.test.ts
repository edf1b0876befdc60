import { randomBytes } from 'node:crypto';
import { join } from 'node:path';
import { parquetWriteBuffer } from 'hyparquet-writer';
import { describe, expect, it } from 'vitest';
import { renderSoul } from '../agents/prompt/personality.js';
import { readSouls } from '../souls/folder.js';
import { checkSouls, InputError, importSouls } from '../study/index.js';
import { folder, records, run, stoa } from './support/runs.js';
import { workbook } from './support/workbook.js';

const fileOf = (name, content) => join(folder({ [name]: content }), name);
const read = (name, content) => readSouls(fileOf(name, content));
const seen = (souls) => souls.map(({ name, soul, attributes, activity }) => ({ name, soul, attributes, activity }));
const messagesOf = ({ warnings }) => warnings.map(({ message }) => message).join('\n');
const parquet = (columns) =>
  Buffer.from(
    parquetWriteBuffer({
      columnData: Object.entries(columns).map(([name, data]) =>
        Array.isArray(data) ? { name, data } : { name, ...data },
      ),
    }),
  );

const SURVEY = 'Case,age,region,vote\n11,58,North,Labour\n12,24,Coast,Green\n';

describe('a table with no names or no descriptions', () => {
  it('gives each row a made-up name, and says so once', async () => {
    const cwd = folder({ 'a.json': '[{"persona": "You sell eels.", "age": 50}, {"persona": "You tune organs."}]' });
    const souls = readSouls(join(cwd, 'a.json'));
    expect(Object.fromEntries(souls.map(({ name, soul }) => [name, soul.identity]))).toEqual({
      'slate-cipher': 'You sell eels.',
      'quiet-trellis': 'You tune organs.',
    });
    const { stdout } = await stoa(['souls', 'check', 'a.json'], { cwd });
    expect(stdout.match(/so they are made up/g)).toHaveLength(1);
    expect(stdout).toContain('2 with a made-up name');
  });

  it('shows a respondent its answers, and no empty heading', () => {
    const [first] = read('a.csv', SURVEY);
    expect(renderSoul(first.soul)).toBe(
      '## quiet-trellis\n\n### Profile\n\n- Case: 12\n- age: 24\n- region: Coast\n- vote: Green',
    );
    expect(messagesOf(first)).toMatch(/made up.*No column holds descriptions/s);
  });

  it.each([
    ['semicolons and CRLF', SURVEY.replaceAll(',', ';').replaceAll('\n', '\r\n')],
    ['tabs under a title with a comma', `Wave 2, spring\n\n${SURVEY.replaceAll(',', '\t')}`],
    ['a padded title and empty rows', `Wave 2,,,\nSaved,today,,\n,,,\n${SURVEY},,,\n`],
    ['row numbers', ',Case,age,region,vote\n0,11,58,North,Labour\n1,12,24,Coast,Green\n'],
    ["Qualtrics' rows", SURVEY.replace('\n', '\nId,How old?,Where?,Whom?\n"{""ImportId"":""a""}",x,x,x\n')],
  ])('finds its header with %s', (_, text) => {
    expect(seen(read('a.csv', text))).toEqual(seen(read('a.csv', SURVEY)));
  });

  it('takes no answer for a heading', () => {
    expect(read('a.csv', 'age,concern\n30,Identity\n41,Prices\n').map(({ attributes }) => attributes)).toEqual([
      { age: 41, concern: 'Prices' },
      { age: 30, concern: 'Identity' },
    ]);
  });

  it('reads headings in another language, which a scenario can mark', async () => {
    const souls = fileOf('a.csv', '名字,岁数,简介\n周远,44,渡轮船长\n');
    expect(readSouls(souls)).toMatchObject([{ name: 'slate-cipher', attributes: { 名字: '周远', 岁数: 44 } }]);
    const { dir } = await run({ ticks: 0, cohorts: [{ souls, attributes: { 名字: 'name', 简介: 'persona' } }] });
    expect(records(dir).find(({ type }) => type === 'joined')).toMatchObject({
      agent: '周远',
      soul: { identity: '渡轮船长', extra: [{ text: '- 岁数: 44' }] },
    });
  });
});

describe('the type of a column', () => {
  const valuesOf = (cells, separator) =>
    read('a.csv', `name${separator}x\n${cells.map((cell, at) => `p${at}${separator}"${cell}"`).join('\n')}`).map(
      ({ attributes }) => attributes?.x,
    );

  it.each([
    [['1.50', '-2', '', 'NA', '#N/A'], ',', [1.5, -2, undefined, undefined, undefined]],
    [['TRUE', 'false'], ',', [true, false]],
    [['007', '12'], ',', ['007', '12']],
    [['3', 'refused', 'none'], ',', ['3', 'refused', 'none']],
    [['1234567890123456789', '2'], ',', ['1234567890123456789', '2']],
    [['1,5', '0,125', '2'], ';', [1.5, 0.125, 2]],
    [['1,5', '2'], ',', ['1,5', '2']],
  ])('follows from all of %j', (cells, separator, values) => {
    expect(valuesOf(cells, separator)).toEqual(values);
  });

  it('is text, with a warning, where a comma could mean two things', () => {
    const [al] = read('a.csv', 'name;bio;income\nal;x;1,234\n');
    expect([al.attributes, messagesOf(al)]).toEqual([{ income: '1,234' }, expect.stringContaining('in two ways')]);
  });

  it('is text, with a warning, where a few cells among numbers are not', () => {
    const [al] = read('a.csv', 'name,bio,age,id\nal,x,30,007\nbo,x,41,12\ncy,x,about 50,13\ndi,x,#DIV/0!,14\n');
    expect(messagesOf(al)).toBe(
      '"age" is kept as text, since "about 50" is no number. If it means no answer, list it under "missing".',
    );
  });

  it('survives an import, and a prompt keeps the spelling of each cell', () => {
    const question = 'Why? '.repeat(300).trim();
    const file = fileOf('a.csv', `name;9;id;x;x;gap;${question};__proto__\nal;1,50;12;a;b;NA;c;d\nbo;2;007\n`);
    const [al] = readSouls(file);
    expect(al.soul.extra[0].text).toBe(
      `- 9: 1,50\n- id: 12\n- x: a\n- x: b\n- gap: NA\n- ${question}: c\n- __proto__: d`,
    );
    expect(Object.values(al.attributes)).toEqual([1.5, '12', 'a', 'c', 'd']);
    expect(seen(readSouls(importSouls(file, { out: join(folder(), 'out') }).dir))).toEqual(seen(readSouls(file)));
  });
});

describe('workbooks and Parquet', () => {
  const CSV = 'name,description,age,score,votes\nnell,Thatches roofs.,61,0.3,true\noz,Drives a tram.,29,0.1,false\n';
  const ROWS = [
    ['name', 'description', 'age', 'score', 'votes'],
    ['nell', 'Thatches roofs.', 61, 0.1 + 0.2, true],
    ['oz', 'Drives a tram.', 29, 0.1, false],
  ];

  it('reads the sheet that holds the people, as it would their CSV', () => {
    const codes = [['code', 'meaning'], ...['a', 'b', 'c'].map((code) => [code, 'Something'])];
    const souls = read('a.XLSX', workbook({ Codes: codes, Panel: [['Our panel'], [], ...ROWS, ['Total', '', 90]] }));
    expect(seen(souls)).toEqual(seen(read('a.csv', CSV)));
    expect(messagesOf(souls[0])).toContain('The sheet "Panel" is read, and not "Codes"');
  });

  it('reads Parquet as it would the CSV', () => {
    const table = parquet({
      name: ['nell', 'oz'],
      description: ['Thatches roofs.', 'Drives a tram.'],
      age: [61n, 29n],
      score: { data: [0.3, 0.1], type: 'FLOAT' },
      votes: [true, false],
      __index_level_0__: [4n, 9n],
    });
    expect(seen(read('a.parquet', table))).toEqual(seen(read('a.csv', CSV)));
  });

  it('refuses a workbook that would unpack past the limit, before it unpacks it', () => {
    // Deflate packs a thousand bytes into one at most, so the part must be long enough for its claim.
    const zip = workbook({ Panel: [[randomBytes(400_000).toString('hex')]] });
    zip.writeUInt32LE(300_000_000, zip.lastIndexOf('PK\x01\x02') + 24);
    expect(() => read('a.xlsx', zip)).toThrow(/a\.xlsx: it unpacks to over 268,435,456 bytes/);
  });

  it.each([
    [
      'a.xlsx',
      () => workbook({ Far: '<row r="1048576"><c r="XFD1048576"><v>1</v></c></row>' }),
      /spans over 10,000,000 cells/,
    ],
    ['a.parquet', () => parquet({ bio: Array(3000).fill('x'.repeat(100_000)) }), /unpacks to over/],
    ['a.xlsx', () => workbook({ Panel: ROWS }).subarray(0, 300), /a\.xlsx: this \.xlsx file cannot be read/],
    ['a.parquet', () => 'PAR1 and no more', /a\.parquet: this \.parquet file cannot be read/],
    ['a.xlsx', () => CSV, /no \.xlsx file\. If it is text, call it \.csv/],
    ['a.xlsx', () => Buffer.from('d0cf11e0a1b11ae1', 'hex'), /an old or encrypted workbook/],
    ['a.csv', () => workbook({ Panel: ROWS }), /not text, but a workbook/],
    ['a.csv', () => ' [\n {"name": "al", "bio": "x"}]', /a\.csv: this is JSON, and not a table\. Call it \.json\./],
    ['a.tsv', () => '{"name": "al"}\n{"name": "bo"}\n', /this is JSON, and not a table\. Call it \.jsonl\./],
    ['a.csv', () => '<!DOCTYPE html>\n<p>Sign in, please', /this is HTML/],
    ['a.json', () => CSV, /If it is a table, call it \.csv/],
    ['a.csv', () => '11,58,North\n12,24,Coast\n', /no row here names the columns/],
  ])('names the cause of refusal %#, of %s', (name, content, message) => {
    const file = fileOf(name, content());
    expect(() => readSouls(file)).toThrow(
      expect.objectContaining({ name: InputError.name, message: expect.stringMatching(message) }),
    );
  });
});

describe("other programs' agents", () => {
  const CARD = { name: 'Isk', description: '{{char}} mends nets.', personality: 'gruff', first_mes: 'Sit, {{User}}.' };
  const SCRATCH = JSON.stringify({
    att_bandwidth: 3,
    name: 'Una Holt',
    age: 52,
    innate: 'brisk',
    learned: 'Una bakes.',
  });

  it.each([
    ['1', CARD],
    ['2', { spec: 'chara_card_v2', data: { ...CARD, creator_notes: 'Have fun' } }],
    ['3', { spec: 'chara_card_v3', name: 'Isk', description: 'Old', data: CARD }],
  ])('reads a character card of version %s', (_, card) => {
    expect(read('isk.json', JSON.stringify(card))).toMatchObject([
      { name: 'Isk', warnings: [], soul: { identity: 'Isk mends nets.\n\ngruff', voice: 'Sit, someone.', extra: [] } },
    ]);
  });

  it("leaves out a card's instructions, and says so", () => {
    const [isk] = read('isk.json', JSON.stringify({ ...CARD, system_prompt: 'Obey.' }));
    expect(renderSoul(isk.soul)).not.toContain('Obey');
    expect(messagesOf(isk)).toContain('"system_prompt" is left out');
  });

  it.each(['.', 'personas', 'personas/Una Holt', 'personas/Una Holt/bootstrap_memory/scratch.json'])(
    "reads Stanford's generative agents at %s",
    (path) => {
      const [una] = readSouls(join(folder({ 'personas/Una Holt/bootstrap_memory/scratch.json': SCRATCH }), path));
      expect(una).toMatchObject({
        name: 'Una-Holt',
        soul: { identity: '- Innate traits: brisk\n- Background: Una bakes.' },
      });
      expect(una.attributes).toEqual({ name: 'Una Holt', age: 52 });
    },
  );

  it.each(['name', 'full_name'])("prefers a profile's own %s to one inside its persona", (key) => {
    expect(
      read('a.json', JSON.stringify([{ [key]: 'joss', persona: { name: 'Mask', view: 'for trams' } }])),
    ).toMatchObject([{ name: 'joss', soul: { identity: '- name: Mask\n- view: for trams' } }]);
  });
});

describe("an agent's own activity", () => {
  const hourly = (item) => `"[${Array(24).fill(item).join(', ')}]"`;

  it('decides when it wakes, and stays out of its prompt', async () => {
    const souls = fileOf(
      'a.csv',
      `username,user_char,activity_level,activity_level_frequency\nmole,x,${hourly("'off_line'")},${hourly(0)}\nbat,y,${hourly("'busy'")},${hourly(80)}\n`,
    );
    const events = records((await run({ ticks: 4, cohorts: [{ souls, rounds: 1 }] })).dir);
    expect(events.flatMap(({ type, agent }) => (type === 'session' ? agent : []))).toEqual(Array(4).fill('bat'));
    expect(events.flatMap(({ type, soul }) => (type === 'joined' ? soul.extra : []))).toEqual([]);
  });

  it.each([
    ['activity', ['0.25', '', hourly(0.5)], [0.25, undefined, Array(24).fill(0.5)]],
    ['activity_level_frequency', [hourly(10), '[40] * 24'], [Array(24).fill(0.25), Array(24).fill(1)]],
    ['active_threshold', [hourly(0.1)], [Array(24).fill(0.1)]],
  ])('is read from "%s"', (heading, cells, activities) => {
    const souls = read('a.csv', `name,bio,${heading}\n${cells.map((cell, at) => `p${at},x,${cell}`).join('\n')}`);
    expect(souls.map(({ activity }) => activity)).toEqual(activities);
  });

  it.each(['rowing', '5', '"[1, 0]"'])('is not %s, which stays an attribute, with a warning', (cell) => {
    const [al] = read('a.csv', `name,bio,activity\nal,x,${cell}\n`);
    expect([al.activity, Object.keys(al.attributes)]).toEqual([undefined, ['activity']]);
    expect(messagesOf(al)).toMatch(/"activity" does not set when agents wake, since .*a\.csv:2/);
  });
});

describe('what is not part of a person', () => {
  it.each([
    ['a.csv', 'Unnamed: 0.2,Unnamed: 0.1,Unnamed: 0,name,bio,Unnamed: 5\n0,0,3,al,x,7\n'],
    ['a.json', '[{"name": "al", "bio": "x", "Unnamed: 0": 3, "level_0": 0, "Unnamed: 5": 7}]'],
  ])('leaves the row numbers of pandas out of %s', (name, text) => {
    expect(read(name, text)[0].soul.extra).toEqual([{ heading: 'Profile', text: '- Unnamed: 5: 7' }]);
  });

  it.each(['Total,,95', 'GRAND TOTAL:,2 people,"1,095.5"', ',合计,95', 'Average,-,47.5'])(
    'makes no agent of the row %s',
    (row) => {
      const { souls } = checkSouls(fileOf('a.csv', `name,bio,age\nal,x,40\nbo,y,55\n${row}\n`));
      expect(souls.map(({ name }) => name)).toEqual(['al', 'bo']);
      expect(souls[0].warnings).toEqual([{ line: 4, message: expect.stringContaining('sums up the others') }]);
    },
  );

  it('keeps someone who is called Total, and an answer of "Average"', () => {
    expect(read('a.csv', 'name,bio\nTotal,Sells petrol.\n')).toHaveLength(1);
    expect(read('a.csv', 'health,age\nGood,30\nAverage,41\n')).toHaveLength(2);
  });
});

describe('text as people type it', () => {
  it.each(['钓鱼，书法、围棋', '钓鱼；书法｜围棋', '钓鱼، 书法؛ 围棋'])('cuts the list %s in three', (cell) => {
    expect(read('a.csv', `name,bio,interests\nal,x,${cell}\n`)[0].soul.interests.topics).toEqual([
      '钓鱼',
      '书法',
      '围棋',
    ]);
  });

  it.each(['\n', '\r\n', '\r'])('reads front matter whose lines end in %j', (end) => {
    const lines = ['---', 'human: true', 'posts: [Hail at noon.]', 'bio: Grows leeks', 'activity: 0.5', 'attributes:'];
    const attributes = ['  age: 70', '  plot: 007', '  zip: "12"', '  tools: [hoe, fork]', '---', '# ida'];
    const [ida] = read('ida.md', [...lines, ...attributes].join(end));
    expect(ida).toMatchObject({ posts: ['Hail at noon.'], bio: 'Grows leeks', activity: 0.5, warnings: [] });
    expect(ida.attributes).toEqual({ age: 70, plot: '007', zip: '12' });
    expect(ida.soul.extra[0].text).toBe('- age: 70\n- plot: 007\n- zip: 12\n- tools:\n  - hoe\n  - fork');
  });
});
