// Serves a page on this machine, and sends it the data again whenever its folder changes.
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import { resolve } from 'node:path';
import { z } from 'zod';
import { messageOf } from '../../runtime/errors.js';
import { checkOptions } from '../../sim/run/options.js';
import { isLocal, listenLocally } from '../../sim/serve/loopback.js';
import type { Unreadable } from './data.js';
import { openSource } from './open.js';
import { pageOf } from './page.js';
import { type ReportOptions, reportFields } from './report.js';
import { nameOf, type PageSource } from './source.js';

export interface ViewOptions extends Pick<ReportOptions, 'parent' | 'plugins'> {
  /** On 127.0.0.1. Default: a free one. */
  port?: number;
}

export interface Viewer {
  url: string;
  close(): Promise<void>;
}

const fields = reportFields.omit({ out: true }).extend({ port: z.int().min(0).max(65_535) });
const POLL_MS = 250;
/** The server waits this many times as long as its last reading took, to leave the machine to the run. */
const REST = 4;
/** So many of an experiment's runs stay in memory once their pages have closed. */
const OPEN_RUNS = 4;

const paramsOf = ({ url = '' }: IncomingMessage) => new URLSearchParams(url.split('?')[1]);

/** The page's data as JSON, read again only when the folder has changed. */
class Latest {
  private stamp = '';
  private json = '';

  constructor(
    readonly source: PageSource,
    private readonly dir: string,
  ) {}

  get hasRead(): boolean {
    return this.json !== '';
  }

  read(): string {
    const stamp = this.source.stamp();
    if (stamp === this.stamp) return this.json;
    this.stamp = stamp;
    this.json = JSON.stringify({ ...this.source.read(), path: resolve(this.dir) });
    return this.json;
  }

  refresh(): string {
    try {
      return this.read();
    } catch (error) {
      this.json = unreadable(nameOf(this.dir), messageOf(error));
      return this.json;
    }
  }
}

function unreadable(name: string, why: string): string {
  return JSON.stringify({
    kind: 'unreadable',
    name,
    ruleBased: false,
    notices: [why],
    leftOut: [],
  } satisfies Unreadable);
}

/** Finds what a request is about: the folder itself, or with `?run=` a run of its experiment. */
function finder(home: Latest): (request: IncomingMessage) => Latest | undefined {
  const open = new Map<string, Latest>();
  return (request) => {
    const folder = paramsOf(request).get('run');
    if (folder === null) return home;
    const run = open.has(folder) ? undefined : home.source.runAt?.(folder);
    if (run) open.set(folder, new Latest(run.source, run.dir));
    for (const oldest of [...open.keys()].slice(0, -OPEN_RUNS)) open.delete(oldest);
    return open.get(folder);
  };
}

/** No part of an address is ever used as a path. */
function respond(
  request: IncomingMessage,
  response: ServerResponse,
  find: ReturnType<typeof finder>,
  page: ReturnType<typeof pageOf>,
) {
  const send = (status: number, type: string, body: string) =>
    response
      .writeHead(status, {
        'Content-Type': `${type}; charset=utf-8`,
        'Content-Security-Policy': `${page.policy}; frame-ancestors 'none'`,
        'Cross-Origin-Resource-Policy': 'same-origin',
        'X-Content-Type-Options': 'nosniff',
        'Cache-Control': 'no-store',
      })
      .end(body);
  if (!isLocal(request)) return send(403, 'text/plain', 'Open this page at the address that "stoa view" printed.');
  if (request.method !== 'GET' && request.method !== 'HEAD') return send(405, 'text/plain', 'This server only shows.');
  const [path] = (request.url ?? '').split('?');
  if (path === '/') return send(200, 'text/html', page.html);
  if (path !== '/on-demand') return send(404, 'text/plain', 'There is nothing at this address.');
  const [params, latest] = [paramsOf(request), find(request)];
  if (!latest?.hasRead) latest?.refresh();
  const found = latest?.source.fetch?.(params.get('collection') ?? '', params.get('key') ?? '');
  return send(200, 'application/json', JSON.stringify(found ?? null));
}

/**
 * Serves the page of a run, an experiment or a folder of mined atoms on 127.0.0.1, and follows it as it grows.
 * @example const { url, close } = await view('runs/demo');
 */
export async function view(dir: string, options: ViewOptions = {}): Promise<Viewer> {
  checkOptions(fields, options);
  const { WebSocketServer } = await import('ws');
  const source = await openSource(dir, { ...options, isShared: false });
  const home = new Latest(source, dir);
  home.read();
  const find = finder(home);
  const page = pageOf();
  const http = createServer((request, response) => respond(request, response, find, page));
  const address = await listenLocally(http, options.port ?? 0);
  const sockets = new WebSocketServer({
    server: http,
    path: '/live',
    maxPayload: 1024,
    verifyClient: ({ req }, accept) => accept(isLocal(req), 403),
  });
  const pages = new WeakMap<object, { latest?: Latest; sent?: string }>();
  const update = () => {
    for (const client of sockets.clients) {
      const shown = pages.get(client);
      // A slow page skips states, so that nothing piles up for it.
      if (!shown || client.bufferedAmount > 0) continue;
      const json =
        shown.latest?.refresh() ?? unreadable(nameOf(dir), 'This folder holds no such run, or it cannot be read.');
      if (shown.sent !== json) client.send(json);
      shown.sent = json;
    }
  };
  sockets.on('connection', (client, request) => {
    client.on('error', () => client.terminate());
    pages.set(client, { latest: find(request) });
    update();
  });
  let timer = setTimeout(function poll() {
    const began = performance.now();
    update();
    timer = setTimeout(poll, Math.max(POLL_MS, REST * (performance.now() - began)));
  }, POLL_MS);

  return {
    url: `http://${address}/`,
    async close() {
      clearTimeout(timer);
      for (const client of sockets.clients) client.terminate();
      sockets.close();
      const closed = new Promise((done) => http.close(done));
      http.closeAllConnections();
      await closed;
    },
  };
}
