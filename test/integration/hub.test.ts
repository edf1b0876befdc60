import dns from 'node:dns';
import { once } from 'node:events';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer, request } from 'node:http';
import { join } from 'node:path';
import { beforeEach, expect, onTestFinished, test, vi } from 'vitest';
import { sha256 } from '../../runtime/hash.js';
import { fileOf, pin } from '../../runtime/model/local/weights.js';
import { folder } from '../support/runs.js';

const TOKEN = 'hf_dummy';
const FILES = ['M-BF16.gguf', 'M-F16.gguf', 'M-IQ4_XS.gguf', 'M-Q8_0.gguf', 'M-UD-Q8_0.gguf', 'old #1/m.q2_k.gguf'];
const contentOf = (file) => Buffer.from(`${file} `.repeat(20_000));

// Every name leads to this machine, and no token or proxy of the machine's own is in use.
beforeEach(() => {
  const here = { address: '127.0.0.1', family: 4 };
  vi.spyOn(dns, 'lookup').mockImplementation((_name, options, done = options) =>
    options.all ? done(null, [here]) : done(null, here.address, here.family),
  );
  for (const name of ['http_proxy', 'https_proxy', 'no_proxy', 'hf_token', 'hf_token_path']) {
    vi.stubEnv(name, undefined);
    vi.stubEnv(name.toUpperCase(), undefined);
  }
  vi.stubEnv('HF_HOME', folder());
  vi.stubEnv('STOA_MODELS', folder());
  return () => {
    vi.restoreAllMocks();
    vi.unstubAllEnvs();
  };
});

