import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { afterAll, beforeAll, expect, onTestFinished } from 'vitest';
import { report } from '../../study/index.js';
import { launch, visit } from './browser.mjs';
import { folder } from './runs.js';

export const LIVELY = { seed: 2, ticks: 5, cohorts: [{ generate: 8, activity: 0.8 }] };
export const PATIENT = { timeout: 15_000 };

/** A microblog with a rumour, two parties, probes and labels. */
export const TOWN = {
  platform: 'microblog',
  ticks: 6,
  graph: { scaleFree: 2 },
  cohorts: [
    { name: 'locals', generate: 24, activity: 0.7, attributes: { party: { choose: { left: 0.5, right: 0.5 } } } },
    { name: 'visitors', generate: 4, activity: 0.7 },
  ],
  interventions: [
    { at: 0, post: { name: 'rumour', by: 'mostFollowed', body: 'The tap water is unsafe.' } },
    { at: 3, banner: { post: 'rumour', text: 'Tests found nothing.' } },
    { at: 5, remove: { post: 'rumour' } },
  ],
  probes: [
    { name: 'safe', question: 'Is the water safe?', choices: ['yes', 'no'], at: [0, 1, 4] },
    { name: 'trust', question: 'Do you trust the council?', scale: [1, 7], at: [0, 6] },
  ],
  labels: [{ name: 'tone', of: 'posts', question: 'Is this civil or rude?', choices: ['civil', 'rude'] }],
};

export async function reportUrl(dir, options = {}) {
  return pathToFileURL((await report(dir, { out: join(folder(), 'report.html'), ...options })).file).href;
}

/** One Chromium for the tests of a file. Every test ends by checking that its page logged no error and asked for nothing outside itself. */
export function useBrowser() {
  let browser;
  beforeAll(async () => {
    browser = await launch();
  });
  afterAll(() => browser?.close());

  async function open(url, options = {}) {
    const { page, faults } = await visit(browser, url, options);
    onTestFinished(async () => {
      await page.close();
      expect(faults).toEqual([]);
    });
    const texts = (selector) => page.locator(selector).allTextContents();
    const cells = (rows) =>
      rows.evaluateAll((all) => all.map((row) => [...row.children].map((cell) => cell.textContent)));
    return {
      page,
      texts,
      follow: (name) =>
        page
          .getByRole('link', { name, exact: typeof name === 'string' })
          .first()
          .click(),
      shows: (selector, text) => expect.poll(async () => (await texts(selector)).join('\n'), PATIENT).toContain(text),
      /** Opens an address of the same page afresh. */
      async go(hash) {
        await page.goto(`${page.url().split('#')[0]}#${hash}`);
        await page.reload();
        await page.locator('main h1').waitFor();
      },
      stats: async () => Object.fromEntries(await cells(page.locator('.stats > div'))),
      table: (name) => cells(page.getByRole('region', { name, exact: true }).locator('tbody tr')),
      async saved(title, format) {
        // Chromium drops the eleventh download in a second.
        await page.waitForTimeout(120);
        const saving = page.waitForEvent('download');
        await page.getByRole('button', { name: `Download "${title}" as ${format}`, exact: true }).click();
        const download = await saving;
        return { name: download.suggestedFilename(), text: readFileSync(await download.path(), 'utf8') };
      },
    };
  }

  const openReport = async (dir, hash = '', options = {}) => open(`${await reportUrl(dir)}${hash}`, options);
  return { open, openReport, visit: (url) => visit(browser, url) };
}
