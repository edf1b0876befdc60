import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { parse } from 'csv-parse/sync';
import { describe, expect, it, onTestFinished } from 'vitest';
import { experiment, view } from '../../study/index.js';
import { openFirefox } from '../support/firefox.js';
import { LIVELY, PATIENT, reportUrl, TOWN, useBrowser } from '../support/page.js';
import { folder, run } from '../support/runs.js';
import { mockModel } from '../support/saved.js';

const { openReport } = useBrowser();

const LONG_ARM = 'a-feed-that-is-drawn-at-random-for-all';

function conduct() {
  const design = {
    scenario: { ...LIVELY, ticks: 2 },
    seeds: 3,
    arms: { usual: {}, [LONG_ARM]: { feed: 'random' } },
    metrics: ['votes'],
  };
  return experiment(design, { out: join(folder(), 'out'), workers: 1 });
}

/** The words on the page of the PDF that librsvg makes of a figure. */
function printed(svg) {
  const pdf = execFileSync('rsvg-convert', ['--format', 'pdf'], { input: svg });
  return execFileSync('pdftotext', ['-raw', '-', '-'], { input: pdf, encoding: 'utf8' })
    .replace(/\s+/g, ' ')
    .normalize('NFKC');
}

describe('a saved figure', () => {
  it('converts to a PDF with its title and source, for every chart of a run', async () => {
    const { dir, digest } = await run(TOWN);
    const { go, saved, texts } = await openReport(dir, '', { colorScheme: 'dark' });
    const all = new Map();
    for (const hash of ['overview', 'questions?by=party', 'network?by=party', 'thread?id=rumour', 'metrics']) {
      await go(hash);
      for (const title of await texts('figcaption h2')) {
        const { text } = await saved(title, 'SVG');
        expect(text).not.toContain('var(');
        all.set(title, printed(text));
        for (const part of [title, digest.slice(0, 12), 'Rule-based']) expect(all.get(title)).toContain(part);
        expect(parse((await saved(title, 'CSV')).text).length).toBeGreaterThan(1);
      }
    }
    expect(all.size).toBeGreaterThan(12);
    expect(all.get('Activity')).toContain('at tick 3: A banner on rumour');
    expect(all.get('Probe: safe')).toContain('Is the water safe?');
    expect(all.get('Follow graph after tick 5')).toContain('Coloured by party');
  });

  it('names its metric, seeds, marks and whole arms, and is the same from a phone', async () => {
    const { dir, design } = await conduct();
    const [wide, phone] = [await openReport(dir), await openReport(dir, '', { viewport: { width: 360, height: 700 } })];
    const { name, text } = await wide.saved('Effect on votes', 'SVG');
    expect(name).toBe(`${design.name}-effect-on-votes.svg`);
    for (const part of ['Difference in votes', '3 seeds', '95% interval', LONG_ARM, '"usual"'])
      expect(printed(text)).toContain(part);
    expect(printed((await wide.saved('votes by seed', 'SVG')).text)).toMatch(/One seed.*Mean/);
    expect((await phone.saved('Effect on votes', 'SVG')).text).toBe(text);
    for (const hash of ['effects', 'seeds', 'arms', 'methods']) {
      await phone.go(hash);
      const edges = await phone.page
        .locator('td, .plot text')
        .evaluateAll((all) => all.map((each) => each.getBoundingClientRect().right));
      expect(Math.max(...edges)).toBeLessThanOrEqual(360);
    }
  });

  it("names the study and the arm of an experiment's run", async () => {
    const { runs, design } = await conduct();
    const { saved } = await openReport(runs.find(({ arm, seed }) => arm === 'usual' && seed === 2).dir);
    const { name, text } = await saved('Activity', 'SVG');
    expect(name).toBe(`${design.name}-usual-seed-2-activity.svg`);
    expect(printed(text)).toContain(`${design.name} · usual · seed-2`);
  });

  it('keeps long names of levels apart', async () => {
    const levels = ['hot', 'new', 'random'].map((feed) => [`${feed}-posts-come-first-for-every-reader`, { feed }]);
    const factors = { feed: Object.fromEntries(levels), length: { short: {}, long: { ticks: 2 } } };
    const design = { scenario: { ...LIVELY, ticks: 1 }, seeds: 2, factors, metrics: ['votes'] };
    const { page } = await openReport((await experiment(design, { out: join(folder(), 'out'), workers: 1 })).dir);
    const labels = page.locator('svg[aria-label="votes by feed and length"] [aria-label="x-axis tick label"] text');
    expect(await labels.allTextContents()).toEqual(levels.map(([name]) => name));
    const boxes = await labels.evaluateAll((all) => all.map((each) => each.getBoundingClientRect().toJSON()));
    for (const index of [1, 2]) expect(boxes[index].left).toBeGreaterThan(boxes[index - 1].right);
  });

  it('keeps text as text in the SVG, the CSV and their names', async () => {
    const value = '=1+1,"</text><script>\u0008';
    const cohorts = [{ ...TOWN.cohorts[0], attributes: { party: { choose: { [value]: 0.5, right: 0.5 } } } }];
    const probes = [{ name: 'safe', question: '<b>Safe?</b>', choices: ['../yes', 'no'], at: [0] }];
    const { saved } = await openReport((await run({ ...TOWN, cohorts, probes })).dir, '#questions?by=party');
    const title = 'Probe: safe, “../yes”, by party';
    const [svg, csv] = [await saved(title, 'SVG'), await saved(title, 'CSV')];
    expect(csv.name).toBe('run-probe-safe-yes-by-party.csv');
    expect(parse(csv.text, { columns: true })[0].group).toBe(`'${value}`);
    for (const part of ['</text><script>', '<b>Safe?</b>']) expect(printed(svg.text)).toContain(part);
  });

  it('is not drawn of a cost that is unknown', async () => {
    const { dir } = await run(LIVELY, { models: mockModel().options.models, model: 'mock' });
    const { stats, texts } = await openReport(dir);
    expect((await stats()).Cost).toBe('unknown');
    expect(await texts('figcaption h2')).toEqual(['Activity', 'Inequality', 'Cache use']);
  });

  it('gives each of twelve cohorts its own colour', async () => {
    const cohorts = Array.from({ length: 12 }, (_, index) => ({ name: `c${index}`, generate: 2, activity: 0.9 }));
    const { page } = await openReport((await run({ ...LIVELY, ticks: 2, cohorts })).dir, '#network');
    const swatches = page.locator('svg[aria-label="Reply graph"] [aria-label=legend] path');
    expect(new Set(await swatches.evaluateAll((all) => all.map((each) => getComputedStyle(each).fill))).size).toBe(12);
  });
});

