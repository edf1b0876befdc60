// How long the report of a 10,000-agent run takes to write, and to open in Chromium from a file.
import { mkdtempSync, rmSync } from 'node:fs';
import { cpus, loadavg, tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { report, simulate } from '../../dist/study/index.js';
import { launch, visit } from '../support/browser.mjs';

async function timed(label, work) {
  const began = performance.now();
  const result = await work();
  console.log(`${label}: ${((performance.now() - began) / 1000).toFixed(2)} s`);
  return result;
}

const scratch = mkdtempSync(join(tmpdir(), 'stoa-bench-'));
const browser = await launch();
try {
  const dir = process.argv[2] ?? join(scratch, 'run');
  console.log(`Node ${process.version}, Chromium ${browser.version()}, ${cpus()[0].model}, load ${loadavg()[0]}`);
  if (!process.argv[2]) {
    const { sessions, posts, comments } = await simulate(undefined, { agents: 10_000, ticks: 4, out: dir });
    console.log(`10,000 agents x 4 ticks: ${sessions} sessions, ${posts} posts, ${comments} comments`);
  }
  const { file, bytes, leftOut } = await timed('Writing', () => report(dir, { out: join(scratch, 'report.html') }));
  console.log([`${(bytes / 1e6).toFixed(1)} MB. Left out:`, ...leftOut].join('\n  '));
  const { page, faults } = await timed('From a new tab to the drawn overview', async () => {
    const opened = await visit(browser, pathToFileURL(file).href);
    await opened.page.locator('svg[aria-label="Inequality"]').waitFor();
    return opened;
  });
  const sinceNavigation = await page.evaluate(() => performance.now());
  console.log(`Of that, since the tab was given the file: ${(sinceNavigation / 1000).toFixed(2)} s`);
  await page.getByRole('link', { name: 'Forum' }).click();
  await timed('From a post to its prompt', async () => {
    await page.getByRole('link', { name: 'Prompt', exact: true }).first().click();
    await page.locator('.turn').first().waitFor();
  });
  if (faults.length > 0) throw new Error(faults.join('\n'));
} finally {
  await browser.close();
  rmSync(scratch, { recursive: true });
}
