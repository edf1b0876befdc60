import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { frequencies } from '../runtime/grouping.js';
import { loadCast } from '../sim/scenarios/cast.js';
import { loadScenario } from '../sim/scenarios/load.js';
import { EditableSouls } from '../sim/step/editable.js';
import { readSouls } from '../souls/folder.js';
import { experiment, fork, InputError, replay, resume } from '../study/index.js';
import { nastyText } from '../study/testing/arbitraries.js';
import { folder, records, run, stoa } from './support/runs.js';
import { serve } from './support/scripted.js';

const PARTIES = ['Red', 'Red', 'Blue', 'Green'];
const ROWS = Array.from({ length: 40 }, (_, at) => `p${at},${20 + at},${PARTIES[at % 4]},0.${at + 11},Story ${at}.`);
const tableOf = (rows) => join(folder({ 'a.csv': ['name,age,party,lean,biography', ...rows].join('\n') }), 'a.csv');
const panel = () => tableOf(ROWS);
const SAMPLE = { count: 6, by: 'party', shares: { Red: 0.5, Blue: 0.33, Green: 0.17 } };

function people(cohort, seed = 1, options = {}) {
  const { scenario } = loadScenario({ seed, cohorts: [{ name: 'users', ...cohort }] }, {});
  return loadCast(scenario, undefined, seed, options.agents).characters.get('users');
}

const countsOf = (characters, key) =>
  Object.fromEntries(frequencies(characters.map(({ attributes }) => attributes[key])));
const eventsOf = (dir, type) => records(dir).filter((event) => event.type === type);
const elsewhere = () => join(folder(), 'out');

