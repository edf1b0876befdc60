import { z } from 'zod';
import { fileSize } from '../../runtime/files.js';
import { damaged, parseLine, readLines } from '../../runtime/ndjson.js';
import type { Layout } from '../store/layout.js';
import { tickFile } from '../store/transcripts.js';

/**
 * No hash covers the tape, the transcripts or the probes, so what is taken from them is checked here.
 * A crash may tear the last line of the tape, but the files of a committed tick were whole.
 */
function* checkedRecords<T>(path: string, schema: z.ZodType<T>, mayBeTorn = false): Generator<T> {
  let last = { number: 0, end: 0 };
  for (const line of readLines(path)) {
    const { success, data } = schema.safeParse(parseLine(path, line));
    if (!success) throw damaged(path, line.number);
    last = line;
    yield data;
  }
  if (!mayBeTorn && last.end < fileSize(path)) throw damaged(path, last.number + 1);
}

const [text, int] = [z.string(), z.int()];
const tokens = int.optional();

const call = z.object({
  agent: text,
  tick: int,
  round: int,
  purpose: text,
  model: text,
  served: text.optional(),
  reply: z.object({ stop: text }),
  usage: z
    .object({ input: int, output: int, cacheRead: tokens, cacheWrite5m: tokens, cacheWrite1h: tokens })
    .optional(),
  usd: z.number().nullable(),
  batch: z.boolean().default(false),
  inherited: z.boolean().default(false),
  withdrawn: z.boolean().optional(),
});

// Officials, and runs from before exposures were kept, have neither list.
const showings = z.object({
  agent: text,
  exposures: z.array(z.tuple([text, int, text, int, int.nullable(), int])).default([]),
  votes: z.array(z.tuple([text, int.nullable()])).default([]),
});

const answer = z.object({
  probe: text,
  tick: int,
  agent: text,
  cohort: text,
  answer: text.nullable(),
  value: z.number().nullable(),
  calls: int,
});

export function* tapedCalls({ tape }: Layout) {
  for (const entry of checkedRecords(tape, call, true)) if (!entry.withdrawn) yield entry;
}

/** What each session of a tick was shown. */
export function showingsOf({ transcripts }: Layout, tick: number) {
  return checkedRecords(tickFile(transcripts, tick), showings);
}

/** The answers to the probes that were put just before `tick`. */
export function answersOf({ probes }: Layout, tick: number) {
  return checkedRecords(tickFile(probes, tick), answer);
}
