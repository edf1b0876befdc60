import dns from 'node:dns';
import { once } from 'node:events';
import { createServer, request } from 'node:http';
import { beforeEach, expect, onTestFinished, test, vi } from 'vitest';
import { httpFetch, isReachedDirectly } from '../../runtime/http.js';
import { connect } from '../../runtime/model/providers/connect.js';
import { prefixOf } from '../../runtime/model/request.js';
import { download } from '../../sim/sources/download.js';
import { run } from '../support/runs.js';
import { crowd, HAIKU, KEY, serve } from '../support/scripted.js';

const MOST = { bytes: 1000, seconds: 20 };

// Every name leads to this machine, so no request leaves it even if the proxy is passed by.
beforeEach(() => {
  const here = { address: '127.0.0.1', family: 4 };
  vi.spyOn(dns, 'lookup').mockImplementation((_name, options, done = options) =>
    options.all ? done(null, [here]) : done(null, here.address, here.family),
  );
  for (const name of ['http_proxy', 'https_proxy', 'no_proxy']) {
    vi.stubEnv(name, undefined);
    vi.stubEnv(name.toUpperCase(), undefined);
  }
  return () => {
    vi.restoreAllMocks();
    vi.unstubAllEnvs();
  };
});

async function listening(server) {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  return server.address().port;
}

/** Forwards plain requests to this machine. It answers a request for a tunnel with `refusal`, and hangs up. */
async function startProxy(refusal = '') {
  const [seen, passwords] = [[], []];
  const note = ({ method, url, headers }) => {
    seen.push(`${method} ${url}`);
    passwords.push(headers['proxy-authorization']);
  };
  const server = createServer((incoming, outgoing) => {
    note(incoming);
    const { port, pathname, search } = new URL(incoming.url);
    const { method, headers } = incoming;
    incoming.pipe(
      request({ host: '127.0.0.1', port, path: pathname + search, method, headers }, (reply) =>
        reply.pipe(outgoing.writeHead(reply.statusCode, reply.headers)),
      ),
    );
  }).on('connect', (incoming, socket) => {
    note(incoming);
    socket.end(refusal && `HTTP/1.1 ${refusal}\r\n\r\n`);
  });
  return { seen, passwords, host: `127.0.0.1:${await listening(server)}` };
}

const feedServer = () =>
  listening(
    createServer(({ url, socket }, response) =>
      url === '/moved'
        ? response.writeHead(302, { location: `http://localhost:${socket.localPort}/feed` }).end()
        : response.end('<rss/>'),
    ),
  );

test.each([
  ['openai/gpt-4.1', '/v1', {}],
  [HAIKU, '', {}],
  [HAIKU, '', { batch: true }],
])('%s%s is called through HTTP_PROXY, with %j', async (model, path, more) => {
  const [proxy, { server, options }] = [await startProxy(), await serve()];
  vi.stubEnv('HTTP_PROXY', `http://${proxy.host}`);
  const baseUrl = server.url.replace('127.0.0.1', 'models.test') + path;
  const summary = await run(crowd(2, { rounds: 1 }), { ...options, ...more, model, baseUrl });
  expect(summary).toMatchObject({ status: 'done', failedSessions: 0 });
  // The stand-in gives its loopback address as that of a batch's results.
  const calls = server.attempts.filter((attempt) => !attempt.path.endsWith('/results'));
  expect(proxy.seen).toHaveLength(calls.length);
  expect(proxy.seen[0]).toMatch(/^POST http:\/\/models\.test:\d+\/v1\//);
});

test('a model on this machine is reached directly, with no NO_PROXY', async () => {
  const [proxy, { options }] = [await startProxy(), await serve()];
  vi.stubEnv('HTTP_PROXY', `http://${proxy.host}`);
  const summary = await run(crowd(1, { rounds: 1 }), { ...options, model: 'openai/qwen3' });
  expect([summary.status, proxy.seen]).toEqual(['done', []]);
});

test('a feed comes through a proxy that has a password and no scheme, and nothing is printed', async () => {
  const [proxy, port] = [await startProxy(), await feedServer()];
  const warn = vi.spyOn(process, 'emitWarning');
  vi.stubEnv('http_proxy', `ada:p%40ss@${proxy.host}`);
  expect(String(await download(`http://news.test:${port}/moved`, MOST))).toBe('<rss/>');
  // The redirect leads to this machine.
  expect(proxy.seen).toEqual([`GET http://news.test:${port}/moved`]);
  expect(proxy.passwords).toEqual([`Basic ${btoa('ada:p@ss')}`]);
  expect(warn).not.toHaveBeenCalled();
});

test.each([
  ['campus.test', 'campus.test', 0],
  ['other.test, campus.test', 'gpu.campus.test', 0],
  ['.campus.test', 'campus.test', 0],
  ['*', 'campus.test', 0],
  ['campus.test', 'offcampus.test', 1],
])('NO_PROXY=%s sends %s to the proxy %i times', async (exempt, host, times) => {
  const [proxy, port] = [await startProxy(), await feedServer()];
  vi.stubEnv('HTTP_PROXY', `http://${proxy.host}`);
  vi.stubEnv('NO_PROXY', exempt);
  expect(await (await httpFetch(`http://${host}:${port}/`)).text()).toBe('<rss/>');
  expect(proxy.seen).toHaveLength(times);
});

test('this machine and the ranges of NO_PROXY need no proxy', () => {
  vi.stubEnv('NO_PROXY', '10.0.0.0/8,fd00::/8,192.0.2.0/99');
  const direct = ['localhost', 'a.localhost', '127.0.0.2', '[::1]', '0.0.0.0', '10.1.2.3', '[fd00::1]'];
  const hosts = [...direct, 'localhost.test', '11.1.2.3', '192.0.2.1'];
  expect(hosts.filter((host) => isReachedDirectly(new URL(`http://${host}`)))).toEqual(direct);
});

test.each([
  ['407 Proxy Authentication Required', 'answered 407'],
  ['', 'gave no answer (UND_ERR_SOCKET)'],
])('HTTPS_PROXY is asked for one tunnel, and the answer "%s" is named and costs nothing', async (refusal, words) => {
  const proxy = await startProxy(refusal);
  vi.stubEnv('HTTPS_PROXY', `http://${proxy.host}`);
  const provider = await connect('openai', 'https://models.test:1443/v1', KEY, 20_000);
  const asked = { settings: { model: 'openai/qwen3', maxTokens: 9 }, prefix: prefixOf([], 'Hello'), turns: [] };
  await expect(provider.complete(asked)).rejects.toMatchObject({
    message: `no reply: the proxy ${words}. Check HTTPS_PROXY, HTTP_PROXY and NO_PROXY`,
    details: { mayBeBilled: false },
  });
  expect(proxy.seen).toEqual(['CONNECT models.test:1443']);
});

test('a proxy that is not HTTP is refused before any call, and its password is not shown', async () => {
  vi.stubEnv('HTTPS_PROXY', 'socks5://ada:secret@proxy.test:1080');
  const message = 'HTTPS_PROXY names no HTTP proxy. Set it to an address such as http://proxy:3128, or unset it.';
  await expect(download('https://news.test:1443/', MOST)).rejects.toMatchObject({ name: 'InputError', message });
  await expect(connect('openai', 'https://models.test:1443/v1', KEY)).rejects.toMatchObject({ message });
});