describe('the role of an attribute', () => {
  it('is shown unless a rule says otherwise', () => {
    const [plain] = people({ souls: panel() });
    expect(plain.soul).toMatchObject({
      identity: 'Story 0.',
      extra: [{ text: '- age: 20\n- party: Red\n- lean: 0.11' }],
    });
    expect(plain.attributes).toEqual({ age: 20, party: 'Red', lean: 0.11 });
    expect(people({ souls: panel(), attributes: { age: 'shown' } })[0].soul).toEqual(plain.soul);
  });

  it('can be hidden or the bio, in a column that would be part of the soul too', () => {
    const [first] = people({ souls: panel(), attributes: { Party: 'shown', biography: 'bio', '*': 'hidden' } });
    expect(first).toMatchObject({
      name: 'p0',
      bio: 'Story 0.',
      soul: { identity: '', extra: [{ text: '- party: Red' }] },
    });
    expect(first.attributes).toEqual({ age: 20, party: 'Red', lean: 0.11, biography: 'Story 0.' });
  });

  it("holds for front matter, and the REPL does not take a soul's own file for an edit", () => {
    const souls = folder({ 'al.md': '---\nattributes: { age: 3, spy: true }\n---\n# al\n## Profile\nTall.' });
    const [al] = people({ souls, attributes: { spy: 'hidden' } });
    expect([al.soul.extra, al.attributes]).toEqual([
      [{ heading: 'Profile', text: 'Tall.\n- age: 3' }],
      { age: 3, spy: true },
    ]);
    expect(new EditableSouls(folder(), [al]).take(al, [])).toEqual({});
  });

  it('is not left to front matter that cannot be read', () => {
    const souls = folder({
      'al.md': '---\nattributes: { spy: true }\n---\n',
      'bo.md': '---\nattributes: { spy: true\n---\n',
    });
    expect(() => people({ souls, attributes: { spy: 'hidden' } })).toThrow(/bo\.md:1: .* what is to be hidden/);
  });

  it('changes no byte of any prompt when it is hidden', async () => {
    async function promptsOf(secrets, attributes) {
      const rows = secrets.map((secret, at) => ({ town: 'Ely', persona: `Person ${at}.`, ...secret }));
      const souls = join(folder({ 'a.json': JSON.stringify(rows) }), 'a.json');
      const { server, options } = await serve();
      const closing = { reflect: 1, mutate: 0.5, evolve: 0.5, survey: 0.5 };
      const probes = [{ name: 'mood', question: 'Well?', scale: [1, 5], at: 1 }];
      await run({ ticks: 2, probes, cohorts: [{ souls, attributes, activity: 1, rounds: 2, closing }] }, options);
      // The server makes up the id of each tool call, and signs its thinking with that.
      return server.requests
        .map(({ body }) => JSON.stringify(body).replace(/toolu_\w+|"signature":"[^"]*"/g, ''))
        .sort();
    }
    const without = await promptsOf([{}, {}], undefined);
    expect(without.filter((prompt) => prompt.includes('- town: Ely')).length).toBeGreaterThan(4);

    const value = fc.oneof(
      nastyText,
      fc.integer(),
      fc.boolean(),
      fc.array(nastyText),
      fc.dictionary(nastyText, nastyText),
    );
    const heading = fc.constantFrom('lean', 'Q1: why?\n- town', 'bio', 'name', 'communities', 'activity', 'follows');
    const drawn = { drawn: { between: [1, 7], hidden: true } };
    await fc.assert(
      fc.asyncProperty(heading, fc.tuple(value, value), value, async (key, values, other) => {
        const secrets = values.map((secret) => ({ [key]: secret, other }));
        expect(await promptsOf(secrets, { town: 'shown', [key]: 'hidden', '*': 'hidden', ...drawn })).toEqual(without);
      }),
      { seed: 11, numRuns: 12, endOnFailure: true },
    );
  });
});

describe('a persona', () => {
  const persona = '{{name}} is {{ age }}. Votes {{party}}! Likes tea.';

  it('is filled from attributes, also from those that only "*" hides', () => {
    const [al] = people({ souls: tableOf(['Al Roe,31,{{lean}},0.5,']), persona, attributes: { '*': 'hidden' } });
    expect(al).toMatchObject({
      warnings: [],
      soul: { identity: 'Al Roe is 31. Votes {{lean}}! Likes tea.', extra: [] },
    });
  });

  it('loses the sentence of a slot with no answer, with a warning, and stands before a description', () => {
    const [al] = people({ souls: tableOf(['al,31,NA,0.5,Rows.']), persona });
    expect(al.soul.identity).toBe('al is 31. Likes tea.\n\nRows.');
    expect(al.warnings).toMatchObject([{ message: expect.stringContaining('al has no "party"') }]);
  });
});

describe('a drawn attribute', () => {
  const side = { choose: { left: 0.75, right: 0.25, other: 0 } };
  const attributes = {
    side,
    view: { between: [1, 7], hidden: true },
    lean: { between: [-1, 1], decimals: 2, hidden: true },
  };

  it('keeps to its shares or its range', () => {
    const all = people({ generate: 1000, attributes });
    expect(countsOf(all, 'side')).toEqual({ left: expect.closeTo(750, -2), right: expect.closeTo(250, -2) });
    expect(Object.keys(countsOf(all, 'view'))).toEqual([...'1234567']);
    const leans = Object.keys(countsOf(all, 'lean'));
    expect(leans.length).toBeGreaterThan(150);
    expect(leans.filter((lean) => !/^-?(1|0(\.\d\d?)?)$/.test(lean))).toEqual([]);
    expect(all[0].soul.extra).toEqual([{ heading: 'Profile', text: `- side: ${all[0].attributes.side}` }]);
  });

  it("follows the seed, and not the cohort's size or its other attributes", () => {
    const sides = (cohort, seed) => people(cohort, seed).map((each) => each.attributes.side);
    const few = sides({ generate: 30, attributes: { side } }, 1);
    expect(sides({ generate: 60, attributes }, 1).slice(0, 30)).toEqual(few);
    expect(sides({ generate: 30, attributes: { side } }, 2)).not.toEqual(few);
  });
});

describe('a sample', () => {
  it('meets its shares, or with none those of the whole', () => {
    expect(countsOf(people({ souls: panel(), sample: SAMPLE }), 'party')).toEqual({ Red: 3, Blue: 2, Green: 1 });
    const sample = { count: 8, by: 'party' };
    expect(countsOf(people({ souls: panel(), sample }), 'party')).toEqual({ Red: 4, Blue: 2, Green: 2 });
  });

  it('depends on the seed, and not on the order of rows or on what is hidden', () => {
    const leans = (cohort, seed) =>
      Object.keys(countsOf(people({ sample: { count: 9 }, ...cohort }, seed), 'lean')).sort();
    const drawn = leans({ souls: panel() });
    expect(leans({ souls: tableOf(ROWS.toReversed()) })).toEqual(drawn);
    expect(leans({ souls: panel(), attributes: { name: 'hidden' } })).toEqual(drawn);
    expect(leans({ souls: panel(), sample: { count: 20 } })).toEqual(expect.arrayContaining(drawn));
    expect(leans({ souls: panel() }, 2)).not.toEqual(drawn);
  });

  const scenarioOf = (souls, ticks) => {
    const attributes = { lean: 'hidden', biography: 'bio', mood: { between: [1, 99] } };
    const users = { name: 'users', souls, sample: SAMPLE, attributes, persona: 'You are {{age}}.', rounds: 1 };
    // The second cohort has namesakes in the first.
    return { ticks, cohorts: [users, { ...users, name: 'twins', sample: { count: 30 }, activity: 0.05 }] };
  };

  it('resumes, replays and forks without its table', async () => {
    const souls = panel();
    const [whole, begun] = [await run(scenarioOf(souls, 3)), await run(scenarioOf(souls, 1))];
    rmSync(souls);
    expect(eventsOf(whole.dir, 'joined').some(({ agent }) => agent.endsWith('-2'))).toBe(true);
    expect((await resume(begun.dir, { ticks: 3 })).digest).toBe(whole.digest);
    expect((await replay(whole.dir)).digest).toBe(whole.digest);
    expect((await fork(whole.dir, { at: 1, out: elsewhere() })).digest).toBe(whole.digest);

    const changes = {
      cohorts: [{ name: 'users', attributes: { lean: 'shown', party: 'hidden', mood: { hidden: true } } }],
    };
    const forked = await fork(whole.dir, { at: 1, with: changes, out: elsewhere() });
    expect(eventsOf(forked.dir, 'edited').map(({ soul, particulars }) => [soul.extra[0].text, particulars])).toEqual(
      Array(6).fill([expect.stringMatching(/^- age: \d+\n- lean: 0\.\d+$/), undefined]),
    );
    expect((await replay(forked.dir)).digest).toBe(forked.digest);
    const more = { cohorts: [{ name: 'users', sample: { count: 7 } }] };
    await expect(fork(whole.dir, { at: 1, with: more, out: elsewhere() })).rejects.toThrow(/must give "souls" again/);
  });

  it('replays though nobody in it has an attribute or a value that the rules name', async () => {
    const soul = (attributes) => `---\nattributes: { ${attributes} }\n---\n`;
    const souls = folder({ 'al.md': soul('side: 1'), 'bo.md': soul('side: 2, rare: x') });
    const sample = { count: 1, by: 'side', shares: { '1.0': 0.9, 2: 0.1 } };
    const { dir, digest } = await run({ ticks: 1, cohorts: [{ souls, sample, attributes: { rare: 'hidden' } }] });
    expect(eventsOf(dir, 'joined').map(({ agent }) => agent)).toEqual(['al']);
    expect((await replay(dir)).digest).toBe(digest);
  });

  it('leaves no hidden attribute in agents/, from where the next run would show it', async () => {
    const cohort = {
      souls: panel(),
      sample: { count: 1 },
      attributes: { lean: 'hidden', biography: 'bio' },
      activity: 1,
    };
    const [kept] = readSouls(join((await run({ ticks: 1, cohorts: [cohort] })).dir, 'agents'));
    expect(readFileSync(kept.file, 'utf8')).not.toContain('lean:');
    expect([kept.soul.extra[0].text, kept.bio]).toEqual([
      expect.stringMatching(/^- age: \d+\n- party: \w+$/),
      expect.stringMatching(/^Story/),
    ]);
  });

  it('is shared by the arms of an experiment, and differs between its seeds', async () => {
    const scenario = { ticks: 1, cohorts: [scenarioOf(panel(), 1).cohorts[0]] };
    const arms = { open: {}, blind: { cohorts: [{ attributes: { party: 'hidden', name: 'hidden' } }] } };
    const { runs } = await experiment(
      { scenario, arms, seeds: 2, metrics: ['posts'] },
      { out: elsewhere(), workers: 0 },
    );
    const runOf = (arm, seed) => runs.find((each) => each.arm === arm && each.seed === seed);
    const sampled = (arm, seed) =>
      eventsOf(runOf(arm, seed).dir, 'joined')
        .map(({ particulars: { attributes } }) => `${attributes.age} ${attributes.mood}`)
        .sort();
    for (const seed of [1, 2]) expect(sampled('blind', seed)).toEqual(sampled('open', seed));
    expect(sampled('open', 1).map(Number.parseFloat)).not.toEqual(sampled('open', 2).map(Number.parseFloat));
    expect(runOf('open', 2).digest).toBe((await run({ ...scenario, seed: 2 })).digest);
  });
});

describe('a mistake', () => {
  it.each([
    [{ attributes: { pary: 'hidden' } }, /cohort "users", attributes\.pary: .* Did you mean "party"\?/],
    [{ attributes: { party: 'hiden' } }, /attributes\.party: .* Did you mean "hidden"\?/],
    [{ attributes: { x: { chose: { a: 1 } } } }, /unknown key "chose"\. Did you mean "choose"\?/],
    [{ attributes: { party: 'hidden', PARTY: 'shown' } }, /"party" is the same attribute/],
    [{ attributes: { party: 'name', age: 'name' } }, /cannot each be the name/],
    [{ attributes: { '*': 'bio' } }, /must be shown or hidden/],
    [{ attributes: { age: { between: [1, 2] } } }, /already have this attribute/],
    [{ attributes: { x: { between: [7, 1] } } }, /Put the least first/],
    [{ attributes: { x: { hidden: true } } }, /needs "choose" or "between"/],
    [{ attributes: { x: { choose: { a: 0.5, b: 0.6 } } } }, /x\.choose: the shares add up to 1\.1/],
    [{ persona: 'You are {{agee}}.' }, /persona: .* Did you mean "age"\?/],
    [{ persona: 'You are {{age}.' }, /without the other/],
    [{ persona: 'You are {age}.' }, /has single braces/],
    [{ persona: 'You lean {{lean}}.', attributes: { lean: 'hidden' } }, /would show an attribute that is hidden/],
    [{ sample: { count: 41 } }, /41 is more than the 40 souls/],
    [{ sample: { by: 'party' } }, /"count" is missing/],
    [{ sample: { count: 2, shares: { Red: 1 } } }, /"shares" needs "by"/],
    [{ sample: { count: 2, by: 'prty' } }, /sample\.by: .* Did you mean "party"\?/],
    [{ sample: { count: 2, by: 'party', shares: { Gren: 1 } } }, /sample\.shares: .* Did you mean "Green"\?/],
    [
      { sample: { count: 11, by: 'party', shares: { Green: 1 } } },
      /takes 11 souls whose "party" is "Green", out of 10/,
    ],
    [{ souls: undefined, generate: 2, sample: { count: 1 } }, /this cohort is generated/],
    [{ souls: undefined, attributes: { '*': 'hidden' } }, /covers nothing/],
  ])('in %j is refused, with its place', (cohort, message) => {
    const attempt = () => people({ souls: panel(), ...cohort });
    expect(attempt).toThrow(InputError);
    expect(attempt).toThrow(message);
  });

  it('is refused where a setting could not take effect', () => {
    expect(() => people({ souls: panel(), sample: SAMPLE }, 1, { agents: 3 })).toThrow(/--agents cannot/);
    const souls = folder({ 'al.md': '---\nattributes: { alias: Fox }\n---\n' });
    expect(() => people({ souls, attributes: { alias: 'name' } })).toThrow(/only a table takes its names/);
  });

  it('exits 2, with the line of a wrong role', async () => {
    const cwd = folder({ 's.yaml': 'cohorts:\n  - generate: 2\n    attributes:\n      party: secret\n' });
    expect(await stoa(['run', 's.yaml'], { cwd })).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('s.yaml:4:'),
    });
  });
});
