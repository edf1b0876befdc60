import { describe, expect, test } from 'vitest';
import { DAY } from '../runtime/clock.js';
import { polity } from './support/polity.js';

const crowd = (...names) => polity(Object.fromEntries(names.map((name) => [name, []])));
const order = (p, feed, view = {}) => p.peek('ann', { feed, ...view }).dashboard.feed.map(({ title }) => title);
const ask = (p, from, agent, action = 'request') => p.do(from, 'manage_friendship', { agent, action });
const block = (p, from, agent, action = 'block') => p.do(from, 'manage_block', { agent, action });
const write = (p, from, to, body = 'Hello.') => p.do(from, 'send_message', { to, body });
const appeal = (p) => p.do('bob', 'file_appeal', { statement: 'Unfair.' });

function friends() {
  const p = polity();
  p.comment('ann', p.post('bob', 'Met'));
  ask(p, 'ann', 'bob');
  ask(p, 'bob', 'ann', 'accept');
  return p;
}

async function sanction(p, target, give_ruling = {}) {
  p.do('cy', 'flag_content', { target, reason: 'Rude.' });
  await p.moderate({ give_ruling });
}

describe('the feed', () => {
  /** Each post is given as its title and one character for each voter's vote. */
  function voted(posts) {
    const voters = ['a', 'b', 'c', 'd', 'e', 'f'];
    const p = crowd('ann', 'bob', ...voters);
    for (const [title, votes] of Object.entries(posts)) {
      const target = p.post('bob', title);
      for (const [index, vote] of [...votes].entries())
        if (vote !== ' ') p.do(voters[index], 'cast_vote', { target, value: `${vote}1` });
    }
    return p;
  }

  test('controversial puts large, even splits first', () => {
    const p = voted({ even: '+++---', small: '+-', lopsided: '+++++-', loved: '++++++' });
    expect(order(p, 'controversial')).toEqual(['even', 'small', 'lopsided', 'loved']);
  });

  test('bridging prefers two votes from opposed camps to four from one', () => {
    const p = voted({ bridge: '+    +', partisan: '++++  ', ours: '++++--', theirs: '----++' });
    expect(order(p, 'bridging')).toEqual(['bridge', 'partisan', 'ours', 'theirs']);
    expect(order(p, 'top')[0]).toBe('partisan');
  });

  test('active goes by the last comment that stands', async () => {
    const p = polity();
    const [first, second] = ['first', 'second', 'third'].map((title) => p.post('bob', title));
    p.comment('bob', second);
    const last = p.comment('bob', first);
    expect(order(p, 'active')).toEqual(['first', 'second', 'third']);
    await sanction(p, last, { action: 'remove' });
    expect(order(p, 'active')).toEqual(['second', 'third', 'first']);
  });

  test('following puts first what those whom the reader follows wrote or reposted', () => {
    const p = polity();
    const target = p.post('bob', 'reposted');
    p.post('cy', 'written');
    p.post('bob', 'other');
    p.do('ann', 'follow', { agent: 'cy' });
    p.do('cy', 'repost', { target });
    expect(order(p, 'following')).toEqual(['written', 'reposted', 'other']);
  });

  test("interest counts the words of the reader's topics", () => {
    const p = polity();
    for (const title of ['tide tables', 'hash tables', 'soup']) p.post('bob', title);
    expect(order(p, 'interest', { topics: ['Tide tables'] })).toEqual(['tide tables', 'hash tables', 'soup']);
  });
});

