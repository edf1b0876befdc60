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

/** The model calls that probes have taken in a run that has committed `ticks` ticks. */
export function probeCalls(layout: Layout, ticks: number): number {
  let calls = 0;
  for (let tick = 0; tick <= ticks; tick++) {
    for (const answer of readRecords<ProbeAnswer>(tickFile(layout.probes, tick))) calls += answer.calls;
  }
  return calls;
}
