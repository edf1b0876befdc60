import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { onTestFinished } from 'vitest';
import { WebSocket } from 'ws';
import { programAt } from './browser.mjs';
import { folder } from './runs.js';

/** It can resolve no name, and uses no proxy. */
const PREFERENCES = {
  'network.dns.disabled': true,
  'network.trr.mode': 5,
  'network.proxy.type': 0,
  'network.captive-portal-service.enabled': false,
  'network.connectivity-service.enabled': false,
};

/** A tab of the Firefox that `STOA_FIREFOX` names, or of the one on the path. Playwright drives only its own build, so this speaks WebDriver BiDi. */
export async function openFirefox() {
  const lines = Object.entries(PREFERENCES).map(([key, value]) => `user_pref("${key}", ${value});\n`);
  const profile = folder({ 'user.js': lines.join('') });
  const flags = ['--headless', '--no-remote', '--profile', profile, '--remote-debugging-port', '0'];
  const child = spawn(programAt('STOA_FIREFOX', 'firefox-esr', 'firefox'), flags, {
    env: { ...process.env, HOME: profile },
    stdio: ['ignore', 'ignore', 'pipe'],
  });
  const ended = once(child, 'close');
  onTestFinished(async () => {
    child.kill();
    await ended;
  });
  let said = '';
  const address = await new Promise((resolve, reject) => {
    child.stderr.on('data', (chunk) => {
      said += chunk;
      const found = /listening on (ws:\S+)\s/.exec(said);
      if (found) resolve(found[1]);
    });
    ended.then(() => reject(new Error(`Firefox did not start: ${said}`)));
  });
  const socket = new WebSocket(`${address}/session`);
  onTestFinished(() => socket.terminate());
  await once(socket, 'open');

  const [waiting, faults] = [[], []];
  socket.on('message', (data) => {
    const message = JSON.parse(String(data));
    if (message.id !== undefined) waiting[message.id](message);
    else if (message.params.level === 'error') faults.push(message.params.text);
  });
  async function ask(method, params) {
    socket.send(JSON.stringify({ id: waiting.length, method, params }));
    const { result, message } = await new Promise((resolve) => waiting.push(resolve));
    if (!result || result.exceptionDetails) throw new Error(`${method}: ${message ?? result.exceptionDetails.text}`);
    return result;
  }
  await ask('session.new', { capabilities: {} });
  await ask('session.subscribe', { events: ['log.entryAdded'] });
  const { context } = await ask('browsingContext.create', { type: 'tab' });
  return {
    faults,
    goto: (url) => ask('browsingContext.navigate', { context, url, wait: 'complete' }),
    /** The value of an expression, which must be a text, a number or a truth value. */
    evaluate: async (expression) =>
      (await ask('script.evaluate', { expression, target: { context }, awaitPromise: true })).result.value,
  };
}