describe('Firefox', () => {
  it('draws the views of a report and of "stoa view", and saves a figure', async () => {
    const { dir, posts } = await run(TOWN);
    const [file, served] = [await reportUrl(dir), await view((await conduct()).dir)];
    onTestFinished(served.close);
    const { goto, evaluate, faults } = await openFirefox();
    const shows = (selector, text) =>
      expect
        .poll(
          () => evaluate(`[...document.querySelectorAll('${selector}')].map((each) => each.textContent).join()`),
          PATIENT,
        )
        .toContain(text);
    for (const [url, selector, text] of [
      [file, '.stats', `Posts${posts}`],
      [`${file}#posts?q=WATER`, 'mark', 'water'],
      [`${file}#thread?id=rumour`, '.plot', 'Steps from the author'],
      [`${file}#network?by=party`, '.plot', 'leftright'],
      [`${file}#questions`, '.plot', 'Share of answers'],
      [`${served.url}?run=runs/usual/seed-1#forum`, '.entry', 'Prompt'],
      [`${served.url}#methods`, 'main', 'We simulated'],
      [`${served.url}#effects`, '.plot', LONG_ARM],
    ]) {
      await goto(url);
      await shows(selector, text);
    }
    const svg = await evaluate(`new Promise((resolve) => {
      URL.createObjectURL = (blob) => (resolve(blob.text()), 'about:blank');
      HTMLAnchorElement.prototype.click = () => {};
      document.querySelector('figcaption button').click();
    })`);
    expect(printed(svg)).toContain(LONG_ARM);
    expect(faults).toEqual([]);
  });
});
