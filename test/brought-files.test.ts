import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { agentCalled } from '../sim/run/naming.js';
import { loadCast } from '../sim/scenarios/cast.js';
import { withChanges } from '../sim/scenarios/changes.js';
import { loadScenario } from '../sim/scenarios/load.js';
import { postsOf } from '../sim/sources/seed-posts.js';
import { readReference } from '../study/labels/reference.js';
import { edgesOf } from './support/graph.js';
import { folder } from './support/runs.js';

const PEOPLE = 'id,name,bio\n1,una,Rows\n2,vic,Paints\n3,wes,Sings\n4,xan,Digs\n';

/** The scenario and cast of a folder of files. `keys` and `cohort` are YAML. */
function loaded(files, keys = '', cohort = '') {
  const yaml = `platform: microblog\ncohorts: [{ souls: people.csv, ${cohort} }]\n${keys}`;
  const dir = folder({ 'people.csv': PEOPLE, ...files, 's.yaml': yaml });
  const { scenario } = loadScenario(join(dir, 's.yaml'), {});
  const cast = loadCast(scenario);
  const notices = cast.notices.map((notice) => notice.replace(join(dir, '/'), ''));
  return { scenario, cast, notices, agents: [...cast.characters.values()].flat() };
}
const graph = (text, { name = 'e.csv', keys = '', people = PEOPLE } = {}) =>
  loaded({ [name]: text, 'people.csv': people }, `graph: ${name}\n${keys}`);
const follows = (text, options?) => edgesOf(graph(text, options).agents).join(' ');
const table = (text, cohort = '') => loaded({ 'people.csv': text }, '', cohort).agents;
const gexf = (edge) =>
  `<gexf><graph defaultedgetype="directed"><attributes class="edge"><attribute id="0" title="Sign"/><attribute id="1" title="since"/></attributes><edges><edge source="una" target="vic" ${edge}</edge></edges></graph></gexf>`;

describe('the columns of an edge list', () => {
  test.each([
    'source,target,friend\n2,3,1\n4,1,1',
    'follower,source,target\n1,2,3\n1,4,1',
    'from,to,leader\n2,3,4\n4,1,2',
    'source_id,target_id,source_name,target_name\n2,3,vic,wes\n4,1,xan,una',
    'user,following,source\nvic,wes,phone\nxan,una,web',
    '#,source,target\n1,2,3\n2,4,1',
    'source,target,type\nvic,wes,community\nxan,una,family',
  ])('are found in %j', (text) => expect(follows(text)).toBe('vic>wes xan>una'));

  test('are refused where two readings differ, until the scenario names them', () => {
    const text = 'user,friend,leader\nuna,vic,wes';
    expect(() => follows(text)).toThrow('other follows if "user" follows "leader" than if "user" follows "friend"');
    expect(follows(text, { keys: 'columns: { graph: { followee: Friend } }' })).toBe('una>vic');
  });

  test('can have any heading that the scenario names', () => {
    const keys = 'columns: { graph: { follower: alter, followee: ego } }';
    expect(follows('Wave 3\nego;alter\nuna;vic', { keys })).toBe('vic>una');
    expect(follows('source,target\nuna,vic', { keys: keys.replace('alter', 'target').replace('ego', 'source') })).toBe(
      'vic>una',
    );
    expect(() => follows('ego,altar\nuna,vic', { keys })).toThrow(/no column "alter".*Did you mean "altar"/);
    expect(() => follows('una,vic', { keys })).toThrow('no column "alter"');
  });

  test.each([
    [',source,target,since,Weight,wave\n0,una,vic,2020,2,1', 'e.csv: "since", "wave" are not read.'],
    ['una vic 2 1700000000', 'e.csv: "column 3", "column 4" are not read.'],
    [gexf('>'), 'e.csv: "since" is not read.'],
  ])('are named if they are not read', (text, notice) => expect(graph(text).notices).toEqual([notice]));
});

