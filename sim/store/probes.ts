import { mkdirSync } from 'node:fs';
import { Appender, readRecords } from '../../runtime/ndjson.js';
import type { ProbeAnswer } from '../engine/off-record.js';
import type { Layout } from './layout.js';
import { tickFile } from './transcripts.js';

/** Probes are off the record, so they stay out of the journal and the digest. A tick that runs again replaces its file. */
export function writeProbes(layout: Layout, tick: number, answers: ProbeAnswer[]): void {
  mkdirSync(layout.probes, { recursive: true });
  const file = new Appender(tickFile(layout.probes, tick));
  try {
    for (const answer of answers) file.add(JSON.stringify(answer));
    file.sync();
  } finally {
    file.close();
  }
}

/** The answers of a run that has committed `ticks` ticks. */
export function* readProbes(layout: Layout, ticks: number): Generator<ProbeAnswer> {
  for (let tick = 0; tick <= ticks; tick++) yield* readRecords<ProbeAnswer>(tickFile(layout.probes, tick));
}

export function probeCalls(layout: Layout, ticks: number): number {
  let calls = 0;
  for (const answer of readProbes(layout, ticks)) calls += answer.calls;
  return calls;
}
