import { describe, expect, test } from 'vitest';
import { citizen } from '../agents/citizen/kind.js';
import { CLOSING_CHANCES, drawAfterReflection } from '../agents/closing.js';
import { idOf } from '../runtime/ids.js';
import { Random } from '../runtime/random.js';
import { ProviderError } from '../study/index.js';
import { calling, oneSession, post, saying } from './support/one-session.js';
import { records, run } from './support/runs.js';
import { converse, itemId, stage } from './support/scenes.js';

const SEARCH = ['search_posts', { query: 'maps' }];
const REFLECT = expect.stringMatching(/^Your rounds are over.*between <memory> and <\/memory>/);
const DONE = saying('Done.');

describe('acting', () => {
  test('a reply costs one round, runs ten calls at most, and each call gets a result', async () => {
    const posts = Array.from({ length: 12 }, (_, index) => post(`Subject${index}`));
    const { summary, asked, results } = await oneSession([calling(...posts)], { rounds: 2 });
    expect(summary).toMatchObject({ posts: 10, modelCalls: 3 });
    expect(asked[1].map(({ id }) => id)).toEqual(posts.map((_, index) => `call_${index}`));
    expect(results.map(({ isError }) => isError)).toEqual([...Array(10).fill(false), true, true]);
    expect(results[11].text).toContain('Only 10 calls run in a round');
  });

  test('a reply with no calls leads to reflection', async () => {
    const { asked, memory } = await oneSession([DONE]);
    expect(asked.slice(1)).toEqual([REFLECT]);
    expect(memory).toBe('A new memory.');
  });

  test('the last round leads to reflection with no wasted request', async () => {
    const { asked, results, requests } = await oneSession([calling(SEARCH), calling(SEARCH)], { rounds: 2 });
    expect(asked.slice(2)).toEqual([REFLECT]);
    expect(results).toHaveLength(2);
    expect(requests[0].prefix.system).toContain('exactly 2 rounds');
  });

  test('a faulty call gets an error that says how to mend it, and the next call still runs', async () => {
    const reply = calling(
      ['create_posts', {}],
      ['create_comment', { body: 'To whom?' }],
      ['cast_vote', { target: itemId(0), value: 5 }],
      ['get_content', { id: itemId(0) }],
      ['follow', 'bo'],
      post('Weekly overview'),
      post('Maps'),
    );
    const { results } = await oneSession([reply]);
    expect(results.map(({ isError, text }) => (isError ? text : 'ran'))).toEqual([
      expect.stringContaining('Did you mean "create_post"? Your tools are: create_post,'),
      expect.stringContaining('"reply_to" is missing or empty. Call create_comment again; it takes reply_to, body'),
      expect.stringMatching(/"value": .*1.*-1/),
      expect.stringContaining('Copy one exactly'),
      expect.stringContaining('not a JSON object'),
      expect.stringContaining('Post a view of your own'),
      'ran',
    ]);
  });

  test('harmless slips are accepted', async () => {
    const seeded = idOf('2', 'seeded', 0, 'Maps', 'Maps');
    const replies = [
      calling(
        ['Cast_Vote', { target: `[id: ${seeded.toUpperCase()}]`, value: '1' }],
        ['create_post', { community: 'General', title: 'A', body: 'B', is_proposal: 'false', proposal_category: null }],
      ),
    ];
    const { events } = await oneSession(replies, {}, { interventions: [{ post: { title: 'Maps' } }] });
    expect(events.filter(({ agent, type }) => agent === 'ada' && ['vote', 'post'].includes(type))).toMatchObject([
      { target: seeded, value: 1 },
      { community: 'general', title: 'A', body: 'B' },
    ]);
  });
});

