import { z } from 'zod';
import { InputError } from '../../runtime/errors.js';
import { STOPS } from '../../runtime/model/request.js';
import { type Line, readLines } from '../../runtime/ndjson.js';
import type { Layout } from '../store/layout.js';
import { readPrefix, tickFile } from '../store/transcripts.js';
import type { Prefix, Session } from './data.js';

const text = z.string();
const record = z.record(text, z.unknown());

const blocks = z.array(
  z.union([
    z.object({ type: z.literal('text'), text }),
    z.object({ type: z.literal('call'), id: text, name: text, input: record }),
    // A provider's own block is signed and unreadable, so it is not passed on.
    z.object({ type: z.literal('opaque') }).transform(({ type }) => ({ type, data: null })),
  ]),
);

// No hash covers the transcripts, so their shape is checked before the page relies on it.
const sessionSchema: z.ZodType<Session> = z.object({
  ...{ agent: text, tick: z.int(), wave: z.int(), prefix: text, failure: text.optional() },
  settings: z.object({ model: text, maxTokens: z.number() }),
  turns: z.array(
    z.union([
      z.object({ role: z.literal('assistant'), content: blocks }),
      z.object({
        role: z.literal('user'),
        content: z.union([text, z.array(z.object({ id: text, text, isError: z.boolean() }))]),
      }),
    ]),
  ),
  discarded: z.array(
    z.object({
      afterTurn: z.int(),
      reply: z.object({ content: blocks, stop: z.enum(STOPS), error: text.optional() }),
    }),
  ),
});

const prefixSchema = z.object({
  tools: z.array(z.object({ name: text, description: text, schema: record })),
  system: text,
  hash: text,
});

const HEAD = /^\{"agent":("(?:[^"\\]|\\.)*")/;

function parsed<T>(schema: z.ZodType<T>, read: () => unknown): T | undefined {
  try {
    return schema.parse(read());
  } catch {
    return undefined;
  }
}

/** A line of a transcript file. Most of a large run's are never shown, so it is parsed only on demand. */
export interface StoredSession {
  agent: string;
  size: number;
  /** Nothing, if the line is damaged. */
  read(): Session | undefined;
}

function stored({ text: line }: Line): StoredSession {
  const read = () => parsed(sessionSchema, () => JSON.parse(line));
  return {
    agent: parsed(text, () => JSON.parse(HEAD.exec(line)?.[1] ?? '')) ?? read()?.agent ?? '',
    size: line.length,
    read,
  };
}

export function* sessionsOf({ transcripts }: Layout, tick: number): Generator<StoredSession> {
  try {
    for (const line of readLines(tickFile(transcripts, tick))) yield stored(line);
  } catch (error) {
    // The page says of each such session that it has no transcript.
    if (!(error instanceof InputError)) throw error;
  }
}

export function prefixOf({ transcripts }: Layout, hash: string): Prefix | undefined {
  return parsed(prefixSchema, () => readPrefix(transcripts, hash));
}
