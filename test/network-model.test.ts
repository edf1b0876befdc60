import fc from 'fast-check';
import { expect, test } from 'vitest';
import { blankWorld } from '../sim/run/saved.js';
import { hostileText } from '../study/testing/index.js';
import { callOn, periodOn } from './support/by-hand.js';
import { AGENTS, moveLists, pagesOf, play } from './support/civic-moves.js';
import { FEED_NAMES } from './support/names.js';
import { NetworkModel } from './support/network-model.js';
import { polity } from './support/polity.js';

async function played(moves, settings = {}) {
  const p = Object.assign(polity(), { openMessages: true }, settings);
  for (const move of moves) await play(p, move);
  return p;
}

const asStored = (events) => JSON.parse(JSON.stringify([...events]));

function fromJournal(events) {
  const world = blankWorld();
  for (const event of asStored(events)) world.apply(event);
  return world;
}

function fromCompacted(original) {
  const world = blankWorld();
  for (const event of asStored(original.compacted())) world.applyOwn(event);
  for (const [name, part] of original.parts)
    for (const event of asStored(part.compacted())) world.parts.get(name).apply(event);
  return world;
}

/** All that one agent is shown, in the model's terms and in the network's. */
function compare({ world, now }, model, reader) {
  const ask = (name, args) => callOn(periodOn(world, now), reader, { name, args }).view;
  const posts = model.items.filter(({ parent }) => !parent);
  const shown = posts.map(({ id }) => {
    const { post, comments } = ask('get_content', { id });
    return post && [post.comments, [post, ...comments].map(({ id, tally }) => [id, tally.up - tally.down])];
  });
  const threads = posts.map((post) => {
    const comments = model.under(post).filter((each) => model.sees(reader, each));
    const scores = [post, ...comments].map((each) => [each.id, model.scoreOf(each)]);
    return model.sees(reader, post) ? [comments.length, scores] : undefined;
  });
  const own = model.items.filter(({ author }) => author === reader);
  expect({
    threads: shown,
    karma: ask('get_profile', { agent: reader }).karma,
    friends: ask('get_friends', {}).friends.toSorted(),
    appeals: ask('get_my_moderation_record', {}).appealsLeft,
  }).toEqual({
    threads,
    karma: own.reduce((sum, item) => sum + model.scoreOf(item), 0),
    friends: AGENTS.filter((other) => model.friends.has([reader, other].sort().join())),
    appeals: model.appealsLeft(reader, now),
  });
}

function checkInbox(model, reader, { mail, unread, more }) {
  const mine = model.messages.filter((each) => each.to === reader && !each.isLost && !model.isRemoved(each));
  const ids = mail.filter(({ kind }) => kind === 'message').map(({ id }) => id);
  const shown = mine.filter(({ id }) => ids.includes(id));
  expect(shown.map(({ id }) => id)).toEqual(ids);
  for (const each of shown) {
    expect(each.isRead ?? false).toBe(!unread);
    each.isRead = true;
  }
  if (more === 0) expect(mine.filter(({ isRead }) => !isRead)).toEqual([]);
}

test('the network accepts, refuses and shows just what an independent model of its rules does', async () => {
  const seen = new Set();
  await fc.assert(
    fc.asyncProperty(moveLists(undefined, 240), fc.boolean(), async (moves, openMessages) => {
      const [p, model] = [Object.assign(polity(), { openMessages }), new NetworkModel(openMessages)];
      for (const move of moves.filter(({ kind }) => !['visit', 'follow', 'convene'].includes(kind))) {
        const result = await play(p, move);
        if (move.kind === 'moderate') model.moderate(move, p.now);
        else if (move.kind === 'inbox') checkInbox(model, move.agent, result);
        else if (move.kind !== 'wait') {
          const effect = model.effectOf(move, p.now);
          expect([move.kind, result.kind !== 'refused']).toEqual([move.kind, Boolean(effect)]);
          if (effect) effect(result.id);
          seen.add(result.code ?? result.action ?? result.type);
        }
        compare(p, model, move.other);
      }
    }),
    { numRuns: 30 },
  );
  const rare = ['suspended', 'removed', 'appeal', 'appeal_limit', 'accept', 'message', 'not_friends', 'already_ruled'];
  expect([...seen]).toEqual(expect.arrayContaining(rare));
});

test('the journal rebuilds every view of the network, and so do its compacted events', async () => {
  await fc.assert(
    fc.asyncProperty(moveLists(), fc.constantFrom(...FEED_NAMES), async (moves, feed) => {
      const { world, events, now } = await played(moves);
      const [live, ...copies] = [world, fromJournal(events), fromCompacted(world)].map((each) =>
        pagesOf(each, now, { feed, query: 'xtext' }),
      );
      expect(copies).toEqual([live, live]);
    }),
    { numRuns: 20 },
  );
});

test('with hidden scores and a feed that ignores votes, votes change no byte for any agent or official', async () => {
  const feeds = fc.constantFrom('new', 'active', 'random', 'following', 'interest');
  let differed = 0;
  await fc.assert(
    fc.asyncProperty(moveLists(), feeds, async (moves, feed) => {
      // A vote for nothing is refused, and takes the same time.
      const changed = (move) => (move.pick % 2 ? { ...move, yes: !move.yes } : { ...move, pick: Number.NaN });
      const lists = [moves, moves.map((move) => (move.kind === 'vote' ? changed(move) : move))];
      const [one, two] = await Promise.all(lists.map((list) => played(list, { hideScores: true })));
      const all = (p, hideScores) => [pagesOf(p.world, p.now, { feed, hideScores, query: 'xtext' }), p.requests];
      expect(all(two, true)).toEqual(all(one, true));
      if (String(all(two, false)) !== String(all(one, false))) differed++;
    }),
    { numRuns: 20 },
  );
  expect(differed).toBeGreaterThan(5);
});

test('no message, complaint, reason or opinion can forge a line or a tag, for an agent or an official', async () => {
  const lineEnd = new RegExp(`[\n\r\v\f${'\x1c-\x1e'}\x85\u2028\u2029]`);
  const frameOf = (page) => ({
    lines: page.split(lineEnd).flatMap((line) => (/^ *\| /.test(line) ? [] : line.replace(/["“”][^"“”]*["“”]/g, '""'))),
    tags: page
      .normalize('NFKC')
      .replace(/[\s\p{DI}\0]/gu, '')
      .match(/\[id:|\(yours\)|<\/?(memory|soul|note|feedback)>/gi),
  });
  async function framesOf(moves) {
    const p = await played(moves);
    const asked = p.requests.flatMap(({ turns }) => turns.filter(({ content }) => typeof content === 'string'));
    return [...pagesOf(p.world, p.now), ...asked.map(({ content }) => content)].map(frameOf);
  }
  const short = hostileText.map((text) => text.slice(0, 200));
  await fc.assert(
    fc.asyncProperty(moveLists(short), async (moves) => {
      expect(await framesOf(moves)).toEqual(await framesOf(moves.map((move) => ({ ...move, text: 'Harmless.' }))));
    }),
    { numRuns: 12 },
  );
});
