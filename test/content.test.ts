import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { formulaOf } from '../features/content/formulas.js';
import { content, newestPool, removedBy, routeOf } from '../features/content/index.js';
import { idOf } from '../runtime/ids.js';
import { dashboardOf } from '../sim/engine/dispatch.js';
import { blankWorld, installedIn } from '../sim/run/saved.js';
import { featureNames } from '../sim/scenarios/platform.js';
import { BUILT_IN } from '../sim/scenarios/registry.js';
import { periodOn, readerOn } from './support/by-hand.js';

const NAMES = ['ann', 'bob', 'cy', 'di'];
const follow = (agent, target) => ({ type: 'follow', agent, at: 0, kind: 'agent', target });
const post = (agent, id, more = {}) => ({
  type: 'post',
  agent,
  at: 0,
  id,
  community: '',
  title: '',
  body: id,
  ...more,
});
const repost = (agent, target) => ({ type: 'repost', agent, at: 1, target });

/** A platform with four agents, after these events. */
function after(events, scenario = { platform: ['microblog'] }) {
  const world = blankWorld(installedIn({ scenario, laterStages: [] }, BUILT_IN));
  const soul = { values: [], interests: { topics: [] } };
  for (const agent of NAMES) world.apply({ type: 'joined', agent, cohort: '', communities: [], soul });
  for (const event of events) world.apply(event);
  const period = periodOn(world, 2, { scenario });
  const sectionsOf = (name, view = {}) =>
    dashboardOf(period, readerOn(period, name, { feed: 'hot', ...view })).sections;
  return { world, c: period.contextOf(), state: world.get(content), sectionsOf };
}

test('a run has the features that it lists and those that they need, and no others', () => {
  const scenario = { platform: ['microblog', 'moderation'] };
  expect(featureNames(scenario)).toEqual(['content', 'microblog', 'messages', 'moderation']);
  expect([...after([], scenario).world.parts.keys()]).toEqual(['content', 'messages', 'moderation', 'microblog']);
});

describe('the origin of an item', () => {
  const draft = (id) => ({ type: 'draft', id, body: id, status: 'pending_approval' });
  const reviewed = (id, body) => [post('di', id, { body }), { type: 'reviewed', id, body, status: 'published' }];
  const EVENTS = [
    post('cy', idOf('earlier post', 'cy', 0)),
    post('cy', idOf('earlier post', 'cy', 1)),
    { type: 'intervention', kind: 'posts', summary: 'Seeded 2 posts' },
    post('ann', 'first'),
    { type: 'account', agent: 'newsdesk' },
    post('newsdesk', 'second'),
    post('ann', 'own'),
    post('cy', 'later'),
    { type: 'comment', agent: 'bob', at: 0, id: 'reply', parent: 'first', body: 'Yes.' },
    { type: 'comment', agent: 'newsdesk', at: 0, id: 'note', parent: 'first', body: 'No.' },
    ...['kept', 'changed', 'waiting'].map(draft),
    ...reviewed('kept', 'kept'),
    ...reviewed('changed', 'Rewritten.'),
  ];
  const originsIn = ({ items }) => [...items.values()].map(({ origin }) => origin).join(' ');

  test('is told from a journal that does not state it', () => {
    const { state } = after(EVENTS);
    expect(originsIn(state)).toBe('seeded seeded seeded seeded agent agent agent seeded agent edited');
    expect(state.items.get('changed')).toMatchObject({ body: 'Rewritten.', original: 'changed' });
  });

  test('outlasts a checkpoint, as does a draft that is rewritten after one', () => {
    const restored = after([]);
    for (const event of content.compact(after(EVENTS).state)) restored.state.apply(JSON.parse(JSON.stringify(event)));
    for (const event of reviewed('waiting', 'Late.')) restored.world.apply(event);
    expect(originsIn(restored.state)).toBe('seeded seeded seeded seeded agent agent agent seeded agent edited edited');
  });
});

test('removedBy names the feature that hides an item from everyone, and a mute is none', () => {
  const { c, state } = after(
    [
      post('ann', 'a', { name: 'rumour' }),
      post('ann', 'b'),
      post('bob', 'c'),
      { type: 'comment', agent: 'cy', at: 0, id: 'under-b', parent: 'b', body: 'Yes.' },
      { type: 'removal', post: 'rumour' },
      { type: 'ruling', id: 'r', at: 0, target: 'b', subject: 'ann', action: 'remove' },
      { type: 'mute', agent: 'ann', at: 0, target: 'bob' },
    ],
    { platform: ['microblog', 'moderation'] },
  );
  expect([...state.items.values()].map((item) => removedBy(c, item))).toEqual([
    'content',
    'moderation',
    undefined,
    'moderation',
  ]);
});

