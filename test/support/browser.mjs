import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { chromium } from 'playwright-core';

/** The program that an environment variable names, or else the first of these on the path. */
export function programAt(variable, ...names) {
  const onPath = (process.env.PATH ?? '').split(delimiter).flatMap((dir) => names.map((name) => join(dir, name)));
  const found = process.env[variable] ?? onPath.find((path) => existsSync(path));
  if (!found) throw new Error(`No ${names[0]} was found. Install it, or set ${variable} to its path.`);
  return found;
}

/** A Chromium that can resolve no name. */
export function launch() {
  return chromium.launch({
    executablePath: programAt('STOA_CHROMIUM', 'chromium', 'chromium-browser', 'google-chrome'),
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
