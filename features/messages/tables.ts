// The table of private messages and of what officials tell agents, and its metric.
import { countOf, defineTable, type Metric, type Streams, WHEN } from '../../agents/kit/index.js';
import { REMOVAL, removalOf } from '../content/index.js';
import { MESSAGES, type MessagesEvent } from './state.js';

type Sent = Extract<MessagesEvent, { type: 'message' | 'notice' }>;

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
  },
  texts: { id: 'id', author: 'sender', tick: 'tick', text: 'body', origin: 'origin' },
  *rows(c, past) {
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
