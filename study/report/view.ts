import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import { z } from 'zod';
import { messageOf } from '../../runtime/errors.js';
import { checkOptions, providerFields } from '../../sim/run/options.js';
import { isLocal, listenLocally } from '../../sim/serve/loopback.js';
import type { Unreadable } from './data.js';
import { openSource } from './open.js';
import { pageOf } from './page.js';
import type { ReportOptions } from './report.js';
import { nameOf, type Source } from './source.js';

export interface ViewOptions extends Pick<ReportOptions, 'parent' | 'plugins'> {
  /** On 127.0.0.1. Default: a free one. */
  port?: number;
}

export interface Viewer {
  url: string;
  close(): Promise<void>;
}

const fields = z.strictObject({
  port: z.int().min(0).max(65_535),
  parent: z.string().min(1),
  plugins: providerFields.shape.plugins,
});

const POLL_MS = 250;
/** It rests this many times as long as it last worked, to leave the machine to the run. */
const REST = 4;

/** The page's data as JSON, read again only when the folder has changed. */
class Latest {
  private stamp: string;
  json: string;

  constructor(
    private readonly source: Source,
    private readonly name: string,
  ) {
    this.stamp = source.stamp();
    this.json = JSON.stringify(source.read());
  }

  refresh(): string {
    try {
      const stamp = this.source.stamp();
      if (stamp === this.stamp) return this.json;
      this.stamp = stamp;
      this.json = JSON.stringify(this.source.read());
    } catch (error) {
      const { name } = this;
      const data: Unreadable = { kind: 'unreadable', name, ruleBased: false, notices: [messageOf(error)], leftOut: [] };
      this.json = JSON.stringify(data);
    }
    return this.json;
  }
}

/** No part of an address is ever used as a path. */
function respond(request: IncomingMessage, response: ServerResponse, source: Source, page: ReturnType<typeof pageOf>) {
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
  const [path, query] = (request.url ?? '').split('?');
  if (path === '/') return send(200, 'text/html', page.html);
  if (path !== '/shelf') return send(404, 'text/plain', 'There is nothing at this address.');
  const params = new URLSearchParams(query);
  const found = source.fetch?.(params.get('shelf') ?? '', params.get('key') ?? '');
  return send(200, 'application/json', JSON.stringify(found ?? null));
}

/**
 * Serves the page of a run, an experiment or a folder of mined atoms on 127.0.0.1, and follows it as it grows.
 * @example const { url, close } = await view('runs/demo');
 */
export async function view(dir: string, options: ViewOptions = {}): Promise<Viewer> {
  checkOptions(fields, options);
  const { WebSocketServer } = await import('ws');
  const source = await openSource(dir, options.parent, undefined, options.plugins);
  const latest = new Latest(source, nameOf(dir));
  const page = pageOf();
  const http = createServer((request, response) => respond(request, response, source, page));
  const address = await listenLocally(http, options.port ?? 0);
  const sockets = new WebSocketServer({
    server: http,
    path: '/live',
    maxPayload: 1024,
    verifyClient: ({ req }, accept) => accept(isLocal(req), 403),
  });
  const sent = new WeakMap<object, string>();
  const update = () => {
    if (sockets.clients.size === 0) return;
    const json = latest.refresh();
    for (const client of sockets.clients) {
      // A slow page skips states, so that nothing piles up for it.
      if (sent.get(client) === json || client.bufferedAmount > 0) continue;
      sent.set(client, json);
      client.send(json);
    }
  };
  sockets.on('connection', (client) => {
    client.on('error', () => client.terminate());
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
      const closed = new Promise((resolve) => http.close(resolve));
      http.closeAllConnections();
      await closed;
    },
  };
}
