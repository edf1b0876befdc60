import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { experiment, fork, mine, readPosts, report, view } from '../../study/index.js';
import { launch, visit } from '../support/browser.mjs';
import { folder, MAIN, records, run } from '../support/runs.js';
import { mockModel, rewrite } from '../support/saved.js';

const LIVELY = { seed: 2, ticks: 5, cohorts: [{ generate: 8, activity: 0.8 }] };
const PATIENT = { timeout: 15_000 };

let browser;
beforeAll(async () => {
  browser = await launch();
});
afterAll(() => browser?.close());

/** Every test ends by checking that its page logged no error and asked for nothing outside itself. */
async function open(url, options = {}) {
  const { page, faults } = await visit(browser, url, options);
  onTestFinished(async () => {
    await page.close();
    expect(faults).toEqual([]);
  });
  const follow = (name) =>
    page
      .getByRole('link', { name, exact: typeof name === 'string' })
      .first()
      .click();
  const shows = (selector, text) =>
    expect.poll(async () => (await page.locator(selector).allTextContents()).join('\n'), PATIENT).toContain(text);
  return { page, follow, shows };
}

async function openReport(dir, hash = '', options = {}) {
  const { file } = await report(dir, { out: join(folder(), 'report.html') });
  return open(`${pathToFileURL(file)}${hash}`, options);
}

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
    await page.getByRole('button', { name: 'Download "Activity"' }).press('Enter');
    const svg = readFileSync(await (await saving).path(), 'utf8');
    for (const part of ['<svg xmlns=', '>Tick<', '>Comments<', 'stroke-dasharray']) expect(svg).toContain(part);
    await page.getByRole('button', { name: 'dark theme' }).click();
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
    await follow('Memory');
    await shows('h2', 'What changed');
    for (const name of ['Overview', 'Forum', 'Agents', 'Governance', 'Gates']) {
      await follow(name);
      await shows('h1', name);
      expect(await page.evaluate('document.documentElement.scrollWidth')).toBe(360);
    }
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
    const { shows } = await openReport(child.dir, '#fork');
    await shows('.lead', 'feed from hot to random');
    await shows('svg[aria-label="Writing"]', 'ParentFork');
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
      'Host: What is your rule?\nAda: I never ship on a Friday, because I refused to lose another weekend.\n';
    const out = join(folder(), 'mined');
    await mine([folder({ 'talk.txt': talk })], { subject: 'Ada', out });
    const { follow, shows } = await openReport(out);
    await shows('svg', 'Score');
    await follow('Atoms');
    await shows('mark', 'I never ship on a Friday');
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

  it('prints its address, and on Ctrl-C ends and tells the page', async () => {
    const { dir } = await run({ ...LIVELY, ticks: 1 });
    const child = spawn(process.execPath, [MAIN, 'view', dir, '--json']);
    onTestFinished(() => void child.kill());
    const { page } = await visit(browser, JSON.parse((await once(child.stdout, 'data'))[0]).url);
    child.kill('SIGINT');
    expect(await once(child, 'exit')).toEqual([0, null]);
    await page.getByText('has stopped').waitFor();
    await page.close();
  });
});
