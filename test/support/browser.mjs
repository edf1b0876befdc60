import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { chromium } from 'playwright-core';

/** The Chromium that `STOA_CHROMIUM` names, or the one on the path. It can resolve no name. */
export function launch() {
  const folders = (process.env.PATH ?? '').split(delimiter);
  const onPath = folders.flatMap((dir) =>
    ['chromium', 'chromium-browser', 'google-chrome'].map((name) => join(dir, name)),
  );
  const executablePath = process.env.STOA_CHROMIUM ?? onPath.find((path) => existsSync(path));
  if (!executablePath) throw new Error('No Chromium was found. Install it, or set STOA_CHROMIUM to its path.');
  return chromium.launch({
    executablePath,
    args: ['--disable-gpu', '--disable-quic', '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1'],
  });
}

/** A page at `url`. Its `faults` are its errors and warnings, and each request to anywhere else. */
export async function visit(browser, url, options = {}) {
  const page = await browser.newPage(options);
  page.setDefaultTimeout(15_000);
  const faults = [];
  const home = url.split('#')[0];
  const check = (address) => address.replace(/^ws:/, 'http:').startsWith(home) || faults.push(`request: ${address}`);
  page.on('request', (request) => check(request.url()));
  page.on('websocket', (socket) => check(socket.url()));
  page.on('pageerror', (error) => faults.push(error.message));
  page.on('console', (message) => ['error', 'warning'].includes(message.type()) && faults.push(message.text()));
  await page.goto(url);
  await page.locator('main h1').waitFor();
  return { page, faults };
}
