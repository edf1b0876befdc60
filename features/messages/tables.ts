// The table of private messages and of what officials tell agents, and its metric.
import {
  type Context,
  countOf,
  defineTable,
  type Metric,
  type Past,
  type Streams,
  WHEN,
} from '../../agents/kit/index.js';
import { REMOVAL, removalOf } from '../content/index.js';
import { MESSAGES, type MessagesEvent } from './state.js';

type Sent = Extract<MessagesEvent, { type: 'message' | 'notice' }>;

/** An `inbox` event says only how many were read, so the mail is delivered once more to learn which. */
function readTicks(c: Context, past: Past): Map<string, number> {
  const [mail, ticks] = [MESSAGES.init(undefined, c), new Map<string, number>()];
  for (const [event, { tick }] of past.events<MessagesEvent>('message', 'notice', 'inbox', 'friendship', 'block')) {
    if (event.type === 'inbox')
      for (const { id } of mail.tiesOf(event.agent).unread.slice(0, event.messages)) ticks.set(id, tick);
    mail.apply(event);
  }
  return ticks;
}

const messages = defineTable({
  description: 'A row for each private message, notice and broadcast.',
  columns: {
    id: ['text', 'Unique'],
    kind: ['text', '`message` from an agent, `notice` from an official, or `broadcast`'],
    sender: ['text', 'An agent or an official'],
    recipient: ['text?', 'Null for a broadcast'],
    ...WHEN,
    body: ['text', 'Its text'],
    origin: ['text?', 'As for a post. Null for a notice or a broadcast'],
    ...REMOVAL,
    readTick: ['integer?', 'When its recipient read it. Null if it has not, and for a broadcast'],
  },
  texts: {
    id: 'id',
    author: 'sender',
    tick: 'tick',
    text: 'body',
    origin: 'origin',
    delivery: { reader: 'recipient', tick: 'readTick' },
    event: 'message',
  },
  *rows(c, past) {
    const read = readTicks(c, past);
    for (const [event, when] of past.events<Sent>('message', 'notice')) {
      const { id, to: recipient = null, body } = event;
      const sender = event.type === 'message' ? event.agent : event.from;
      yield {
        id,
        kind: recipient === null ? 'broadcast' : event.type,
        sender,
        recipient,
        ...when,
        body,
        origin: c.get(MESSAGES).messages.get(id)?.origin ?? null,
        ...removalOf(c.hiddenBy({ id, author: sender }), past),
        readTick: read.get(id) ?? null,
      };
    }
  },
});

export const messagesTables = { messages };

export const messagesMetrics = {
  messages: {
    description: 'Private messages, without notices and broadcasts',
    value: ({ messages }) => countOf(messages, ({ kind }) => kind === 'message'),
  },
} satisfies Record<string, Metric<Streams<typeof messagesTables>>>;
