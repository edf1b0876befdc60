import { describe, expect, test, vi } from 'vitest';
import { completions } from '../../cli/repl/commands.js';
import { council } from '../../features/council/index.js';
import { forum } from '../../features/forum/index.js';
import { readSessions, replay, resume } from '../../study/index.js';
import { blog } from '../support/microblog.js';
import { calling } from '../support/polity.js';
import { opened, scenarioOn } from '../support/repl.js';
import { records, run } from '../support/runs.js';
import { mockModel } from '../support/saved.js';
import { HAIKU, serve } from '../support/scripted.js';
import { textReply } from '../support/text-model.js';

const post = (title, more = {}) => ({ community: 'general', title, body: `All about ${title}.`, ...more });
const posting = (...args) => `call create_post ${JSON.stringify(post(...args))}`;
const titlesIn = (dir) => records(dir).flatMap(({ type, title }) => (type === 'post' ? title : []));
const alone = (model, cohort = {}) => ({
  ticks: 2,
  waves: 1,
  cohorts: [{ generate: 1, activity: 1, rounds: 1, model, ...cohort }],
});

/** A paid model that never acts the same way twice, at $0.0015 a call. */
function fickleModel() {
  const requests = [];
  const complete = async (request) => {
    const title = `Take${requests.push(request)}`;
    const reply =
      request.turns.length === 1 && request.prefix.tools.length > 5
        ? calling(['create_post', post(title)])
        : await textReply(request, title);
    return { reply, usage: { input: 1000, output: 100 } };
  };
  return { requests, options: { ...mockModel().options, models: { mock: { complete } }, concurrency: 1 } };
}

describe('retry', () => {
  test('shows new replies to the same request beside the old one, pays for them and changes nothing else', async () => {
    const { requests, options } = fickleModel();
    const { type, saved } = await opened(alone('mock'), options);
    const before = await type('round', 'state');
    const shown = await type('retry 2');
    expect(shown).toMatch(/1 \(in use\) +│ 2 +│ 3\n/);
    expect(shown).toMatch(/Take1.*│.*Take2.*│.*Take3/);
    expect(requests).toEqual(Array(3).fill(requests[0]));
    expect(await type('retry')).toMatch(/1 \(in use\) +│ 4\n.*Take4/s);
    expect(before).toContain(await type('state'));
    expect(await type('cost')).toContain('4,000 tokens in');

    const dir = await saved();
    expect(titlesIn(dir)).toEqual(['Take1']);
    expect(records(dir, 'tape.ndjson').map(({ usd }) => usd)).toEqual(requests.map(() => 0.0015));
    expect((await replay(dir)).mismatch).toBeUndefined();
    expect((await resume(dir, options)).costUsd).toBeCloseTo(requests.length * 0.0015, 8);
  });

  test('pick goes on with one of them for nothing, back undoes that, and the saved branch replays', async () => {
    const { repl, type, saved, requests } = await fickle();
    const titles = () => repl.world.get(forum).posts.map(({ title }) => title);
    await type('round', 'retry 2', 'pick 3');
    expect(titles()).toEqual(['Take3']);
    await type('back');
    expect(titles()).toEqual(['Take1']);
    await type('pick 3', 'reply <memory>For the third.</memory>', 'pick 2');
    expect([titles(), requests.length, repl.stepper.run.inputs.length]).toEqual([['Take2'], 3, 1]);
    await expect(type('pick 4')).rejects.toThrow('from 1 to 3');
    const dir = await saved();
    expect([titlesIn(dir), (await replay(dir)).mismatch]).toEqual([['Take2'], undefined]);
    await expect(type('pick 1')).rejects.toThrow('has left the request');
  });

  async function fickle(more = {}) {
    const { requests, options } = fickleModel();
    return { requests, options, ...(await opened(alone('mock'), { ...options, ...more })) };
  }

  test('takes the request that waits if it is the first, or if its reply was undone', async () => {
    const { type, requests } = await fickle();
    expect(await type('step', 'retry')).toContain('call 1 (act)');
    expect([await type('round'), requests.length]).toEqual([expect.stringContaining('Take1'), 2]);
    expect(await type('step', 'back', 'retry')).toContain('call 2 (reflect)');
  });

  test('stops at the budget, and what it had bought is shown from the tape later', async () => {
    const { type, saved, requests, options } = await fickle({ budget: 0.06 });
    await type('round');
    await expect(type('retry 20', 'retry 20')).rejects.toMatchObject({ kind: 'budget' });
    const bought = requests.length;
    expect(bought).toBeGreaterThan(2);
    expect(bought * 0.0015).toBeLessThanOrEqual(0.06);
    const again = await opened(await saved(), { ...options, budget: 1 });
    const shown = await again.type('round', 'retry');
    expect(new Set(shown.match(/Take\d+/g)).size).toBe(bought + 1);
    expect(requests).toHaveLength(bought + 1);
  });

  test('says why it cannot work on the offline model, or with no session', async () => {
    const { type } = await opened(alone('offline'));
    await expect(type('retry')).rejects.toThrow('No session of');
    await expect(type('round', 'retry')).rejects.toThrow('is seeded');
    await expect(type('pick 1')).rejects.toThrow('nothing to pick');
  });
});