describe('the lines of an edge list', () => {
  test('are lists of neighbours in a file that is called so, and refused in any other', () => {
    const text = '1 3 4\n2 1 3\n';
    expect(follows(`${text}3\n`, { name: 'e.adjlist' })).toBe('una>wes una>xan vic>una vic>wes');
    expect(() => follows(text)).toThrow('e.csv:1: "1 3 4" is not one edge if it lists all whom the first follows');
    expect(() => follows('1 3 4\n2 1 3 99\n3 1')).toThrow('call the file .adjlist');
  });

  test.each(['1 3 4\n1 2 3', '1 3 1\n1 2 1', '1 3 9\n1 2 4', '% asym posweighted\n1 3 4\n1 2 3'])(
    'have weights in %j',
    (text) => expect(follows(text)).toBe('una>vic una>wes'),
  );

  test('may start with a name that has a #, and another such line is named', () => {
    const people = 'name,bio\nuna,Rows\nvic,Paints\n#ferry,Posts times\n';
    const { agents, notices } = graph('source,target\n#ferry,una\n#vic,una\n# vic,una\n', { people });
    expect(edgesOf(agents)).toEqual(['ferry>una']);
    expect(notices).toEqual([expect.stringContaining('"#vic,una" is taken for a comment')]);
  });

  test.each([
    ['source,target,sign\nuna,vic,1\nvic,wes,-1', 'e.csv:3: an edge of weight -1'],
    ['source,target,is_friend\nuna,vic,FALSE', 'an edge of weight FALSE'],
    ['source,target,relation\nuna,vic,Blocks', 'an edge that is marked "blocks"'],
    ['una vic mute', 'an edge that is marked "mute"'],
    ["una vic {'weight': -2.5}", 'an edge of weight -2.5'],
    [gexf('><attvalues><attvalue for="0" value="-1"/></attvalues>'), 'an edge of weight -1'],
    [gexf('kind="block">'), 'marked "block"'],
  ])('are refused where one may be no follow: %#', (text, message) => expect(() => follows(text)).toThrow(message));

  test('keep an edge whose rating the scenario sets aside', () =>
    expect(follows('from,to,rating\nuna,vic,0', { keys: 'columns: { graph: { weight: false } }' })).toBe('una>vic'));

  test.each([
    '% sym unweighted\n% 1 4 4\n2 4',
    '# Undirected graph: town.txt\n# FromNodeId\tToNodeId\n2\t4',
    '%%MatrixMarket matrix coordinate pattern symmetric\n4 4 1\n4 2',
  ])('run both ways under %j', (text) => expect(follows(text)).toBe('vic>xan xan>vic'));

  test('run one way under any other comment, and a doubt is named', () => {
    expect(graph('% asym unweighted\n2 4').notices).toEqual([]);
    const { agents, notices } = graph('# Made from an undirected graph\n2 4');
    expect([edgesOf(agents), notices]).toEqual([['vic>xan'], [expect.stringContaining('each edge runs one way')]]);
  });

  test.each([
    ['{\n "nodes": [],\n "links": [{"source": "una", "target": "vic"}]\n}', 'this is JSON'],
    ['[["una", "vic"]]', 'this is JSON'],
    ['Creator "x"\ngraph\n[\n node [ id 1 ]\n]', 'this is GML'],
    ['*Vertices 2\n*Arcs\n1 2', 'this is Pajek'],
    ['digraph town {\n una -> vic;\n}', 'this is DOT'],
    [Buffer.from('504b0304ff', 'hex'), 'this is a workbook'],
    [',una,vic\nuna,0,1\nvic,1,0', 'heads a matrix'],
  ])('of another format are refused by its name: %#', (text, message) => expect(() => follows(text)).toThrow(message));
});

describe('a name or an id', () => {
  const NAMESAKES = 'id,name,bio\n8,Li Wu,Welds\n9,Li-Wu,Flies\n7,una,Rows\n';

  /** Whom `text` means to each reader. */
  const READERS = {
    'an edge list': (text) => graph(`source,target\nuna,${text}`, { people: NAMESAKES }).agents.at(-1).follows[0],
    'a column of follows': (text) =>
      table(NAMESAKES.replace('bio', 'bio,follows').replace('Rows', `Rows,${text}`)).at(-1).follows[0],
    'front matter': (text) => {
      const dir = folder({ 'people.csv': NAMESAKES, 'zed.md': `---\nfollows: ["${text}"]\n---\n# zed` });
      const cohorts = ['people.csv', 'zed.md'].map((name) => ({ souls: join(dir, name) }));
      return loadCast(loadScenario({ cohorts }, {}).scenario).characters.get('cohort-2')[0].follows[0];
    },
    'a command': (text) =>
      agentCalled({ agents: new Map(table(NAMESAKES).map((each) => [each.name, each])) }, text, 'show').name,
  };

  test.each(Object.entries(READERS))('means the same agent in %s', (_, find) => {
    expect(['Li-Wu', '@li wu 2', '8', '9.0'].map(find)).toEqual(['Li-Wu', 'Li-Wu-2', 'Li-Wu-2', 'Li-Wu']);
    expect(() => find('Li Wu')).toThrow('"Li Wu" is a name or id of both "Li-Wu" and "Li-Wu-2"');
  });

  test('that means nobody is named', () => {
    const souls = { una: '---\nfollows: [vik]\n---\n# una', vic: '# vic' };
    expect(loadCast(loadScenario({ cohorts: [{ souls }] }, {}).scenario).notices).toEqual([
      expect.stringContaining('Some souls follow "vik"'),
    ]);
    expect(loaded({ 'p.csv': 'author,body\nUNA,a\n2,b\nwess,c' }, 'interventions: [{ posts: p.csv }]').notices).toEqual(
      ['p.csv: "wess" is no agent, so it gets an account with no followers. Did you mean "wes"?'],
    );
  });
});

