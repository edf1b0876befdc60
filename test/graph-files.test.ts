import { truncateSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { InputError } from '../study/index.js';
import { connected, edgesOf } from './support/graph.js';
import { folder } from './support/runs.js';

const NAMED = ['ada', 'bob', 'Zoë-Li'].map((name) => ({ name }));
const NUMBERED = NAMED.map((each, index) => ({ ...each, attributes: { user_id: 2 - index } }));
const EDGES = ['ada>Zoë-Li', 'ada>bob', 'bob>Zoë-Li'];

const saved = (text) => join(folder({ edges: text }), 'edges');
const read = (text, all = NAMED, keys = {}, pool?) =>
  edgesOf(connected(all, { graph: saved(text), ...keys }, { pool }));

const gexf = (nodes, edges, graph = 'defaultedgetype="directed"') =>
  [
    '<?xml version="1.0" encoding="UTF-8"?>',
    `<gexf xmlns="http://gexf.net/1.3" xmlns:viz="http://gexf.net/1.3/viz"><graph ${graph}><nodes>`,
    ...nodes.map(([id, label]) => `<node id="${id}"${label ? ` label="${label}"` : ''}><viz:size value="1"/></node>`),
    '</nodes><edges>',
    ...edges.map(([source, target, more = '']) => `<edge source="${source}" target="${target}" ${more}/>`),
    '</edges></graph></gexf>',
  ].join('\n');
const labelled = (...labels) => labels.map((label, id) => [id, label]);
const LINKS = ['01', '02', '12'].map((pair) => [...pair]);

describe('an edge list', () => {
  test.each(
    Object.entries({
      'with no header': 'ada,bob\nada,Zoë-Li\nbob,Zoë-Li',
      'from Excel':
        '\ufeffSurvey 2;;\r\n\r\nSource;Target;Weight\r\nada;bob;0,5\r\n;;\r\nada;Zoë-Li;1\r\nbob;Zoë-Li;2\r\n',
      'with the followed first': 'followee_id\tfollower_id\nbob\tada\nZoë Li\tada\nZoë Li\tbob\n',
      'of users and their followers': 'user,follower\nbob,ada\nZoë-Li,ada\nZoë-Li,bob\n',
      'of users and whom they follow': 'user,following\nada,bob\nada,Zoë-Li\nbob,Zoë-Li\n',
      'with comments and uneven blanks': '% asym\n# a, b, c\n  ada   bob # old, dear\nada\tZoë-Li 3\n\nbob "Zoë Li"\n',
      'with its header in a comment': '# Wave 1\n# target source\nbob ada\nZoë-Li ada\nZoë-Li bob\n',
      'with handles in any case': '@Ada, @BOB\n@ada, "zoe\u0308 li"\nBob, ZOË-LI\n',
      'from networkx': "ada bob {'weight': 2, 'on': 'x'}\nada Zoë-Li {}\nbob Zoë-Li {}\n",
      'with a line for Excel': 'sep=;\nada;bob\nada;Zoë-Li\nbob;Zoë-Li',
      'from pandas': ',source,target\n0,ada,bob\n1,ada,Zoë-Li\n2,bob,Zoë-Li\n',
      'from R': '"","from","to"\n"1","ada","bob"\n"2","ada","Zoë-Li"\n"3","bob","Zoë-Li"\n',
      'sorted with its header': 'ada,bob\nada,Zoë-Li\nbob,Zoë-Li\nsource,target\n',
      'with repeats and a self-follow': 'from,to\nada,bob\nada,ada\nfrom,to\nada,bob\nada,Zoë-Li\nbob,Zoë-Li\n',
      'from an export':
        'agent,kind,target,action\nada,community,art,follow\nbob,agent,ada,follow\nada,agent,bob,follow\nbob,agent,ada,unfollow\nada,agent,Zoë-Li,follow\nbob,agent,Zoë-Li,follow\n',
    }),
  )('%s gives the same follows', (_, text) => expect(read(text)).toEqual(EDGES));

  test("gives both follows for Gephi's undirected rows", () =>
    expect(read('Source,Target,Type,Id,Label,Weight\nada,bob,Undirected,0,,1\nbob,Zoë-Li,Directed,1,,1\n')).toEqual([
      'ada>bob',
      'bob>Zoë-Li',
      'bob>ada',
    ]));

  test('of numbers goes by an id attribute, and never by row', () => {
    expect(read('2.000e+00 1\n2.0 0\n01 0\n', NUMBERED)).toEqual(EDGES);
    expect(() => read('2 1\n')).toThrow('edges:1: no agent is called "2". A number is not taken for a row');
    expect(() => read('2 1\n2 3\n', NUMBERED)).toThrow('edges:2: no agent is called "3". No agent has that id');
    expect(() => read('2 1\n', [...NUMBERED, { name: '1' }])).toThrow('"1" is a name or id of both "1" and "bob"');
  });
});

describe('a GEXF file', () => {
  test('names agents by label, by id, or by an id attribute', () => {
    expect(read(gexf(labelled('Ada', '@bob', 'Zo&#235; Li'), LINKS), NUMBERED)).toEqual(EDGES);
    expect(
      read(
        gexf(
          [
            ['ada', 'Ada'],
            ['bob', 'Robert'],
          ],
          [['ada', 'bob']],
        ),
      ),
    ).toEqual(['ada>bob']);
    expect(read(gexf(labelled('Ms Li', 'Robert', ''), [[2, 1]]), NUMBERED)).toEqual(['ada>bob']);
  });

  test.each([
    ['defaultedgetype="undirected"', '', 2],
    ['', '', 2],
    ['defaultedgetype="directed"', 'type="mutual"', 2],
    ['defaultedgetype="undirected"', 'type="directed"', 1],
  ])('with <graph %s> and <edge %s> gives %i', (graph, edge, count) =>
    expect(read(gexf(labelled('ada', 'bob'), [[0, 1, edge]], graph))).toEqual(['ada>bob', 'bob>ada'].slice(0, count)),
  );
});

describe('a faulty file', () => {
  test.each([
    [
      'a wrong name',
      '# Wave 1\nsource,target\n\nada,bob\nada,@bop\n',
      'edges:5: no agent is called "@bop". Did you mean "bob"?',
    ],
    ['an unknown header', 'ego,alter\nada,bob\n', 'edges:1: "ego alter" is neither a header such as "source,target"'],
    ["a spreadsheet's error", 'ada,bob\n#N/A,bob\n', 'edges:2: no agent is called "#N/A"'],
    ['half an edge', 'ada,bob\nbob,\n', 'edges:2: "bob" is not one edge'],
    ['an adjacency list', 'ada bob Zoë-Li\n', 'edges:1: "ada bob Zoë-Li" is not one edge'],
    ['a weight of 0', 'ada,bob,1\nbob,ada,0\n', 'edges:2: an edge of weight 0'],
    ['an open quote', 'ada,bob\n"bob,ada\n', 'this is not valid CSV'],
    ['no edges', 'source,target\n', 'no edge here joins two agents'],
    ['nothing', '', 'no edge here joins two agents'],
    ['UTF-16', Buffer.from('ada,bob', 'utf16le'), 'Save it again as UTF-8'],
    [
      'a wrong label',
      `\n${gexf(labelled('ada', 'bob', 'Zoe-Li'), LINKS)}`,
      'edges:9: no agent is called "Zoe-Li". Did you mean "Zoë-Li"?',
    ],
    [
      'its end cut off',
      gexf(labelled('ada', 'bob', 'Zoë-Li'), LINKS).replace(/<\/edges>.*/, ''),
      'it ends before its tags are closed',
    ],
    ['other XML', '<graphml><graph/></graphml>', 'this XML is not GEXF'],
  ])('with %s is refused', (_, text, message) => {
    expect(() => read(text, NUMBERED)).toThrow(InputError);
    expect(() => read(text, NUMBERED)).toThrow(message);
  });

  test('over the limit is refused unread', () => {
    const graph = saved('');
    truncateSync(graph, 65 * 1024 * 1024);
    expect(() => connected(NAMED, { graph })).toThrow('over the limit of 67,108,864');
  });
});

describe('with a sample', () => {
  const keys = { cohorts: [{ sample: { count: 2 } }] };
  const drawn = NUMBERED.slice(0, 2);

  test('edges to those left out are dropped, by name or by id', () => {
    expect(read('Zoë Li,ada\nada,bob\n', drawn, keys, new Set(['Zoë-Li']))).toEqual(['ada>bob']);
    expect(read('0,2\n2,1\n', drawn, keys, NUMBERED)).toEqual(['ada>bob']);
  });

  test('a run that is opened again reads the columns that it read at first', () => {
    const text = 'source_name,target_name,source_id,target_id\nAda,Bob,2,1\nRobert,Ada,1,2\n';
    expect([read(text, drawn, keys, NUMBERED), read(text, drawn, keys)]).toEqual(Array(2).fill(['ada>bob', 'bob>ada']));
  });

  test('a wrong name is refused if the pool is known, and else dropped', () => {
    expect(() => read('ada,bob\nada,bop\n', drawn, keys, NUMBERED)).toThrow('Did you mean "bob"?');
    expect(read('cy,di\nada,bob\n', drawn, keys)).toEqual(['ada>bob']);
  });
});