describe('breakpoints', () => {
  /** The agent with the last name misbehaves in tick 1, in the way that `reply` says. */
  async function misbehaving(reply, cohort = {}) {
    const complete = async (request) => {
      const isDue = request.turns[0].content.includes(`You are ${names.at(-1)}. It is 2026-01-01 01:`);
      const quiet = request.turns.length === 1 ? 'Nothing.' : '<memory>Quiet.</memory>';
      return { reply: (isDue && reply(request)) || { stop: 'end', content: [{ type: 'text', text: quiet }] } };
    };
    const cohorts = [
      { generate: 3, activity: 1, rounds: 1, model: 'mock', closing: { mutate: 0, evolve: 0, survey: 0 }, ...cohort },
    ];
    const commands = await opened(
      { ticks: 3, waves: 1, cohorts },
      { models: { mock: { complete } }, prices: { mock: { input: 0, output: 0 } } },
    );
    const names = [...commands.repl.world.agents.keys()];
    return { ...commands, culprit: names.at(-1) };
  }
  const first =
    (...calls) =>
    (request) =>
      request.turns.length === 1 && calling(...calls);
  const lost = first(['get_content', { id: 'nothing' }]);
  const twice = first(['create_post', post('Owls')], ['create_post', post('Owls')]);
  const cut = () => ({ stop: 'cut', content: [] });

  test.each([
    ['get_content', lost, 'thinking → acting'],
    ['acting', lost, 'thinking → acting'],
    ['refusal', lost, 'Refused (not_found)'],
    ['gate', twice, 'Refused (exact-duplicate)'],
    ['exact-duplicate', twice, 'Refused (exact-duplicate)'],
    ['unusable', cut, 'it reached maxTokens'],
    ['failure', cut, 'failed: reflect'],
  ])('on %s stop for any agent, and for no other than the one named', async (what, reply, words) => {
    const { repl, type, culprit } = await misbehaving(reply, { gates: ['exact-duplicate'] });
    expect(await type(`break ${what}`, 'continue')).toContain('The run is over');
    const shown = await type('back', `break ${what} any`, 'continue');
    expect(shown).toContain(`Breakpoint 2: ${what}, for any agent or official\n${culprit}, tick 1`);
    expect([shown, repl.name]).toEqual([expect.stringContaining(words), culprit]);
  });

  test('on a gate do not stop at another refusal', async () => {
    const { type } = await misbehaving(lost);
    expect(await type('break gate any', 'continue')).toContain('The run is over');
  });

  test('stop tick but not goto, can be removed, and leave the digest alone', async () => {
    const scenario = scenarioOn('offline');
    const { type } = await opened(scenario);
    expect(await type('break reflect any', 'break reflecting any', 'tick 3')).toContain(
      'Breakpoint 1: reflecting, for any agent or official\n',
    );
    expect(await type('goto 2')).toMatch(/^Tick 2 of 3, not begun/);
    await expect(type('unbreak 2')).rejects.toThrow('no breakpoint 2');
    await expect(type('break refusl')).rejects.toThrow('Did you mean "refusal"?');
    await expect(type('break gate nobody')).rejects.toThrow('there is no agent');
    expect(await type('continue', 'unbreak 1', 'continue')).toContain((await run(scenario)).digest);
  });
});