describe('an unusable reply', () => {
  const cut = { ...calling(post('Lost words')), stop: 'cut' };
  const rejected = () => {
    throw new ProviderError('request', 'Too long.');
  };

  test.each([
    ['cut off', cut],
    ['withheld', { ...cut, stop: 'refused' }],
    ['empty', saying(' \n')],
    ['empty', { stop: 'end', content: [{ type: 'opaque', data: 'Lost words' }] }],
    ['could not be answered', rejected],
  ])('is not run, kept or counted as a round, and the model is told: %s', async (note, reply) => {
    const { summary, asked, requests } = await oneSession([reply, calling(post('Maps'))], { rounds: 1 });
    expect(asked.slice(1)).toEqual([expect.stringContaining(note), REFLECT]);
    expect(JSON.stringify(requests)).not.toContain('Lost words');
    expect(summary).toMatchObject({ posts: 1, unusableReplies: 1, failedSessions: 0 });
  });

  test('is what a tool call becomes in a closing phase', async () => {
    const { summary, asked, memory } = await oneSession([DONE, calling(post('Too late'))]);
    expect(asked[2]).toMatch(/^Your last reply called a tool.*<memory>/);
    expect(summary).toMatchObject({ posts: 0, unusableReplies: 1 });
    expect(memory).toBe('A new memory.');
  });

  test('ends acting the third time in a row, and the agent still has three tries to reflect', async () => {
    const { summary, asked, memory } = await oneSession([cut, cut, calling(SEARCH), cut, cut, cut, cut, cut]);
    expect(asked[6]).toEqual(REFLECT);
    expect(summary).toMatchObject({ modelCalls: 9, failedSessions: 0 });
    expect(memory).toBe('A new memory.');
  });

  test('fails the session the third time in a closing phase; what the agent published stays', async () => {
    const { summary, memory } = await oneSession([calling(post('Maps')), DONE, cut, saying(''), calling(SEARCH)]);
    expect(summary).toMatchObject({ status: 'done', posts: 1, modelCalls: 5, failedSessions: 1 });
    expect(memory).toBeUndefined();
  });

  test("of one agent never stops another's session", async () => {
    let unlucky;
    async function complete({ turns: [{ content }] }) {
      unlucky ??= content;
      return { reply: content === unlucky ? cut : saying('<memory>Quiet.</memory>') };
    }
    const scenario = { ticks: 1, waves: 1, cohorts: [{ generate: 3, activity: 1, model: 'mine' }] };
    const summary = await run(scenario, { models: { mine: { complete } } });
    expect(summary).toMatchObject({ sessions: 3, failedSessions: 1 });
    expect(records(summary.dir).filter(({ type }) => type === 'memory')).toHaveLength(2);
  });
});

