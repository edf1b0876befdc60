import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, it, onTestFinished } from 'vitest';
import { drafts, experiment, fork, mine, readMetrics, readPosts, resume, view } from '../../study/index.js';
import { connect, open as serve } from '../support/guests.js';
import { LIVELY, PATIENT, useBrowser } from '../support/page.js';
import { folder, MAIN, records, run } from '../support/runs.js';
import { changeManifest, copyOf, mockModel, rewrite } from '../support/saved.js';

const { open, openReport, visit } = useBrowser();

describe('the report of a run', () => {
  it('leads from a post or a comment to the prompt and the call that wrote it, by a link that can be shared', async () => {
    const { dir } = await run(LIVELY);
    const [{ title, author }] = readPosts(dir).filter(({ comments }, _, [top]) => comments === top.comments);
    const { page, follow, shows } = await openReport(dir, `#forum?q=${encodeURIComponent(title)}`);
    await shows('.notice', 'Rule-based');
    await follow('Prompt');
    await shows('.origin', title);
    await shows('.turn.prompt', author);
    await shows('details', 'Preamble');
    await follow(title);
    const body = await page.locator('.comment .prose').first().textContent();
    await page.locator('.comment').getByRole('link', { name: 'Prompt' }).first().click();
    await shows('.origin', body);
    await page.reload();
    await shows('.origin', 'create_comment');
  });

  it('shows the forum as it stood when the slider is moved, however fast', async () => {
    const { dir } = await run(LIVELY);
    const events = records(dir);
    const { page, follow, shows } = await openReport(dir, '#forum');
    for (const tick of [3, 2, 1, 0]) {
      await page.getByRole('slider').press('ArrowLeft');
      await shows('output', `After tick ${tick}`);
      const past = events.slice(
        0,
        events.findIndex(({ ticks }) => ticks === tick + 1),
      );
      const count = (type) => past.filter((event) => event.type === type).length;
      expect(await page.locator('.entry').count()).toBe(count('post'));
      const labels = await page.getByRole('link', { name: /^\d+ comments?$/ }).allTextContents();
      expect(labels.reduce((sum, label) => sum + Number.parseInt(label, 10), 0)).toBe(count('comment'));
    }
    await page.getByRole('slider').evaluate((slider) => {
      for (let step = 0; step <= 302; step++) {
        slider.value = step % 3;
        slider.dispatchEvent(new Event('input'));
      }
    });
    await follow('Agents');
    await page.goBack();
    await shows('output', 'After tick 2');
    await page.keyboard.press('/');
    await page.keyboard.type('no such words');
    await shows('.empty', 'Nothing matches');
  });

  it('keeps markup as text in every view', async () => {
    const markup = '</script><img src=x onerror="document.title=1"><b id="live">';
    const soul = `# Ada\n\n## Identity\n\nI write ${markup}\n\n## Interests\n\n- community: general\n`;
    const cohorts = [{ souls: folder({ 'ada/SOUL.md': soul }), activity: 1 }];
    const interventions = [{ post: { title: markup, body: markup } }, { broadcast: markup }];
    const { dir } = await run({ seed: markup, ticks: 2, cohorts, interventions });
    const { id } = records(dir).find(({ type }) => type === 'post');
    const { page, shows } = await openReport(dir);
    const named = `agent?name=${encodeURIComponent(markup)}`;
    for (const hash of ['overview', 'forum', `thread?id=${id}`, 'agent?name=ada', 'session?agent=ada&tick=0', named]) {
      await page.goto(`${page.url().split('#')[0]}#${hash}`);
      await page.reload();
      await shows('main', markup);
      expect(await page.locator('img, #live').count()).toBe(0);
    }
    const policy = await page.locator('meta[http-equiv]').getAttribute('content');
    expect(policy).toMatch(
      /^default-src 'none'; script-src 'sha256-[^']+'; style-src 'sha256-[^']+'; img-src data:; base/,
    );
  });

  it('charts cost and interventions, saves a chart as SVG and changes its theme', async () => {
    const interventions = [{ at: 2, broadcast: 'Cite your sources.' }];
    const { dir, costUsd } = await run({ ...LIVELY, interventions }, { ...mockModel().options, model: 'mock' });
    const { page, shows } = await openReport(dir);
    await shows('.stats', `$${costUsd.toFixed(2)}`);
    await shows('table', 'Cite your sources.');
    await shows('svg[aria-label="Cache use"]', 'read from cache');
    expect(await page.locator('.notice').count()).toBe(0);
    const saving = page.waitForEvent('download');
    await page.getByRole('button', { name: 'Download "Activity" as SVG' }).press('Enter');
    const svg = readFileSync(await (await saving).path(), 'utf8');
    for (const part of ['<svg xmlns=', '>Tick<', '>Comments<', 'stroke-dasharray']) expect(svg).toContain(part);
    await page.getByRole('button', { name: 'dark theme' }).click();
    expect(await page.evaluate('getComputedStyle(document.body).backgroundColor')).toBe('rgb(20, 22, 26)');
    await page.reload();
    await page.getByRole('button', { name: 'light theme' }).waitFor();
    expect(await page.evaluate('getComputedStyle(document.body).backgroundColor')).toBe('rgb(20, 22, 26)');
  });

  it("shows rulings, decisions, the constitution's changes and an agent's, and fits a phone", async () => {
    const { dir } = await run('troll', { ticks: 32 });
    const first = (test) => records(dir).find(test);
    const { page, follow, shows } = await openReport(dir, '#governance', { viewport: { width: 360, height: 700 } });
    await shows('article', first(({ type }) => type === 'ruling').reason);
    await follow("Moderator's prompt");
    await shows('.call', 'give_ruling');
    await follow('Governance');
    await follow(/^Council/);
    await follow(/of the constitution$/);
    await shows('ins', first(({ amendment }) => amendment).amendment.provision.replace(/.*§/, '§'));
    await follow('Agents');
    await follow('horsefly');
    await follow(/^Sanctions/);
    const sanction = first(
      ({ type, subject, action }) => type === 'ruling' && subject === 'horsefly' && action !== 'dismiss',
    );
    await shows('article', sanction.reason);
    await shows(
      '.plea',
      `Flagged by ${first(({ type, target }) => type === 'flag' && target === sanction.target).agent}`,
    );
    await follow('Memory');
    await shows('h2', 'What changed');
    for (const name of ['Overview', 'Forum', 'Agents', 'Network', 'Governance', 'Gates']) {
      await follow(name);
      await shows('h1', name);
      expect(await page.evaluate('document.documentElement.scrollWidth')).toBe(360);
      expect(
        await page.locator('.table').evaluateAll((all) => all.filter((each) => each.scrollWidth > each.clientWidth)),
      ).toEqual([]);
    }
  });

  it('finds and marks a word however it is written, and gives each text its own direction', async () => {
    const hebrew = 'אני מסכים עם lemma אבל לא לגמרי.';
    const posts = [
      { title: 'Travel', body: `${'Far away. '.repeat(60)}It’s a cafe\u0301 in İstanbul.` },
      { title: 'Hebrew', body: hebrew },
    ];
    const { dir } = await run({
      ticks: 1,
      cohorts: [{ generate: 1, activity: 0 }],
      interventions: posts.map((post) => ({ post })),
    });
    const { page, follow, shows, texts } = await openReport(dir, '#forum');
    await page.getByRole('searchbox').fill("it's istanbul café");
    await shows('[role=status]', '1 match');
    expect(await texts('mark')).toEqual(['It’s', 'cafe\u0301', 'İstanbul']);
    const startsAtTheRight = (selector) =>
      page.locator(selector).evaluate((text) => {
        const node = [...text.childNodes].find(({ length }) => length > 0);
        const [first, last] = [0, node.length - 2].map((at) => {
          const range = new Range();
          range.setStart(node, at);
          range.setEnd(node, at + 1);
          return range.getBoundingClientRect().left;
        });
        return first > last;
      });
    await page.getByRole('searchbox').fill('Hebrew');
    await shows('.excerpt', hebrew);
    expect(await startsAtTheRight('.excerpt')).toBe(true);
    await follow('Hebrew');
    expect(await startsAtTheRight('.prose')).toBe(true);
  });

  it('keeps right-to-left text in order after a label', async () => {
    const interventions = [
      { post: { name: 'claim', body: 'Words.' } },
      { banner: { post: 'claim', text: 'שלום abc עולם!' } },
    ];
    const { dir } = await run({
      platform: 'microblog',
      ticks: 1,
      cohorts: [{ generate: 1, activity: 0 }],
      interventions,
    });
    const { page } = await openReport(dir, '#thread?id=claim');
    const lefts = await page.locator('article .notice').evaluate((banner) => {
      const node = banner.lastChild.lastChild ?? banner.lastChild;
      return ['ש', 'a', 'ע', '!'].map((letter) => {
        const range = new Range();
        range.setStart(node, node.data.lastIndexOf(letter));
        range.setEnd(node, range.startOffset + 1);
        return range.getBoundingClientRect().left;
      });
    });
    expect(lefts).toEqual(lefts.toSorted((a, b) => b - a));
  });

  it('marks a post that a person rewrote, and gives what the model had written', async () => {
    const cohorts = [{ kind: 'publisher', generate: 1, activity: 0, publisher: { schedule: '0 1 * * *' } }];
    const { dir } = await run({ ticks: 3, cohorts });
    const { id, body } = records(dir).find(({ type }) => type === 'draft');
    drafts(dir, { edit: id, text: 'The ferry leaves at nine from now on.' });
    const waiting = await openReport(dir, '#gates?part=drafts');
    await waiting.shows('[role=status]', '1 draft, 0 waiting');
    await waiting.shows('.entry .tag', 'approved, once the run goes on');
    await waiting.shows('.standing', 'in the folder of this run: stoa resume .');
    await resume(dir);
    const { follow, shows, texts } = await openReport(dir, `#thread?id=${id}`);
    await shows('.tag', 'rewritten by a person');
    await follow('Prompt');
    await shows('.turn', 'Model');
    expect(await texts('.original blockquote')).toEqual([body]);
    expect((await texts('main')).join()).not.toContain('The model wrote this text');
  });

  it("keeps the reader's place, search and focus on the way back to a list", async () => {
    const interventions = Array.from({ length: 70 }, (_, index) => ({
      post: { title: `Topic ${index}`, body: 'Words.' },
    }));
    const { dir } = await run({ ticks: 1, cohorts: [{ generate: 1, activity: 0 }], interventions });
    const { page, follow, shows } = await openReport(dir, '#forum');
    await page.getByRole('searchbox').fill('topic');
    await page.getByRole('button', { name: 'Show more' }).click();
    const link = page.locator('.entry h2 a').nth(45);
    await link.scrollIntoViewIfNeeded();
    const [title, top] = [await link.textContent(), await page.evaluate('scrollY')];
    for (const goBack of [() => page.goBack(), () => follow('← Forum')]) {
      await link.click();
      await shows('h1', title);
      await goBack();
      await shows('a:focus', title);
      expect(await page.evaluate('scrollY')).toBe(top);
      expect(await page.getByRole('searchbox').inputValue()).toBe('topic');
    }
    await follow('Agents');
    await follow('Forum');
    await shows('[role=status]', '70 posts');
    expect(await page.evaluate('scrollY')).toBe(0);
  });

  it('shows each refused draft beside its reason, and the drafts that wait', async () => {
    const { dir } = await run('mixed', { ticks: 72 });
    const events = records(dir);
    const rejected = events.filter(({ type }) => type === 'rejected');
    const { page, go, shows, texts } = await openReport(dir, '#gates?show=1000');
    const [drafts, reasons] = [await texts('.entry blockquote'), await texts('.entry .prose')];
    expect(reasons).toEqual(rejected.map(({ reason }) => reason));
    expect(drafts).toHaveLength(rejected.length);
    for (const [index, { gate, reason, agent }] of rejected.entries()) {
      if (gate === 'filler') expect(drafts[index].toLowerCase()).toContain(/"(.*?)"/.exec(reason)[1].toLowerCase());
      if (gate === 'weighted-length') expect(drafts[index].length).toBeGreaterThan(280);
      if (gate === 'exact-duplicate') {
        const sent = events.filter((each) => each.agent === agent && each.body).map(({ body }) => body.slice(-30));
        expect(sent.some((end) => drafts[index].includes(end.replace(/\s*```$/, '')))).toBe(true);
      }
    }
    await shows('.entry .note', 'This was its last try');

    const waiting = events.filter(({ type, status }) => type === 'draft' && status === 'pending_approval');
    await go('gates?part=drafts');
    await shows('[role=status]', `${waiting.length} waiting for approval.`);
    await shows('.entry', `in the folder of this run: stoa drafts . --approve ${waiting[0].id.slice(0, 8)}`);
    await page.getByLabel('Status').selectOption('pending_approval');
    await expect.poll(() => texts('.entry .meta code')).toEqual(waiting.map(({ id }) => id.slice(0, 8)));
  });

  it('explains an overturned ruling, a policy that changed nothing and an open proposal', async () => {
    const { dir } = await run('troll');
    const events = records(dir);
    const { page, go, follow, shows, texts } = await openReport(dir, '#governance');
    const verdict = events.find(({ outcome }) => outcome === 'overturned');
    await follow(/^Overturned on appeal/);
    await shows('.sought', verdict.reason);
    await page.locator('.sought').getByRole('link', { name: 'The ruling that was appealed' }).click();
    await shows('.sought', 'The sanction no longer holds');
    await go('governance?part=council&show=100');
    const idle = events.filter(
      ({ outcome, category, amendment }) => outcome === 'passed' && category !== 'routine' && !amendment,
    );
    expect((await texts('.sequel')).filter((text) => text.includes('changed nothing'))).toHaveLength(idle.length);
    const needed = {
      routine: '3',
      policy: "4, the Steward's among them",
      constitutional: "5, the Steward's among them",
    };
    const counts = events
      .filter(({ type }) => type === 'decision')
      .map(({ seats, steward, category }) => {
        const yes = [...seats.map(({ vote }) => vote), steward].filter((vote) => vote === 'yes').length;
        return `It got ${yes} of 5 votes, and needed ${needed[category]}.`;
      });
    expect(await texts('.threshold')).toEqual(counts);
    await follow("Clerk's prompt");
    await shows('h1', 'Clerk');

    const early = await run('troll', { ticks: 20 });
    const decided = records(early.dir).flatMap(({ type, proposal }) => (type === 'decision' ? proposal : []));
    const proposals = records(early.dir).filter(
      ({ type, id, proposal }) => type === 'post' && proposal && !decided.includes(id),
    );
    const before = await openReport(early.dir, '#governance?part=proposals');
    expect(await before.texts('.entry h2')).toEqual(proposals.map(({ title }) => title));
    await before.follow(proposals[0].title);
    await before.shows('.prose', proposals[0].body);
  });

  it('marks a guest', async () => {
    const server = await serve();
    const guest = await connect(server);
    await guest.call('register', { name: 'outsider' });
    await guest.call('create_post', { community: 'general', title: 'Hello', body: 'From outside.' });
    await server.stop();
    const { follow, shows } = await openReport(server.dir, '#forum');
    await shows('.meta', 'outsider guest');
    await follow('outsider');
    await shows('.lead', 'A guest acts from outside');
  });

  it('says plainly that a run is empty, damaged or without transcripts', async () => {
    const empty = await openReport((await run({ ...LIVELY, ticks: 0 })).dir);
    await empty.shows('.empty', 'No tick of this run has finished');
    await empty.follow('Forum');
    await empty.shows('.empty', 'Nobody has posted');
    const { dir } = await run(LIVELY, { transcripts: false });
    rewrite(dir, 'events.ndjson', (text) => text.replace('"commit","ticks":3', '"commit","ticks":9'));
    const damaged = await openReport(dir, '#forum');
    await damaged.shows('.notice', 'This run is damaged');
    await damaged.follow('Prompt');
    await damaged.shows('.empty', 'kept no transcripts');
  });
});

describe('other reports', () => {
  it('put a fork beside its parent', async () => {
    const { dir } = await run(LIVELY);
    const child = await fork(dir, { at: 2, with: { feed: 'random' }, out: join(dirname(dir), 'child') });
    const { shows, table } = await openReport(child.dir, '#fork');
    expect(await table('Changes')).toEqual([['tick 2', 'Fork', 'feed', 'hot', 'random']]);
    await shows('svg[aria-label="Writing"]', 'ParentFork');
  });

  it("give a fork's changes and first difference in words, and compare it at the same tick with a parent that ran on", async () => {
    const soul = (identity) => `# Ada\n\n## Identity\n\n${identity}\n\n## Interests\n\n- community: general\n`;
    const cohorts = [
      { name: 'crowd', generate: 6, activity: 0.8 },
      { name: 'own', souls: folder({ 'ada/SOUL.md': soul('I mend clocks.') }) },
    ];
    const { dir } = await run({ ...LIVELY, cohorts });
    const forked = async (name, changes) =>
      (await fork(dir, { at: 2, with: changes, out: join(dirname(dir), name) })).dir;
    const quiet = await forked('quiet', { cohorts: [{ name: 'crowd', activity: 0.1 }], council: { steward: 'veto' } });
    const edited = await forked('edited', {
      cohorts: [{ name: 'own', souls: folder({ 'ada/SOUL.md': soul('I break clocks.') }) }],
    });
    const { metrics } = await readMetrics(dir);
    await resume(dir, { ticks: 8 });

    const { shows, table, texts } = await openReport(quiet, '#fork');
    expect((await table('Changes')).map((row) => row.slice(2).join(' ')).sort()).toEqual([
      'cohorts.crowd.activity 0.8 0.1',
      'council.steward unset veto',
    ]);
    await shows('.lead', 'The parent has 8 ticks and the fork 5');
    expect((await table('Metrics')).find(([name]) => name === 'sessions')[1]).toBe(`${metrics.sessions}`);
    expect((await texts('.deed a')).length).toBeGreaterThan(0);
    expect((await texts('.deed')).join()).not.toMatch(/[0-9a-f]{8}-/);
    const other = await openReport(edited, '#fork');
    expect([await other.texts('del'), await other.texts('ins')]).toEqual([['I mend clocks.'], ['I break clocks.']]);
  });

  it("give an experiment's effects with their intervals", async () => {
    const design = { scenario: LIVELY, seeds: 3, arms: { few: { ticks: 1 }, more: { ticks: 2 } }, metrics: ['votes'] };
    const { dir, contrasts } = await experiment(design, { out: join(folder(), 'out'), workers: 1 });
    const { shows } = await openReport(dir);
    await shows('table', ` to ${contrasts[0].high.toFixed(3)}`);
    await shows('svg[aria-label="Effect on votes"]', '95% interval');
  });

  it('show each mined atom in its context', async () => {
    const talk =
      'Host: What is your rule?\nAda: I never ship on a Friday,\nbecause I refused to lose another weekend.\n';
    const out = join(folder(), 'mined');
    await mine([folder({ 'talk.txt': talk })], { subject: 'Ada', out });
    const { follow, shows } = await openReport(out);
    await shows('svg', 'Score');
    await shows('td', ' UTC');
    await follow('Atoms');
    await shows('mark', 'I never ship on a Friday,\nbecause');
    await shows('blockquote', 'What is your rule?');
  });
});

describe('the viewer', () => {
  it('follows a run as it goes, and holds still at a tick that was chosen', async () => {
    const { models, prices } = mockModel().options;
    const out = join(folder(), 'run');
    const gate = new EventTarget();
    let allowed = 2;
    const done = () => records(out).findLast(({ type }) => type === 'commit').ticks;
    const complete = async (request) => {
      while (done() >= allowed) await once(gate, 'open');
      return models.mock.complete(request);
    };
    const allow = (ticks) => {
      allowed = ticks;
      gate.dispatchEvent(new Event('open'));
    };
    const running = run(LIVELY, { out, model: 'mock', models: { mock: { complete } }, prices });
    await expect.poll(done, PATIENT).toBe(2);
    const { url, close } = await view(out);
    const { page, follow, shows } = await open(`${url}#forum`);
    onTestFinished(async () => {
      await page.close();
      await close();
    });
    await shows('header', 'live');
    await shows('output', 'After tick 1');
    allow(3);
    await shows('output', 'After tick 2');
    await page.getByRole('slider').press('Home');
    allow(Number.POSITIVE_INFINITY);
    const { digest } = await running;
    await shows('footer', digest);
    await shows('output', 'After tick 0');
    await follow('Prompt');
    await shows('.origin', 'create_');
  });

  it('shows the new run when its folder was made again while no page was open', async () => {
    const { dir } = await run({ ...LIVELY, ticks: 1 });
    const { url, close } = await view(dir);
    rmSync(dir, { recursive: true });
    const { digest } = await run({ ...LIVELY, seed: 3 }, { out: dir });
    const { page, shows, texts } = await open(url);
    onTestFinished(() => page.close().then(close));
    await shows('footer', digest);
    expect(await texts('.standing')).toEqual([]);
  });

  it('keeps a pause in sight, with the command that resumes', async () => {
    const dir = copyOf((await run(LIVELY)).dir);
    const { url, close } = await view(dir);
    const { page, shows } = await open(`${url}#forum`, { viewport: { width: 800, height: 400 } });
    onTestFinished(() => page.close().then(close));
    await page.evaluate('scrollTo(0, 500)');
    changeManifest(dir, { status: 'paused', pause: { kind: 'budget', message: 'The budget is spent.' } });
    await shows('.standing', `The budget is spent.To go on: stoa resume ${dir} --budget 1.00`);
    const { y, height } = await page.locator('.standing').boundingBox();
    expect([await page.evaluate('scrollY'), y > 0, Math.round(y + height)]).toEqual([500, true, 400]);
  });

  it('prints its address, and on Ctrl-C ends and tells the page', async () => {
    const { dir } = await run({ ...LIVELY, ticks: 1 });
    const child = spawn(process.execPath, [MAIN, 'view', dir, '--json']);
    onTestFinished(() => void child.kill());
    const { page } = await visit(JSON.parse((await once(child.stdout, 'data'))[0]).url);
    child.kill('SIGINT');
    expect(await once(child, 'exit')).toEqual([0, null]);
    await page.getByText('has stopped').waitFor();
    await page.close();
  });
});