describe('until', () => {
  test('says that it missed, and back returns', async () => {
    const { repl, type } = await opened(alone('offline', { tools: ['create_post', 'get_profile'] }));
    await expect(type('until failure')).rejects.toThrow(`Not reached: failure, for ${repl.name}.`);
    expect(await type('back')).toContain('Tick 0 of 2, not begun');
  });

  test.each([
    [false, 1],
    [true, 3],
  ])('on a paid model asks once after a tick; told %s, it stands after %i', async (answer, ticks) => {
    const confirm = vi.fn(async () => answer);
    const { repl, type } = await opened(scenarioOn('mock'), mockModel().options, confirm);
    await expect(type('until failure')).rejects.toThrow('Not reached');
    expect(confirm.mock.calls).toEqual([
      [expect.stringMatching(/after \$0\.\d+\. It may run and pay for 2 more ticks/)],
    ]);
    expect(repl.world.totals.ticks).toBe(ticks);
    // The tape answers these again.
    await type('goto 0', `break failure`, answer ? 'continue' : 'tick');
    expect(confirm).toHaveBeenCalledOnce();
  });
});

describe('officials', () => {
  const scenario = (model) => ({
    ...alone(model, { offline: model === 'offline' ? { proposing: 0 } : undefined }),
    council: { everyHours: 1 },
  });

  test('can be stepped, looked at and answered for, in a run that replays', async () => {
    const { repl, type, saved } = await opened(scenario('offline'));
    await type(posting('Cite', { proposal_category: 'routine' }), 'use officials');
    await expect(type('prompt')).rejects.toThrow('No official sits');
    expect(await type('step')).toMatch(/^The Advocate \w{8}, at the end of tick 0\nidle → opining/);
    await expect(type('soul')).rejects.toThrow('This is for an agent');
    expect(await type('use the host', 'prompt intro', 'agents', 'help cast_ballot')).toMatch(
      /All about Cite.*\* The Host.*vote +yes \| no/s,
    );
    await expect(type('call give_opinion {}')).rejects.toThrow('opinion');
    expect(await type('call give_opinion {"opinion": "Mine."}')).toContain('opining → listening');
    expect(await type('call cast_ballot {"vote": "no", "reason": "Never."}')).toContain('voting → done');
    const dir = await saved();
    expect(repl.world.get(council).entries[0].seats.at(-1)).toMatchObject({
      opinion: 'Mine.',
      vote: 'no',
      reason: 'Never.',
    });
    expect((await replay(dir)).mismatch).toBeUndefined();
  });

  test('can be asked again', async () => {
    const { type, saved } = await opened(scenario('mock'), mockModel().options);
    await type(posting('Cite', { proposal_category: 'routine' }), 'until sitting', 'step');
    expect(await type('retry', 'pick 2')).toMatch(/call 1 \(give_opinion\).*opining → listening/s);
    expect((await replay(await saved())).mismatch).toBeUndefined();
  });

  test('start again for a vote of the Steward that comes after their count, so the run replays', async () => {
    const { repl, type, saved } = await opened(scenario('mock'), mockModel().options);
    await type(posting('Cite', { proposal_category: 'policy' }), 'until sitting', 'session', 'step');
    expect(repl.name).toMatch(/^Clerk/);
    expect(await type(`steward ${repl.world.get(forum).posts[0].id} veto No.`)).toContain('start again');
    const dir = await saved();
    expect(repl.world.get(council).entries).toMatchObject([{ outcome: 'vetoed' }]);
    expect((await replay(dir)).mismatch).toBeUndefined();
  });
});