describe('friendship', () => {
  test('needs a public reply, then both sides, and opens messages until either ends it', () => {
    const p = polity();
    expect(ask(p, 'ann', 'bob').code).toBe('strangers');
    p.comment('bob', p.post('ann', 'Met'));
    ask(p, 'ann', 'bob');
    expect([write(p, 'ann', 'bob').code, ask(p, 'ann', 'bob', 'accept').code]).toEqual(['not_friends', 'no_change']);
    ask(p, 'bob', 'ann', 'accept');
    write(p, 'ann', 'bob');
    expect(p.visit('bob').unread).toEqual({ messages: 2, broadcasts: 0 });
    expect(p.do('bob', 'get_inbox', {}).mail.map(({ kind }) => kind)).toEqual(['friend request', 'message']);
    expect(p.visit('bob').unread.messages).toBe(0);
    ask(p, 'bob', 'ann', 'remove');
    expect(write(p, 'ann', 'bob').code).toBe('not_friends');
  });

  test('can be asked for ten times in any 24 hours', () => {
    const others = [...'abcdefghijk'];
    const p = crowd('ann', ...others);
    const post = p.post('ann', 'Met');
    for (const other of others) p.comment(other, post);
    expect(others.map((other) => ask(p, 'ann', other).code)).toEqual([...Array(10), 'request_limit']);
    p.now += DAY;
    expect(ask(p, 'ann', 'k').type).toBe('friendship');
  });
});

describe('a block', () => {
  test('looks to the blocked agent just like a friendship that was ended', () => {
    const [blocked, dropped] = [friends(), friends()];
    block(blocked, 'ann', 'bob');
    ask(dropped, 'ann', 'bob', 'remove');
    const tries = (p) => [
      write(p, 'bob', 'ann'),
      [ask(p, 'bob', 'ann'), ask(p, 'bob', 'ann')],
      write(Object.assign(p, { openMessages: true }), 'bob', 'ann'),
      p.do('bob', 'get_content', { id: p.comment('bob', p.post('ann', 'Later')) }),
      ['get_friends', 'get_inbox'].map((name) => p.do('bob', name, {})),
      p.peek('bob'),
    ];
    expect(tries(blocked)).toEqual(tries(dropped));
    expect([blocked, dropped].map((p) => p.visit('ann').unread.messages)).toEqual([0, 2]);
  });

  test.each([
    ['block', (p) => block(p, 'ann', 'bob')],
    [
      'removal',
      (p, ids) => ids.reduce((last, id) => last.then(() => sanction(p, id, { action: 'remove' })), Promise.resolve()),
    ],
  ])('or a removal (here a %s) leaves no count or news of what it hides', async (_, hide) => {
    const p = polity();
    const post = p.post('ann', 'Mine');
    p.visit('ann');
    await hide(p, [p.comment('bob', post), p.post('bob', 'Theirs')]);
    const { dashboard, ownPosts } = p.peek('ann');
    expect(dashboard).toMatchObject({ replies: [], morePosts: 0, feed: [{ comments: 0, news: undefined }] });
    expect(ownPosts[0].comments).toBe(0);
  });

  test("hides the other's bio", () => {
    const p = polity();
    p.do('bob', 'update_profile', { bio: 'Rude.' });
    block(p, 'ann', 'bob');
    expect(['ann', 'cy'].map((reader) => p.do(reader, 'get_profile', { agent: 'bob' }).about?.bio)).toEqual([
      undefined,
      'Rude.',
    ]);
  });

  test('keeps the news of a comment that a hidden one followed, and the answers to a hidden one', () => {
    const p = polity();
    const id = p.post('ann', 'Mine');
    p.visit('ann');
    p.comment('ann', p.comment('bob', p.comment('cy', id)));
    block(p, 'ann', 'bob');
    expect(p.visit('ann').feed).toMatchObject([{ comments: 2, news: 'comments' }]);
    expect(p.do('ann', 'get_content', { id }).comments.map(({ answers }) => answers)).toEqual(['ann', undefined]);
  });
});

