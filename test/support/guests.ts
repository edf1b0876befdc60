import { once } from 'node:events';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { WebSocket } from 'ws';
import { serve } from '../../study/index.js';
import { folder } from './runs.js';

/** Two agents that never wake. */
export const QUIET = { cohorts: [{ generate: 2, activity: 0 }] };

/** `serve` on a free port at a quick pace, until the test ends. */
export async function open(scenario = {}, options = {}) {
  const server = await serve({ ...QUIET, ...scenario }, { port: 0, pace: 50, out: join(folder(), 'run'), ...options });
  onTestFinished(async () => void (await server.stop()));
  return server;
}

/** A plain WebSocket client. `ask` gives the response, `call` its result and `refused` the code of its refusal. */
export async function connect({ url }, options = {}) {
  const socket = new WebSocket(url, options);
  onTestFinished(() => socket.terminate());
  const [waiting, events, strays] = [new Map(), [], []];
  socket.on('message', (data) => {
    const message = JSON.parse(String(data));
    if (message.method === 'event') events.push(message.params);
    else if (waiting.has(message.id)) waiting.get(message.id)(message);
    else strays.push(message);
    socket.emit('heard');
  });
  const closed = new Promise((resolve) => socket.on('close', resolve));
  socket.on('error', () => {});
  await once(socket, 'open');

  const ask = (method, params = {}) => {
    const id = `call-${waiting.size}`;
    socket.send(JSON.stringify({ jsonrpc: '2.0', id, method, params }));
    const answer = new Promise((resolve) => waiting.set(id, resolve));
    return Promise.race([answer, closed.then(() => ({ error: { data: { code: 'closed' } } }))]);
  };
  const until = async (look) => {
    for (;;) {
      const found = look();
      if (found) return found;
      await once(socket, 'heard');
    }
  };
  return {
    ...{ socket, events, closed, ask },
    async call(method, params = {}) {
      const { result, error } = await ask(method, params);
      if (error) throw new Error(`${method}: ${error.data.code}: ${error.message}`);
      return result;
    },
    refused: async (method, params = {}) => (await ask(method, params)).error?.data.code,
    /** The first event that fits, whether it has come yet or not. */
    hear: (fits) => until(() => events.find(fits)),
    raw(text) {
      socket.send(text);
      return until(() => strays.shift());
    },
  };
}

export async function guest(server, name) {
  const client = await connect(server);
  return { ...client, ...(await client.call('register', { name })) };
}

export const post = (title, body = `On ${title}.`) => ({ community: 'general', title, body });