describe('prompt', () => {
  test('shows one part, or what changed since the request before', async () => {
    const { type } = await opened(alone('offline'));
    await type('step');
    const [whole, ...parts] = [
      await type('prompt'),
      await type('prompt tools'),
      await type('prompt system'),
      await type('prompt intro'),
    ];
    expect(whole.startsWith(parts.join(''))).toBe(true);
    expect(parts.map((part) => part.match(/^── \w+ ·/gm))).toEqual([['── tools ·'], ['── system ·'], ['── user ·']]);
    expect(await type('prompt diff')).toContain('nothing to compare');
    await type(posting('Owls'));
    expect(await type('prompt last')).toMatch(/^── assistant.*Owls.*Published.*<memory>/s);
    expect(await type('prompt diff')).toMatch(/since its last request\n.*\n\+── assistant/);
    await type('reply <memory>Owls again.</memory>', 'tick', 'step');
    expect(await type('prompt diff')).toMatch(/first request in tick 0\n.*^\+.*Owls again.*^-.*00:00 UTC/ms);
    await expect(type('prompt sytem')).rejects.toThrow('Did you mean "system"?');
  });

  test('with calling: json shows the tools in the system text, as the model gets them', async () => {
    const { type } = await opened(alone('offline', { calling: 'json' }));
    await type('step');
    expect(await type('prompt system')).toContain('- create_post(community');
    expect(await type('prompt')).toMatch(/^── system.*── schema of the reply\n\{/s);
  });

  test('each call shows the tokens that it read from the cache and wrote to it', async () => {
    const { options } = await serve();
    const { type, saved } = await opened(alone(HAIKU, { rounds: 3 }), options);
    const [stepped, listed] = [await type('session'), await type('cost')];
    const taped = records(await saved(), 'tape.ndjson').map(({ usage }) => [
      usage.cacheRead,
      usage.cacheWrite5m + usage.cacheWrite1h,
    ]);
    const countsIn = (text) =>
      [...text.replace(/,(?=\d)/g, '').matchAll(/cache: (\d+) read, (\d+) written/g)].map((found) =>
        found.slice(1).map(Number),
      );
    expect([countsIn(stepped), countsIn(listed)]).toEqual([taped, taped]);
    expect(Math.min(taped[0][1], taped[1][0])).toBeGreaterThan(0);
  });
});

describe('why', () => {
  const why = (type, { id }) => type(`why ${id.slice(0, 8)}`);

  test.each(['hot', 'random', { rank: 'post.likes + post.comments' }])(
    'accounts for every post under the feed %j',
    async (feed) => {
      const { repl, type } = await opened({ ticks: 12, waves: 1, feed, cohorts: [{ generate: 12, activity: 1 }] });
      await type('tick 10', 'step');
      const { posts } = repl.world.get(forum);
      const shown = repl.agentSession.dashboard.sections.feeds.view.feed.map(({ id }) => id);
      expect(shown.length).toBeLessThan(posts.length);
      for (const each of posts) {
        const place = shown.indexOf(each.id) + 1;
        const text = await why(type, each);
        expect(text).toMatch(
          place > 0 ? `It got place ${place} of ${shown.length}` : /is no member of|places went to|is hidden/,
        );
        if (place > 0 && feed.rank)
          expect(text).toContain(
            `at ${each.up + each.comments}, with post.likes = ${each.up}, post.comments = ${each.comments}.`,
          );
      }
    },
  );

  test('explains the dashboard as it was perceived, and moves nothing', async () => {
    const scenario = scenarioOn('offline', { generate: 6 });
    const { repl, type } = await opened(scenario);
    await type('tick 2', 'step');
    const seen = repl.agentSession.dashboard.sections.feeds.view.feed.find(({ author }) => author !== repl.name);
    const before = await why(type, seen);
    await type(
      `call create_comment {"reply_to": "${seen.id.slice(0, 8)}", "body": "Which tables did you read for this?"}`,
    );
    const [state, count] = [await type('prompt'), repl.world.get(forum).items.get(seen.id).comments];
    expect(count).toBeGreaterThan(seen.comments);
    expect([await why(type, seen), await type('prompt')]).toEqual([before, state]);
    expect(await type('back', 'back', 'tick 9')).toContain((await run(scenario)).digest);
  });

  test("accounts for every post on the microblog's timeline, and takes the numbers of its prompt", async () => {
    const timeline = [
      { from: 'following', size: 2 },
      { from: 'others', size: 3, weight: 'post.likes + 1' },
    ];
    const { repl, type } = await opened(blog({ timeline, ticks: 8 }));
    await type('tick 6', 'step');
    const { view, items } = repl.agentSession.dashboard.sections.timeline;
    const surfaces = new Map([...items].map(({ id, surface }) => [id, surface]));
    expect(view.length).toBeGreaterThan(2);
    for (const each of repl.world.get(forum).posts) {
      const isShown = view.some(({ id }) => id === each.id);
      expect(await why(type, each)).toMatch(
        isShown
          ? new RegExp(`from: ${surfaces.get(each.id)}\\) takes .*got place`)
          : /left out|leaves out|follows its author|is hidden/,
      );
    }
    await expect(type('why 99')).rejects.toThrow('has no [id: 99]');
    expect(await type('why 1')).toBe(await why(type, view[0]));
    expect(await why(type, view.at(-1))).toMatch(
      /a seeded draw, weighted by "post.likes \+ 1"\. This one has \d+, with post.likes = \d+/,
    );
  });

  test("gives a plugin's reasons too, and pauses if it throws", async () => {
    const explain = vi.fn((_, reader, id) => [`${reader.name} drew ${id.slice(0, 4)}.`]);
    const lottery = { name: 'lottery', version: 1, events: [], init: () => ({}), apply() {}, explain };
    const { repl, type } = await opened(
      { ...alone('offline'), platform: ['forum', 'lottery'] },
      { plugins: [{ features: [lottery] }] },
    );
    await type(posting('Owls'), 'tick');
    const [own] = repl.world.get(forum).posts;
    expect(await why(type, own)).toContain(`${repl.name} drew ${own.id.slice(0, 4)}.`);
    explain.mockImplementation(() => JSON.parse(''));
    await expect(why(type, own)).rejects.toMatchObject({ kind: 'plugin' });
  });
});

describe('call', () => {
  test.each(['long', 'short'])('takes several calls and the start of an id, with %s ids', async (ids) => {
    const { repl, type, saved } = await opened(scenarioOn('offline', { generate: 6, ids }));
    await type('tick 2', 'step');
    const { id } = repl.agentSession.dashboard.sections.feeds.view.feed.find(({ author }) => author !== repl.name);
    const start = id.slice(0, 8);
    expect(completions(repl, `call cast_vote {"target": "${start}`)).toEqual([[`${id}"`], start]);
    expect(completions(repl, `call get_content {"id": "x"}; cast_vote {"val`)[0]).toEqual(['value"']);
    expect(completions(repl, 'call get_content {"id": "x"};cast')[0]).toEqual(['cast_vote ']);
    await expect(type(`call cast_vote {"target": "${start}", "value": 1}; react {}`)).rejects.toThrow('target');
    expect(repl.stepper.run.inputs).toEqual([]);
    const body = 'One; two "}; three"';
    await type(
      `call cast_vote {"target": "${start}", "value": -1}; create_comment ${JSON.stringify({ reply_to: start, body })}`,
    );
    const { name: agent } = repl;
    const dir = await saved();
    expect(records(dir)).toContainEqual(expect.objectContaining({ type: 'vote', agent, target: id, value: -1 }));
    expect(records(dir)).toContainEqual(expect.objectContaining({ type: 'comment', agent, body }));
    const [vote] = readSessions(dir, agent).at(-1).turns[1].content;
    expect(vote.input.target).toMatch(ids === 'long' ? id : /^\d+$/);
  });

  test('refuses a start that several ids share', async () => {
    const { repl, type } = await opened({ ticks: 5, cohorts: [{ generate: 10, activity: 1 }] });
    await type('tick 4');
    const starts = [...repl.world.get(forum).items.keys()].map(([start]) => start);
    const shared = starts.find((start, index) => starts.indexOf(start) < index);
    await expect(type(`call get_content {"id": "${shared}"}`)).rejects.toThrow('Give more of it');
    expect(await type('state')).toContain('Tick 4 of 5, not begun');
  });
});

test('step N takes N transitions, and help shows a tool', async () => {
  const { type } = await opened(alone('offline'));
  expect((await type('step 3')).match(/ → /g)).toHaveLength(3);
  expect(await type('help cast_vote')).toMatch(
    /target +an id, or its start.*\n +value +1 \| -1\ncall cast_vote \{"target"/,
  );
  await expect(type('help cast_vot')).rejects.toThrow('Did you mean "cast_vote"?');
});

test('a new memory is shown as pending until its session has closed', async () => {
  const { type } = await opened(alone('offline', { closing: { survey: 1 } }));
  await type('until reflecting', 'reply <memory>Owls.</memory>');
  expect(await type('state', 'memory')).toMatch(/asks the model.*\(empty\)\n\n── pending.*\nOwls\.\n/s);
  await type('tick');
  expect(await type('memory')).toMatch(/^Owls\.\n\nEdit/);
});