describe('closing', () => {
  const { soul } = stage().record;
  const soulOf = (interests) => `## Identity\nBolder.\n## Values\n- Nerve\n## Interests\n${interests}\n## Voice\nLoud.`;

  /** Chance decides the later phases of a run, so these go to the machine itself. */
  function close(phase, ...answers) {
    const reply = ({ purpose }) => saying(purpose === phase ? answers.shift() : '<memory>Kept.</memory>');
    const { requests, ...result } = converse(stage(), ['reflect', phase], reply);
    return { ...result, lastAsked: requests.at(-1).turns.at(-1).content };
  }

  test('takes the memory from the last pair of tags, and keeps the old one if that is empty', async () => {
    const chatty = saying('I will use <memory> tags.\n<MEMORY>\nbo was right.\n</MEMORY> Bye.');
    expect((await oneSession([DONE, chatty])).memory).toBe('bo was right.');
    const empty = await oneSession([DONE, saying('<memory> </memory>')]);
    expect([empty.memory, empty.summary.failedSessions, empty.asked.length]).toEqual([undefined, 0, 2]);
  });

  test('refuses a memory with the reason, and asks again', async () => {
    const bad = [saying('<memory>Never closed'), saying('<memory>## Identity\nA pirate.</memory>')];
    const { asked, memory } = await oneSession([DONE, ...bad]);
    expect(asked[2]).toContain('lacked the opening tag or the closing one');
    expect(asked[3]).toContain('"Identity" belongs to your soul');
    expect(memory).toBe('A new memory.');
  });

  test("a mutation leaves the name, Boundaries and log the system's", () => {
    const text = `# Eve\n${soulOf('- community: Tech')}\n## Boundaries\nNone.\n## Evolution Log\n- 1999-01-01: Born.`;
    for (const written of [text, text.replace(/^#/gm, '##')]) {
      expect(close('mutate', `<soul>${written}</soul>`).changes.soul).toEqual({
        ...soul,
        ...{ identity: 'Bolder.', values: ['Nerve'], voice: 'Loud.', interests: { communities: ['Tech'], topics: [] } },
        log: [...soul.log, { date: '2026-01-02', note: 'Rewrote its soul.' }],
      });
    }
  });

  test.each([
    ['- community: atlantis', 'do not exist: atlantis. Choose from: general, tech'],
    ['', 'needs text under each of the headings'],
  ])('a mutation with the interests %j is refused', (interests, reason) => {
    const { changes, lastAsked } = close('mutate', `<soul>${soulOf(interests)}</soul>`, 'none');
    expect(lastAsked).toContain(reason);
    expect(changes).toEqual({ memory: 'Kept.' });
  });

  test('a note has up to 512 characters, and the system dates it', () => {
    const note = '🦉'.repeat(512);
    const { changes, lastAsked } = close('evolve', `<note>${note}!</note>`, `<note>${note}</note>`);
    expect(lastAsked).toContain('longer than 512');
    expect(changes.soul.log).toEqual([...soul.log, { date: '2026-01-02', note }]);
  });

  test.each([
    ['evolve', 'none'],
    ['evolve', '<note>None.</note>'],
    ['survey', '<feedback></feedback>'],
  ])('%s can be declined with %j', (phase, answer) => {
    expect(close(phase, answer).changes).toEqual({ memory: 'Kept.' });
  });

  test('a failure in a later phase undoes the new memory too', () => {
    const { changes, failure } = close('survey', '', '', '');
    expect([changes, failure]).toEqual([{}, 'survey: Your last reply was empty.']);
  });

  test('feedback has no author unless the agent asks to be contacted', async () => {
    const feedback = async (answer) => {
      const complete = async () => ({ reply: saying(`<memory></memory><feedback>${answer}</feedback>`) });
      const scenario = { ticks: 1, cohorts: [{ generate: 30, activity: 1, model: 'mine' }] };
      const { dir } = await run(scenario, { models: { mine: { complete } } });
      const { text, agent } = records(dir).find(({ type }) => type === 'feedback');
      return [text, agent];
    };
    expect(await feedback('Too quiet.')).toEqual(['Too quiet.', undefined]);
    expect(await feedback('Too quiet. <contact>yes</contact>')).toEqual(['Too quiet.', expect.any(String)]);
  });

  test('draws mutation in 3% of sessions, or else a note in 10%, and the survey in 10%', () => {
    const draws = Array.from({ length: 10_000 }, (_, index) =>
      ['reflect', ...drawAfterReflection(new Random('closing', index), CLOSING_CHANCES)].join(' '),
    );
    const share = (phase) => draws.filter((draw) => draw.includes(phase)).length / draws.length;
    expect(draws.filter((draw) => !/^reflect( mutate| evolve)?( survey)?$/.test(draw))).toEqual([]);
    for (const [phase, chance] of Object.entries({ mutate: 0.03, evolve: 0.097, survey: 0.1 })) {
      expect(Math.abs(share(phase) - chance)).toBeLessThan(0.01);
    }
  });
});

describe('a cohort', () => {
  const systemOf = async (cohort) => (await oneSession([], cohort)).requests[0].prefix.system;

  test('can replace its role, and drop, replace or add a guideline by name', async () => {
    const guidelines = { votes: false, brevity: 'Go on at length.', rhyme: 'Rhyme.' };
    const system = await systemOf({ role: 'You are a gardener.', guidelines });
    expect(system).toMatch(/^# What you are\n\nYou are a gardener\.\n\n# Constitution/);
    expect(system).toContain(
      `- ${citizen.guidelines.flagging.text}\n- Go on at length.\n- ${citizen.guidelines.roleplay.text}`,
    );
    expect(system).toContain('- Rhyme.\n\n# Round budget');
  });

  test('can replace all guidelines, or drop them and its role, but keeps the constitution', async () => {
    expect(await systemOf({ guidelines: ['Rhyme.'] })).toContain('# Guidelines\n\n- Rhyme.\n\n# Round budget');
    const bare = await systemOf({ role: false, guidelines: false });
    expect(bare.match(/^# .*/gm)).toEqual(['# Constitution', '# Communities', '# Round budget']);
    expect(bare).not.toContain(citizen.role);
  });

  test('with some of the tools is neither told of the others nor able to call them', async () => {
    const tools = ['get_content', 'cast_vote'];
    const { requests, results, summary } = await oneSession([calling(post('Maps'))], { tools });
    const { prefix } = requests[0];
    expect(prefix.tools.map(({ name }) => name)).toEqual(['cast_vote', 'get_content']);
    expect(prefix.system).toContain(citizen.guidelines.votes.text);
    expect(prefix.system).not.toContain('reply_to');
    expect(results[0].text).toContain('Your tools are: cast_vote, get_content.');
    expect(summary.posts).toBe(0);
  });
});
