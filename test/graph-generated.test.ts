import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { frequencies } from '../runtime/grouping.js';
import { sha256 } from '../runtime/hash.js';
import { SHAPES } from '../sim/scenarios/graph/fields.js';
import { InputError } from '../study/index.js';
import { connected, edgesOf, people } from './support/graph.js';

const inParties = (...sizes) => {
  const parties = sizes.flatMap((size, party) => Array(size).fill(party));
  return people(parties.length, (index) => ({ party: parties[index] }));
};
const followersOf = (all) => frequencies(all.flatMap(({ follows }) => follows));
const mostFollowed = (all) => [...followersOf(all)].sort((a, b) => b[1] - a[1]);
const byParty = (share) => ({ by: 'party', share });

function shareWithin(all, groupOf = ({ attributes }) => attributes?.party) {
  const groups = new Map(all.map((each) => [each.name, groupOf(each)]));
  const inside = all.flatMap(({ name, follows }) => follows.map((target) => groups.get(target) === groups.get(name)));
  return inside.filter(Boolean).length / inside.length;
}

/** How often an agent follows one who is followed by another whom it follows. */
function clustering(all) {
  const follows = new Map(all.map(({ name, follows }) => [name, follows]));
  const closed = all.flatMap(({ follows: own }) =>
    own.flatMap((via) => follows.get(via).map((to) => own.includes(to))),
  );
  return closed.filter(Boolean).length / closed.length;
}

const cases = fc
  .record({
    shape: fc.constantFrom(...SHAPES),
    sizes: fc.array(fc.integer({ min: 1, max: 15 }), { minLength: 2, maxLength: 5 }),
    pick: fc.nat(),
    rewire: fc.constantFrom(0, 0.3, 1),
    bias: fc.option(fc.constantFrom(0, 0.5, 1)),
    seed: fc.string(),
  })
  .map(({ shape, sizes, pick, rewire, bias, seed }) => {
    const all = inParties(...sizes);
    const degree = 1 + (pick % (all.length - 1));
    // From the lowest share that these groups allow to the highest, which are the hard cases.
    const mean = (of) => sizes.reduce((sum, size) => sum + size * of(size), 0) / all.length / degree;
    const [low, high] = [
      mean((size) => Math.max(0, degree - all.length + size)),
      mean((size) => Math.min(degree, size - 1)),
    ];
    const homophily = bias === null ? undefined : byParty(low + bias * (high - low));
    return {
      all,
      degree,
      seed,
      keys: { graph: { [shape]: degree, ...(shape === 'smallWorld' && { rewire }) }, homophily },
    };
  });

describe('any generated graph', () => {
  test('has each agent follow exactly so many different others', () =>
    fc.assert(
      fc.property(cases, ({ all, degree, keys, seed }) => {
        const names = new Set(all.map(({ name }) => name));
        for (const { name, follows } of connected(all, keys, { seed })) {
          expect(follows).toHaveLength(degree);
          expect(new Set(follows.filter((target) => target !== name && names.has(target))).size).toBe(degree);
        }
      }),
      { seed: 1, numRuns: 300 },
    ));

  test('is the same for one seed, however the agents are ordered and split into cohorts', () =>
    fc.assert(
      fc.property(cases, ({ all, keys, seed }) => {
        const split = { late: all.slice(1).reverse(), early: all.slice(0, 1) };
        expect(edgesOf(connected(split, keys, { seed }))).toEqual(edgesOf(connected(all, keys, { seed })));
      }),
      { seed: 2, numRuns: 50 },
    ));

  test('has the same follows in every release, since saved runs derive it again', () => {
    const graphs = SHAPES.flatMap((shape) =>
      [undefined, byParty(0.8)].map((homophily) =>
        connected(inParties(30, 20, 2), { graph: { [shape]: 4 }, homophily }),
      ),
    );
    expect(sha256(JSON.stringify(graphs)).slice(0, 16)).toMatchInlineSnapshot(`"62e43709d17e071a"`);
  });

  test("adds to a character's own follows, and leaves its files alone", () => {
    const [first, ...rest] = people(3);
    const ada = Object.freeze({ ...first, follows: ['p00002'], sources: [{ name: 'SOUL.md', text: '# Ada' }] });
    expect(connected([ada, ...rest], { graph: { random: 2 } })[0]).toEqual({ ...ada, follows: ['p00002', 'p00001'] });
  });
});