describe('a survey', () => {
  const attributes = (text, cohort?) =>
    table(text, cohort)
      .map((each) => each.attributes)
      .sort((a, b) => a.Case - b.Case);

  test("has SurveyMonkey's two rows of headings joined", () => {
    expect(attributes('Case,Do you swim?,Age\n,Response,Open-Ended Response\n7,No,40\n8,Yes,22')).toEqual([
      { Case: 7, 'Do you swim?': 'No', Age: 40 },
      { Case: 8, 'Do you swim?': 'Yes', Age: 22 },
    ]);
    expect(attributes('Case,Rank,,,,Age\n,Bus,Tram,Ferry,Bike,Response\n7,4,3,2,1,40\n8,1,2,3,4,22')[0]).toEqual({
      ...{ Case: 7, Age: 40 },
      ...{ 'Rank: Bus': 4, 'Rank: Tram': 3, 'Rank: Ferry': 2, 'Rank: Bike': 1 },
    });
  });

  test.each([
    ['Case,Rank,,,\n,Bus,Tram,Ferry,Bike\n7,4,3,2,1\n8,1,2,3,4', 'people.csv:1: this row and the next both seem'],
    ['Q1,Q2\nDo you swim?,Your age\nNo,40\nYes,22', 'people.csv:2: this row may be a second header'],
    ['name,Q2,Q3\nYour name,Your age,Children\nuna,40,0\nvic,22,1', 'people.csv:2: this row may be a second header'],
  ])('with another second header is refused: %j', (text, message) => expect(() => table(text)).toThrow(message));

  test('may start with someone who gave no number', () => {
    expect(table('Q1,Q2\nNo,Refused\nNo,40\nYes,22')).toHaveLength(3);
    expect(table('name,age\nuna,forty\nvic,40\nwes,22')).toHaveLength(3);
  });

  const CODED = 'name,age,income,mood\nuna,40,999,-3\nvic,-9.0,Revoked,0\nwes,22,30,-1\nxan,99,45,3';

  test('has no answer where it has a declared code', () => {
    const [una, vic] = table(CODED, 'missing: [-9, REVOKED], persona: "You are {{age}}. Your mood is {{mood}}."');
    expect([una.soul.identity, una.attributes.income]).toEqual(['You are 40. Your mood is -3.', 999]);
    expect([vic.soul.identity, vic.attributes]).toEqual(['Your mood is 0.', { mood: 0 }]);
    expect(JSON.stringify([vic.soul, vic.sources])).not.toMatch(/-9|Revoked/);
    expect(
      table(CODED, 'missing: { Age: [99], "*": [999] }').map((each) => Object.keys(each.attributes).join()),
    ).toEqual(['age,mood', 'age,income,mood', 'age,income,mood', 'income,mood']);
  });

  test('has its likely codes named, but for a column that has its own list', () => {
    const said = (cohort) => table(CODED, cohort)[0].warnings.find(({ kind }) => kind.includes('missing'))?.message;
    expect(said('')).toContain('"-9.0" in "age"; "99" in "age"; "999" in "income"; "Revoked" in "income". If');
    expect(said('missing: { age: [], income: [999] }')).toBeUndefined();
  });

  test('takes its parts from the columns that the cohort names', () => {
    const text = 'Who,name,Story,about,Knows\nuna,Skiff,Rows daily.,boats,vic\nvic,Easel,Paints.,art,';
    expect(table(text, 'columns: { name: who, identity: Story, follows: Knows }')[0]).toMatchObject({
      ...{ name: 'una', follows: ['vic'], attributes: { name: 'Skiff', about: 'boats' } },
      soul: { identity: 'Rows daily.' },
    });
  });

  test('must be there for "missing" to act on', () => {
    const { scenario } = loadScenario({ cohorts: [{ generate: 2, missing: [-9] }] }, {});
    expect(() => loadCast(scenario)).toThrow('"missing" says how a table is read');
    const souls = { una: '---\nhuman: true\nattributes: { age: -9 }\n---\n# una' };
    expect(() => loadCast(loadScenario({ cohorts: [{ souls, missing: [-9] }] }, {}).scenario)).toThrow(
      'Give the table',
    );
    expect(() => withChanges(scenario, { cohorts: [{ missing: [-8] }] }, '--with')).toThrow(
      'Give the table as "souls"',
    );
    expect(() => table(CODED, 'missing: { aeg: [1] }')).toThrow('Did you mean "age"?');
  });
});

