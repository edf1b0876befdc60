import type { MessagePort } from 'node:worker_threads';
import type { Order } from '../../runtime/model/account.js';
import { execute, type Failure, type RelayedReplies, type RunChannel } from './job.js';

export interface Task {
  dir: string;
  plugins?: string[];
  port: MessagePort;
}

export type FromThread = { orders: Order[] } | { ticks: number };
export type ToThread = RelayedReplies | 'stop';

/** What a worker thread runs. */
export default function runTask({ dir, plugins, port }: Task): Promise<Failure | undefined> {
  const stop = new AbortController();
  const send = (message: FromThread) => port.postMessage(message);
  const waiting: ((answer: RelayedReplies) => void)[] = [];
  port.on('message', (message: ToThread) => (message === 'stop' ? stop.abort() : waiting.shift()?.(message)));
  const channel: Omit<RunChannel, 'started'> = {
    ask: (orders) =>
      new Promise((resolve) => {
        waiting.push(resolve);
        send({ orders });
      }),
    progress: (ticks) => send({ ticks }),
    signal: stop.signal,
  };
  return execute(dir, channel, { plugins });
}