describe('a pool', () => {
  test('of "others" leaves out the authors whom the reader follows', () => {
    const events = [follow('ann', 'bob'), post('bob', 'followed'), post('cy', 'stranger')];
    const idsFrom = (from) =>
      after(events, { platform: ['microblog'], timeline: [{ from }] })
        .sectionsOf('ann')
        .timeline.view.map(({ id }) => id);
    expect(['others', 'following', 'all'].map(idsFrom)).toEqual([['stranger'], ['followed'], ['stranger', 'followed']]);
  });

  test('has a post come through its author if followed, and else through the last followed agent to repost it', () => {
    const events = [post('di', 'p'), repost('bob', 'p'), repost('cy', 'p'), follow('ann', 'bob'), follow('ann', 'cy')];
    const routeAfter = (...more) => {
      const { c, state } = after([...events, ...more]);
      return routeOf(c, 'ann', state.posts[0]);
    };
    const mute = { type: 'mute', agent: 'ann', at: 0, target: 'cy' };
    expect([routeAfter(), routeAfter(mute), routeAfter(follow('ann', 'di'))]).toEqual(['cy', 'bob', 'di']);
  });

  test('holds the newest wanted posts, however far back they lie', () => {
    const authors = fc.array(fc.constantFrom('ann', 'ann', 'ann', 'ann', 'bob', 'cy'), { maxLength: 40, size: 'max' });
    fc.assert(
      fc.property(authors, fc.integer({ min: 1, max: 4 }), (names, latest) => {
        const { c, state } = after(names.map((name, index) => post(name, `p${index}`)));
        const isOpen = ({ index }) => index % 3 > 0;
        const wanted = state.posts.filter((each) => each.author !== 'ann' && isOpen(each)).reverse();
        const pool = newestPool(c, latest, isOpen, (author) => author !== 'ann');
        expect(pool.map((each) => each.post.id)).toEqual(wanted.slice(0, latest).map(({ id }) => id));
      }),
      { seed: 1, numRuns: 60 },
    );
  });

  test('takes no more looking for a reader who follows everyone as the posts pile up', () => {
    const looksAmong = (count) => {
      let looks = 0;
      const { c } = after(Array.from({ length: count }, (_, index) => post(NAMES[index % 4], `p${index}`)));
      newestPool(c, 10, Boolean, () => ++looks < 0);
      return looks;
    };
    expect(looksAmong(500)).toBe(looksAmong(50));
  });
});

describe('a formula', () => {
  test('that names author.followed ranks the forum for each reader apart', () => {
    const inGeneral = { community: 'general', title: 'T' };
    const { sectionsOf } = after(
      [
        { type: 'community', slug: 'general' },
        follow('ann', 'cy'),
        follow('bob', 'di'),
        post('cy', 'by-cy', inGeneral),
        post('di', 'by-di', inGeneral),
      ],
      { platform: ['forum'] },
    );
    // What is followed ranks last, so only the ranking of the whole community can put the other post first.
    const view = { feed: { rank: '0 - author.followed' } };
    const ranked = (name) => sectionsOf(name, view).feeds.view.feed.map(({ id }) => id);
    expect([ranked('ann'), ranked('bob')]).toEqual([
      ['by-di', 'by-cy'],
      ['by-cy', 'by-di'],
    ]);
    expect(formulaOf('author.followers').isPersonal).toBe(false);
  });

  test('under "feed" orders the parts of a timeline that have no order of their own', () => {
    const events = [post('bob', 'longest'), post('cy', 'a'), post('di', 'mid')];
    const idsUnder = (part) =>
      after(events, { platform: ['microblog'], timeline: [{ from: 'all', ...part }] })
        .sectionsOf('ann', { feed: { rank: 'post.length' } })
        .timeline.view.map(({ id }) => id);
    expect([idsUnder({}), idsUnder({ rank: 'post.time' })]).toEqual([
      ['longest', 'mid', 'a'],
      ['mid', 'a', 'longest'],
    ]);
  });
});

test('a showing has the banner, the quote and the counts that its line has, and marks a quote that was hidden', () => {
  const events = [
    post('bob', 'rumour', { name: 'named' }),
    post('cy', 'quoting', { quotes: 'rumour' }),
    follow('ann', 'di'),
    repost('di', 'quoting'),
    { type: 'banner', post: 'named', text: 'False.' },
  ];
  const shownAfter = (...more) =>
    [...after([...events, ...more]).sectionsOf('ann').timeline.items].map(({ shownWith }) => shownWith);
  const captions = ['notice from the platform: "False."'];
  expect(shownAfter()).toEqual([
    { captions, quotes: 'rumour', repostedBy: 'di', reposts: 1, comments: 0 },
    { captions, reposts: 0, comments: 0 },
  ]);
  expect(shownAfter({ type: 'removal', post: 'named' })).toEqual([
    { hiddenQuote: true, repostedBy: 'di', reposts: 1, comments: 0 },
  ]);
});