test("OASIS's lists of ids stay out of a soul, and its bio stands there once", () => {
  const [una] = table(
    'username,description,following_list,following_agentid_list,tweets_id,user_char,follower_agentid_list\n' +
      'una,Rows  daily.,[551],[1],90417,Rows daily.I like change.,"[1, 8080]"\nvic,Paints.,[],[],[],Paints.,[0]',
  );
  expect(una).toMatchObject({ follows: ['vic'], soul: { identity: 'Rows daily.I like change.', extra: [] } });
  expect(una.warnings[0].message).toContain('not read: "follower_agentid_list", "following_list", "tweets_id"');
});

describe('a table of texts', () => {
  const posts = (text, more = '') => {
    const { scenario, notices } = loaded({ 'p.csv': text }, `interventions: [{ posts: p.csv, ${more} }]`);
    return [postsOf(scenario.interventions[0]), notices];
  };

  test("gives posts under other programs' headings, and names the rest", () =>
    expect(posts('created_at,text,screen_name,round\n2026-03-01,Fog.,vic,2')).toEqual([
      [{ body: 'Fog.', author: 'vic', tick: 2 }],
      ['p.csv: "created_at" is not read.'],
    ]));

  test('prefers the exact heading, and refuses two others that differ', () => {
    expect(posts('text,body\na,b')).toEqual([[{ body: 'b' }], ['p.csv: "text" is not read.']]);
    expect(() => posts('text,content\na,a\nb,c')).toThrow('p.csv:3: the columns "text" and "content" could each be');
  });

  test('gives posts from the columns that the intervention names', () => {
    expect(posts('Says,Day,name,round\nFog.,3,vic,9', 'columns: { body: Says, tick: day, author: name }')).toEqual([
      [{ body: 'Fog.', tick: 3, author: 'vic' }],
      ['p.csv: "round" is not read.'],
    ]);
    expect(posts('body,channel\nFog.,web', 'columns: { community: false }')[0]).toEqual([{ body: 'Fog.' }]);
    expect(() => loaded({}, 'interventions: [{ post: { body: a }, columns: {} }]')).toThrow('goes with a table');
  });

  test.each([
    ['a.csv', 'Kopf,summary,content,date\nFog,Thick.,Very thick.,today'],
    ['a.json', '[{"Kopf": "Fog", "summary": "Thick.", "content": "Very thick.", "date": "today"}]'],
  ])('gives articles in the same way from %s', (name, text) => {
    const { cast, notices } = loaded({ [name]: text }, `articles: ${name}\ncolumns: { articles: { title: Kopf } }`);
    expect(cast.articles).toMatchObject([{ title: 'Fog', summary: 'Thick.' }]);
    expect(notices).toEqual([`${name}: "content", "date" are not read.`]);
  });
});

describe('reference labels', () => {
  const LABELS = ['tone', 'wit'].map((name) => ({ name, scale: [1, 5] }));
  const read = (text, onNotice?) =>
    readReference(join(folder({ 'r.csv': text }), 'r.csv'), LABELS, onNotice).map(
      ({ label, item, value }) => `${label} ${item} ${value}`,
    );
  const EXPORT = 'label,item,answer,modelLabelledBy,MINE\ntone,a,1,offline,5\nwit,a,2,offline,5\ntone,b,4,offline,2';

  test("come from the column that was added to an export, and never from the model's", () => {
    const notices = [];
    expect(read(EXPORT.replace('MINE', 'Tone'), (notice) => notices.push(notice))).toEqual(['tone a 5', 'tone b 2']);
    expect(notices).toEqual([expect.stringContaining('"answer", "modelLabelledBy" are not read')]);
    expect(() => read(EXPORT)).toThrow(`this is an export, whose "answer" is the model's own`);
  });

  test.each(['NaN', 'nan', '#N/A', '<NA>', 'na', 'Null'])('leave out an item that is coded %s', (cell) =>
    expect(read(`id,tone\na,${cell}\nb,3.0`)).toEqual(['tone b 3']),
  );
});