/** A server that notes the requests it gets. */
async function serve(handle) {
  const seen = [];
  const server = createServer((incoming, response) => {
    seen.push({ url: incoming.url, ...incoming.headers });
    handle(incoming, response);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  return { seen, port: server.address().port };
}

/** As the real hub does, it lists files itself and redirects to a store for them. `send` writes a file's reply. */
async function startHub({
  isPrivate = false,
  knowsRanges = true,
  send = (response, bytes) => response.end(bytes),
} = {}) {
  const store = await serve(({ url, headers }, response) => {
    const whole = contentOf(decodeURIComponent(url.slice(1)));
    const start = knowsRanges ? Number(/\d+/.exec(headers.range)) : 0;
    if (start >= whole.length) return response.writeHead(416).end();
    response.writeHead(knowsRanges ? 206 : 200, { 'content-length': whole.length - start });
    send(response, whole.subarray(start));
  });
  const hub = await serve(({ url, headers }, response) => {
    if (isPrivate && headers.authorization !== `Bearer ${TOKEN}`) return response.writeHead(401).end();
    if (url.startsWith('/api/'))
      return response.end(JSON.stringify(FILES.map((path) => ({ path, lfs: { oid: sha256(contentOf(path)) } }))));
    const file = url.replace(/.*\/resolve\/\w+\//, '');
    response.writeHead(302, { location: `http://store.test:${store.port}/${file}` }).end();
  });
  vi.stubEnv('HF_ENDPOINT', `http://hub.test:${hub.port}`);
  return { hub, store };
}

async function fetched(wanted, hooks = {}) {
  const { path } = await fileOf(await pin(`local/hf:me/m:${wanted}`, '--model', true), hooks);
  return readFileSync(path);
}

const tokensSeenBy = ({ seen }) => seen.map(({ authorization }) => authorization);

test.each([
  ['F16', 'M-F16.gguf'],
  ['bf16', 'M-BF16.gguf'],
  ['Q2_K', 'old #1/m.q2_k.gguf'],
  ['UD-Q8_0', 'M-UD-Q8_0.gguf'],
  ['M-Q8_0.gguf', 'M-Q8_0.gguf'],
])('%s is the file %s', async (wanted, file) => {
  await startHub();
  expect(sha256(await fetched(wanted))).toBe(sha256(contentOf(file)));
});

test('a quantisation that names several files, or only the end of a word, is refused', async () => {
  await startHub();
  await expect(fetched('Q8_0')).rejects.toThrow('several files for Q8_0: M-Q8_0.gguf, M-UD-Q8_0.gguf. Name one');
  await expect(fetched('Q4_XS')).rejects.toThrow('has no single GGUF file for Q4_XS');
});

test.each([
  ['HF_TOKEN', () => vi.stubEnv('HF_TOKEN', TOKEN)],
  ['a saved token', () => writeFileSync(join(process.env.HF_HOME, 'token'), `${TOKEN}\n`)],
])('%s opens a private repository, and goes to the hub alone', async (_, logIn) => {
  const { hub, store } = await startHub({ isPrivate: true });
  await expect(fetched('F16')).rejects.toThrow('HTTP 401; a private or gated repository needs a valid HF_TOKEN');
  logIn();
  await fetched('F16');
  expect(tokensSeenBy(hub)).toEqual([undefined, `Bearer ${TOKEN}`, `Bearer ${TOKEN}`]);
  expect(tokensSeenBy(store)).toEqual([undefined]);
});

test('a bundled model is fetched with no token, and a token that is no header is not shown', async () => {
  const { hub } = await startHub();
  vi.stubEnv('HF_TOKEN', `${TOKEN}\nmore`);
  await expect(fileOf(await pin('local', '--model', true), {})).rejects.toThrow('does not have its SHA-256');
  expect(tokensSeenBy(hub)).toEqual([undefined]);
  await expect(fetched('F16')).rejects.toThrow(/^HF_TOKEN: this is no token\. Copy it again\.$/);
});

test('the listing and the download go through HTTP_PROXY, but for the hosts of NO_PROXY', async () => {
  await startHub();
  const proxy = await serve(({ url, headers }, response) => {
    const { port, pathname, search } = new URL(url);
    request({ host: '127.0.0.1', port, path: pathname + search, headers }, (reply) =>
      reply.pipe(response.writeHead(reply.statusCode, reply.headers)),
    ).end();
  });
  const proxied = () => proxy.seen.splice(0).map(({ url }) => new URL(url).hostname);
  vi.stubEnv('HTTP_PROXY', `http://127.0.0.1:${proxy.port}`);
  await fetched('F16');
  expect(proxied()).toEqual(['hub.test', 'hub.test', 'store.test']);
  vi.stubEnv('NO_PROXY', 'hub.test');
  await fetched('BF16');
  expect(proxied()).toEqual(['store.test']);
});

test.each([true, false])('an interrupted download goes on, where the store knows ranges: %s', async (knowsRanges) => {
  const interrupt = new AbortController();
  const send = (response, bytes) =>
    interrupt.signal.aborted ? response.end(bytes) : response.write(bytes.subarray(0, 1000));
  const { store } = await startHub({ knowsRanges, send });
  const stopped = fetched('F16', { signal: interrupt.signal });
  const dir = process.env.STOA_MODELS;
  await vi.waitFor(() => expect(readFileSync(join(dir, readdirSync(dir)[0]))).toHaveLength(1000), 60_000);
  interrupt.abort();
  await expect(stopped).rejects.toMatchObject({ kind: 'interrupt' });
  expect(sha256(await fetched('F16'))).toBe(sha256(contentOf('M-F16.gguf')));
  expect(store.seen.map(({ range }) => range)).toEqual(['bytes=0-', 'bytes=1000-']);
});

test('a connection that breaks is made again while it brings something', async () => {
  const dir = process.env.STOA_MODELS;
  let connections = 0;
  const send = async (response, bytes) => {
    if (++connections > 2) return response.destroy();
    response.write(bytes.subarray(0, 1000));
    await vi.waitFor(
      () => expect(readFileSync(join(dir, readdirSync(dir)[0]))).toHaveLength(connections * 1000),
      60_000,
    );
    response.destroy();
  };
  const { store } = await startHub({ send });
  await expect(fetched('F16')).rejects.toThrow(/could not be downloaded from .*\(other side closed\)/);
  expect(store.seen.map(({ range }) => range)).toEqual(['bytes=0-', 'bytes=1000-', 'bytes=2000-']);
});

test('two downloads of one file at once both give it whole', async () => {
  await startHub();
  const both = await Promise.all([fetched('F16'), fetched('F16')]);
  expect(both.map((bytes) => sha256(bytes))).toEqual(Array(2).fill(sha256(contentOf('M-F16.gguf'))));
});