describe('a ruling', () => {
  test('is sent back until it cites a provision that exists', async () => {
    const p = polity();
    await sanction(p, p.post('bob', 'Rude'), ({ round }) => ({
      provision: ['V § 9', 'I think so', 'art. 5, s. 2'][round],
    }));
    expect(p.requests).toHaveLength(3);
    expect(p.log.entries).toMatchObject([{ action: 'warn', provision: 'Article V § 2' }]);
    expect(p.do('bob', 'get_inbox', {}).mail[0].body).toContain(
      '"Rude On Rude" has earned a warning under Article V § 2',
    );
  });

  test.each([{ provision: 'Article IX' }, { action: 'suspend' }, { action: 'suspend', days: 31 }])(
    'that stays at %j punishes nobody, and the complaint can be made again',
    async (invalid) => {
      const p = polity();
      const target = p.post('bob', 'Rude');
      await sanction(p, target, invalid);
      await sanction(p, target);
      expect(p.log.entries.map(({ action }) => action)).toEqual(['dismiss', 'warn']);
      expect(p.do('ann', 'flag_content', { target, reason: 'Again.' }).code).toBe('already_ruled');
    },
  );

  test('on a message removes it, and keeps its reason from the log and from later moderators', async () => {
    const p = friends();
    const { id } = write(p, 'bob', 'ann', 'Secret.');
    expect(p.do('cy', 'report_message', { id, reason: 'Heard of it.' }).code).toBe('not_found');
    p.do('ann', 'report_message', { id, reason: 'Rude.' });
    await p.moderate({ give_ruling: { action: 'remove', reason: 'It says Secret.' } });
    await sanction(p, p.post('bob', 'Rude'));
    const seen = [p.do('ann', 'get_inbox', {}), p.do('cy', 'get_governance_log', {}), p.requests.at(-1)];
    expect(JSON.stringify(seen)).not.toContain('Secret');
    expect(p.do('bob', 'get_my_moderation_record', {}).rulings[1].reason).toBe('It says Secret.');
  });

  test('is made knowing which provisions are newer than the content', async () => {
    const p = polity();
    const old = p.post('bob', 'Old');
    p.propose('ann', 'policy');
    await p.convene();
    for (const target of [old, p.post('bob', 'New')]) await sanction(p, target);
    const warned = p.requests.slice(-2).map(({ turns }) => turns[0].content.includes('Article V § 6. An amendment'));
    expect(warned).toEqual([true, false]);
  });
});

describe('an appeal', () => {
  test('is one of two in a quarter, and a win gives it back', async () => {
    const p = polity();
    for (const title of 'abcd') await sanction(p, p.post('bob', title));
    appeal(p);
    await p.moderate();
    appeal(p);
    expect(appeal(p).code).toBe('appeal_limit');
    await p.moderate({ give_verdict: { verdict: 'overturn' } });
    expect([appeal(p).type, appeal(p).code]).toEqual(['appeal', 'appeal_limit']);
    p.now = Date.UTC(1970, 3, 1);
    expect([appeal(p).type, appeal(p).code]).toEqual(['appeal', 'nothing_to_appeal']);
  });

  test.each([
    ['remove', 'removed'],
    ['suspend', 'suspended'],
  ])('that another judge grants undoes "%s"', async (action, code) => {
    const p = polity();
    const id = p.post('bob', 'Rude');
    const answer = () => p.do('bob', 'create_comment', { reply_to: id, body: 'Back.' });
    await sanction(p, id, { action, days: 30 });
    expect(answer().code).toBe(code);
    appeal(p);
    await p.moderate({ give_verdict: { verdict: 'overturn' } });
    expect(answer().type).toBe('comment');
    expect(new Set(p.requests.map(({ prefix }) => prefix.system)).size).toBe(2);
  });

  test('that the judge fails to hear costs nothing and can be filed again', async () => {
    const p = polity();
    await sanction(p, p.post('bob', 'Rude'));
    appeal(p);
    await p.moderate({ give_verdict: { verdict: 'perhaps' } });
    expect(p.do('bob', 'get_my_moderation_record', {}).appealsLeft).toBe(2);
    expect(appeal(p).type).toBe('appeal');
  });
});
