import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { HOUR } from '../runtime/clock.js';
import { forum } from './support/forum.js';

const titles = (dashboard) => dashboard.feed.map((post) => post.title);

describe('the rules', () => {
  const draft = { community: 'general', title: 'T', body: 'B' };
  test.each([
    ['unknown_community', 'create_post', () => ({ ...draft, community: 'cooking' })],
    ['closed_community', 'create_post', () => ({ ...draft, community: 'NEWS' })],
    ['no_category', 'create_post', () => ({ ...draft, is_proposal: true })],
    ['steward_only', 'create_post', () => ({ ...draft, is_proposal: true, proposal_category: 'emergency' })],
    ['not_found', 'create_comment', () => ({ reply_to: 'nothing', body: 'B' })],
    ['already_answered', 'create_comment', ({ theirs }) => ({ reply_to: theirs, body: 'Again' })],
    ['own_content', 'cast_vote', ({ mine }) => ({ target: mine, value: 1 })],
    ['own_content', 'react', ({ mine }) => ({ target: mine, reaction: 'funny' })],
    ['not_a_post', 'repost', ({ reply }) => ({ target: reply })],
    ['unknown_agent', 'follow', () => ({ agent: 'zed' })],
    ['no_change', 'follow', () => ({ agent: 'bob', undo: true })],
    ['bad_arguments', 'follow', () => ({ agent: 'bob', community: 'tech' })],
    ['not_found', 'get_content', () => ({ id: 'nothing' })],
  ])('refuse with %s on %s, and change nothing', (code, name, input) => {
    const f = forum();
    const theirs = f.post('bob', 'Theirs');
    const mine = f.comment('ann', theirs);
    const reply = f.comment('bob', mine);
    const { version } = f.world;
    expect(f.do('ann', name, input({ theirs, mine, reply }))).toMatchObject({ kind: 'refused', code });
    expect(f.world.version).toBe(version);
  });

  test('name the real communities when one is unknown', () => {
    expect(forum().do('ann', 'create_post', { ...draft, community: 'x' }).message).toContain('general, tech, news');
  });

  test('replace a vote, in the score and in karma', () => {
    const f = forum();
    const target = f.post('ann', 'Mine');
    for (const [agent, value] of [
      ['bob', 1],
      ['cy', 1],
      ['bob', -1],
      ['cy', '1'],
    ])
      f.do(agent, 'cast_vote', { target, value });
    expect(f.peek('ann')).toMatchObject({ dashboard: { karma: 0 }, ownPosts: [{ tally: { up: 1, down: 1 } }] });
    expect(f.network.votes).toBe(2);
  });
});

describe('feeds', () => {
  function voted() {
    const f = forum();
    const old = f.post('bob', 'old and loved');
    f.now += 48 * HOUR;
    const recent = f.post('bob', 'recent and liked');
    f.post('bob', 'newest');
    for (const [agent, target] of [
      ['ann', old],
      ['cy', old],
      ['cy', recent],
    ])
      f.do(agent, 'cast_vote', { target, value: 1 });
    return f;
  }

  test.each([
    ['new', ['newest', 'recent and liked', 'old and loved']],
    ['top', ['old and loved', 'recent and liked', 'newest']],
    ['hot', ['recent and liked', 'newest', 'old and loved']],
  ])('%s has its own order', (feed, order) => {
    expect(titles(voted().visit('ann', { feed }))).toEqual(order);
  });

  test("random follows the reader's luck, and reaches every order", () => {
    const f = voted();
    const order = (luck) => titles(f.peek('ann', { feed: 'random' }, luck).dashboard).join();
    expect(order(0.3)).toBe(order(0.3));
    expect(new Set(Array.from({ length: 60 }, (_, index) => order(index / 60))).size).toBe(6);
  });

  test('put news first and fill up with what was seen', () => {
    const f = forum();
    const [first, second] = ['first', 'second', 'third'].map((title) => f.post('bob', title));
    f.visit('ann');
    f.comment('cy', first);
    f.comment('ann', first);
    f.comment('ann', second);
    expect(f.visit('ann').feed.map(({ title, news }) => [title, news])).toEqual([
      ['first', 'comments'],
      ['third', undefined],
      ['second', undefined],
    ]);
  });

  test("keep to a reader's communities and to those whom it follows", () => {
    const f = forum({ ann: ['tech'], bob: [], cy: [] });
    const far = f.post('bob', 'far');
    expect(titles(f.visit('ann'))).toEqual(['far']);
    f.post('bob', 'near', 'tech');
    expect(titles(f.visit('ann'))).toEqual(['near']);
    f.do('ann', 'follow', { agent: 'cy' });
    f.do('cy', 'repost', { target: far });
    expect(f.visit('ann').feed[0]).toMatchObject({ title: 'far', repostedBy: 'cy', news: 'post' });
    f.do('ann', 'follow', { agent: 'cy', undo: true });
    expect(titles(f.visit('ann'))).toEqual(['near']);
    f.do('ann', 'follow', { community: 'general' });
    expect(titles(f.visit('ann'))).toEqual(['near', 'far']);
  });

  test('are bounded, and count the rest', () => {
    const f = forum();
    const posts = Array.from({ length: 33 }, (_, index) => f.post('ann', `post ${index}`));
    for (const post of posts.slice(0, 14)) f.comment('bob', post);
    const { feed, morePosts, replies, moreReplies } = f.visit('ann');
    expect([feed.length, morePosts, replies.length, moreReplies]).toEqual([20, 13, 10, 4]);
    expect(f.visit('ann').replies).toEqual([]);
  });
});

