import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { DEFAULT_DIALS } from '../agents/offline/dials.js';
import { jsonSchemaText } from '../sim/scenarios/json-schema.js';
import { InputError, simulate } from '../study/index.js';
import { folder, records, run } from './support/runs.js';

const soul = (...communities) =>
  `# x\n\n## Identity\n\nAn AI.\n\n## Interests\n\n${communities.map((slug) => `- community: ${slug}\n`).join('')}`;
const resolved = ({ dir }) => JSON.parse(readFileSync(join(dir, 'run.json'), 'utf8')).scenario;
const fromText = (text, files = {}, options = {}) =>
  run(join(folder({ 'study.yaml': text, ...files }), 'study.yaml'), options);

describe('a wrong scenario', () => {
  const bomb = `a: &a [x,x,x,x,x,x,x,x,x]\n${[...'bcdefghi'].map((name, index) => `${name}: &${name} [${Array(9).fill(`*${'abcdefgh'[index]}`)}]`).join('\n')}`;
  test.each(
    [
      ['seed: 1\ncohort:\n  - generate: 2', 'study.yaml:2: unknown key "cohort". Did you mean "cohorts"?'],
      ['cohorts:\n  - generate: 2\n    Rounds: 3', 'study.yaml:3: unknown key "Rounds". Did you mean "rounds"?'],
      ['cohorts:\n  - offline: {hurding: 1}', 'study.yaml:2: unknown key "hurding". Did you mean "herding"?'],
      ['\nticks: many', 'study.yaml:2: "ticks" must be a number, not "many".'],
      ['ticks: 1.5', 'study.yaml:1: "ticks" must be a whole number, not 1.5.'],
      ['ticks: -1', 'study.yaml:1: "ticks" must be at least 0, not -1.'],
      ['feed: hott', 'Did you mean "hot"?'],
      ['cohorts:\n  - activity: 30', '"activity" must be'],
      ['cohorts:\n  - tools:\n    - create_post\n    - vote', 'study.yaml:4: an entry of "tools" must be one of'],
      ['cohorts:\n  - {souls: s, generate: 2}', '"generate" cannot stand beside "souls"'],
      ['cohorts:\n  - {name: a}\n  - {name: A}', 'two cohorts are called "A"'],
      ['cohorts:\n  - guidelines: {vote: false}', 'Did you mean "votes"?'],
      ['cohorts:\n  - model: claude-haiku-5-5', 'Did you mean "anthropic/claude-haiku-5-5"?'],
      ['cohorts:\n  - souls: ./nowhere', 'nowhere: no such file'],
      ['cohorts:\n  - publisher: {credits: 1}', 'Add "kind: publisher"'],
      ['start: 03/04/2026', 'could mean 2026-04-03 or 2026-03-04'],
      ['ticks: 1\nticks: 2', 'study.yaml:2: Map keys must be unique'],
      ['ticks: [1', 'Mend the YAML'],
      ['- 1', 'must be a set of keys and values'],
      ['__proto__: {ticks: 1}', 'unknown key "__proto__"'],
      [bomb, 'aliases repeat over'],
      ['['.repeat(50_000), 'study.yaml'],
      [`# ${'x'.repeat(2 << 20)}`, 'is over the limit'],
    ].map(([text, message]) => [message, text]),
  )('is refused, and nothing is written: %s', async (message, text) => {
    const dir = folder({ 'study.yaml': text });
    const error = await simulate(join(dir, 'study.yaml'), { out: join(dir, 'out') }).catch((thrown) => thrown);
    expect(error).toBeInstanceOf(InputError);
    expect(error.message).toContain(message);
    expect(existsSync(join(dir, 'out'))).toBe(false);
  });

  test('is refused as an object too, and so is a mistyped option', async () => {
    await expect(run({ cohorts: [{ round: 1 }] })).rejects.toThrow('scenario.cohorts.0.round: unknown key "round"');
    await expect(run({}, { budgett: 1 })).rejects.toThrow('Did you mean "budget"?');
  });
});

describe('a scenario', () => {
  test('means the same however it was saved', async () => {
    const spellings = [
      'ticks: 2\nfeed: top\nstart: 2026-03-04T00:00:00Z\ncommunities: [general, tech]',
      '\ufeff# My study\r\n\r\n---\r\nticks: 2\r\nfeed: Top\r\nstart: 4 March 2026\r\nprobes:\r\ncommunities: [General, "#tech"]\r\n',
      '{"ticks": 2, "feed": "top", "start": "2026-03-04 01:00 +01:00", "communities": ["general", "tech"]}',
    ];
    const digests = await Promise.all(spellings.map(async (text) => (await fromText(text)).digest));
    expect(new Set(digests).size).toBe(1);
  });

  test('takes its paths from its own folder, and yields to options', async () => {
    const text = 'seed: 3\nticks: 9\ncohorts:\n  - {souls: ./people, activity: 0}';
    const result = await fromText(text, { 'people/a.md': soul(), 'people/b.md': soul() }, { ticks: 1, activity: 1 });
    expect(result).toMatchObject({ agents: 2, ticks: 1, sessions: 2 });
    expect(resolved(result)).toMatchObject({ seed: 3, cohorts: [{ souls: 'inputs/souls/residents' }] });
  });

  test('has the standing communities and those that several souls name', async () => {
    const files = { 's/a.md': soul('Chess', 'bees'), 's/b.md': soul('chess (mostly openings)') };
    const result = await fromText('ticks: 0\ncohorts: [{souls: s}]', files);
    expect(resolved(result).communities).toEqual(['general', 'governance', 'news', 'chess']);
  });

  test('gives agents of the same name in two cohorts distinct ones', async () => {
    const { dir } = await fromText('ticks: 0\ncohorts: [{souls: s}, {souls: s}]', { 's/Ann.md': soul() });
    expect(records(dir).flatMap((event) => (event.type === 'joined' ? event.agent : []))).toEqual(['Ann', 'Ann-2']);
  });

  test('has a published schema that is current (npm run generate)', () => {
    expect(readFileSync('scenario.schema.json', 'utf8')).toBe(jsonSchemaText());
  });

  test('gets the defaults that its published schema states', async () => {
    const { properties } = JSON.parse(jsonSchemaText());
    const scenario = resolved(await run({ cohorts: [{ generate: 1 }] }));
    const expectStated = (schemas, values, keys) => {
      for (const key of keys) expect(schemas[key].description.split('Default: ')[1], key).toBe(String(values[key]));
    };
    expectStated(properties, scenario, ['seed', 'ticks', 'tickMinutes', 'waves', 'feed', 'hideScores']);
    const cohort = properties.cohorts.items.properties;
    expectStated(cohort, scenario.cohorts[0], ['kind', 'model', 'activity', 'rounds', 'maxTokens']);
    expectStated(cohort.offline.properties, DEFAULT_DIALS, Object.keys(DEFAULT_DIALS));
  });
});