describe.each(SHAPES)('%s', (shape) => {
  const graph = { [shape]: 6 };

  test('differs with the seed', () =>
    expect(edgesOf(connected(people(30), { graph }, { seed: '2' }))).not.toEqual(
      edgesOf(connected(people(30), { graph })),
    ));

  test.each([0, 0.3, 0.8, 1])('keeps a share of %s within groups of unequal size', (share) => {
    const all = connected(inParties(225, 230, 45), { graph, homophily: byParty(share) });
    expect(shareWithin(all)).toBeCloseTo(share, 2);
    expect(shareWithin(all.slice(0, 225).concat(all.slice(225).map((each) => ({ ...each, follows: [] }))))).toBeCloseTo(
      share,
      1,
    );
  });

  test('sends a tiny group outside for the follows that it cannot give', () => {
    const all = connected(inParties(200, 2, 1), { graph, homophily: byParty(1) });
    expect(shareWithin(all)).toBe((200 * 6 + 2) / (203 * 6));
  });

  test('groups by cohort, with homophily inside the graph or beside it', () => {
    const cohorts = { a: people(50, undefined, 'a'), b: people(50, undefined, 'b') };
    const homophily = { by: 'cohort', share: 0.9 };
    const all = connected(cohorts, { graph, homophily });
    expect(shareWithin(all, ({ name }) => name[0])).toBeCloseTo(0.9, 2);
    expect(connected(cohorts, { graph: { ...graph, homophily } })).toEqual(all);
  });
});

describe('the shapes', () => {
  test.each([undefined, byParty(0.8)])(
    'scaleFree gives a few agents most followers, with homophily %j',
    (homophily) => {
      const ranked = mostFollowed(connected(inParties(1500, 1500), { graph: { scaleFree: 3 }, homophily }));
      expect(ranked[0][1]).toBeGreaterThan(80);
      // In the Barabási-Albert model, 2 in m + 2 nodes keep the degree that they came with.
      expect(1 - ranked.length / 3000).toBeCloseTo(0.4, 1);
    },
  );

  test('scaleFree favours no cohort and no part of the alphabet', () => {
    const cohorts = { a: people(30, undefined, 'a'), b: people(30, undefined, 'b') };
    const hubs = Array.from(
      { length: 200 },
      (_, seed) => mostFollowed(connected(cohorts, { graph: { scaleFree: 2 } }, { seed: String(seed) }))[0][0],
    );
    expect(Math.abs(hubs.filter((name) => name < 'b').length - 100)).toBeLessThan(25);
    expect(new Set(hubs).size).toBeGreaterThan(50);
  });

  test('random has no hubs and no clusters', () => {
    const all = connected(people(3000), { graph: { random: 3 } });
    expect(mostFollowed(all)[0][1]).toBeLessThan(15);
    expect(clustering(all)).toBeLessThan(0.01);
  });

  test('smallWorld is a ring of mutual follows, of which "rewire" moves that share', () => {
    const [ring, rewired] = [0, 0.2].map((rewire) => connected(people(1000), { graph: { smallWorld: 6, rewire } }));
    const edges = new Set(edgesOf(ring));
    expect([...edges].filter((edge) => !edges.has(edge.split('>').reverse().join('>')))).toEqual([]);
    expect(clustering(ring)).toBe(0.5);
    expect(Math.abs(edgesOf(rewired).filter((edge) => !edges.has(edge)).length / 6000 - 0.2)).toBeLessThan(0.02);
  });

  test('smallWorld keeps its clusters under homophily', () =>
    expect(
      clustering(connected(inParties(500, 500), { graph: { smallWorld: 6 }, homophily: byParty(0.8) })),
    ).toBeGreaterThan(0.25));
});

describe('settings that cannot take effect', () => {
  const graph = { random: 3 };
  test.each([
    [{ graph: { random: 10 } }, 'and the run has 10 agents. Lower it to 9 or less'],
    [{ graph: {} }, 'exactly one of scaleFree, smallWorld and random'],
    [{ graph: { random: 3, scaleFree: 3 } }, 'exactly one of'],
    [{ graph: { random: 3, rewire: 0.1 } }, '"rewire" goes with "smallWorld"'],
    [{ homophily: byParty(0.8) }, 'there is no "graph"'],
    [{ graph: 'edges.csv', homophily: byParty(0.8) }, '"graph" is a file'],
    [{ graph: { ...graph, homophily: byParty(0.8) }, homophily: byParty(0.8) }, 'both inside "graph" and beside it'],
    [{ graph, homophily: { by: 'party' } }, '"share" is missing'],
    [{ graph, homophily: { by: 'prty', share: 0.8 } }, 'no agent has the attribute "prty". Did you mean "party"?'],
    [{ graph, homophily: { by: 'constructor', share: 0.8 } }, '"by" can be: cohort, party.'],
    [{ graph, homophily: { by: 'cohort', share: 0.8 } }, 'all agents have the same "cohort"'],
    [{ graph: { random: 8 }, homophily: byParty(0.8) }, 'can be from 0.38 to 0.50, and not 0.8'],
  ])('%j is refused', (keys, message) => {
    expect(() => connected(inParties(5, 5), keys)).toThrow(InputError);
    expect(() => connected(inParties(5, 5), keys)).toThrow(message);
  });

  test('a graph over the limit is refused', () =>
    expect(() => connected(people(5000), { graph: { random: 4000 } })).toThrow(
      '20,000,000 follows, over the limit of 10,000,000',
    ));
});