describe('reading', () => {
  test('pages through any thread depth first, each comment once', () => {
    const tree = fc.array(fc.nat(), { maxLength: 130, size: 'max' });
    fc.assert(
      fc.property(tree, (parents) => {
        const f = forum(Object.fromEntries(['ann', ...parents.keys()].map((name) => [name, []])));
        const ids = [f.post('ann', 'Root')];
        const children = new Map(ids.map((id) => [id, []]));
        for (const [index, choice] of parents.entries()) {
          const parent = ids[choice % ids.length];
          const id = f.comment(String(index), parent);
          ids.push(id);
          children.set(id, []).get(parent).push(id);
        }
        const expected = (id) => children.get(id).flatMap((child) => [child, ...expected(child)]);
        const pages = [0, 50, 100].flatMap((offset) => f.do('ann', 'get_content', { id: ids[0], offset }).comments);
        expect(pages.map(({ id }) => id)).toEqual(expected(ids[0]));
      }),
      { numRuns: 30 },
    );
  });

  test('bounds a thread that is 20,000 deep', () => {
    const f = forum();
    const root = f.post('ann', 'Deep');
    let last = root;
    for (let depth = 0; depth < 20_000; depth++) last = f.comment(depth % 2 ? 'ann' : 'bob', last);
    expect(f.do('cy', 'get_content', { id: root, offset: 19_990 }).comments).toHaveLength(10);
    const chain = f.do('cy', 'get_content', { id: last });
    expect([chain.skipped, chain.comments.length, chain.comments.at(-1).id]).toEqual([19_950, 50, last]);
  });

  test('finds the best of thousands of posts, however old', () => {
    const f = forum();
    for (let index = 0; index < 2500; index++) f.post('bob', `${index % 1000 === 5 ? 'Tide' : 'Hash'} tables ${index}`);
    const found = (query) =>
      f.do('ann', 'search_posts', { query }).posts.map(({ title }) => Number(title.split(' ')[2]));
    expect(found('tide tables').slice(0, 5)).toEqual([2005, 1005, 5, 2499, 2498]);
    expect(found('Hash, tables!')).toEqual(Array.from({ length: 10 }, (_, back) => 2499 - back));
  });

  test('finds posts by their words, also those made after an earlier search', () => {
    const f = forum();
    const found = (input) => f.do('ann', 'search_posts', input).posts.map(({ title }) => title);
    f.post('bob', 'Tide tables');
    expect(found({ query: 'TIDE' })).toEqual(['Tide tables']);
    f.post('bob', 'Hash tables', 'tech');
    expect(found({ query: 'tide tables' })).toEqual(['Tide tables', 'Hash tables']);
    expect(found({ query: 'tables', community: 'tech' })).toEqual(['Hash tables']);
  });
});
