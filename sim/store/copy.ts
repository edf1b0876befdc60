import { chmodSync, copyFileSync, existsSync, mkdirSync, readdirSync, statSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { type Head, readRecords, writeRecords } from '../../runtime/chain.js';
import type { Saved } from './checkpoints.js';
import { DRAFT, type Layout } from './layout.js';

/** Copies the records of a file that `change` keeps. */
export function copyRecords<T extends object>(
  from: string,
  known: Head | undefined,
  to: string,
  change: (record: T) => T | undefined,
): void {
  function* kept() {
    for (const record of readRecords<T>(from, known)) yield* [change(record) ?? []].flat() as T[];
  }
  writeRecords(to, kept());
}

/** The copy can be written to, though the original may be in a read-only archive. */
function copyTree(from: string, to: string, isWanted: (name: string) => boolean = () => true): void {
  if (!existsSync(from)) return;
  if (statSync(from).isDirectory()) {
    mkdirSync(to, { recursive: true });
    for (const name of readdirSync(from).filter(isWanted)) copyTree(join(from, name), join(to, name));
  } else {
    copyFileSync(from, to);
    chmodSync(to, statSync(to).mode | 0o200);
  }
}

/** Copies a run's inputs, and its journal, transcripts and checkpoints up to where `saved` stands. */
export function copyPast({ layout: from, world, position }: Saved & { layout: Layout }, to: Layout): void {
  // A transcript is named after its tick, and a checkpoint after the number of ticks before it.
  const before = (end: number) => (name: string) => name !== DRAFT && !(Number(/^tick-(\d+)/.exec(name)?.[1]) >= end);
  copyTree(from.inputs, to.inputs);
  copyTree(from.transcripts, to.transcripts, before(world.totals.ticks));
  copyTree(from.checkpoints, to.checkpoints, before(world.totals.ticks + 1));
  copyTree(from.probes, to.probes, before(world.totals.ticks + 1));
  copyTree(from.journal, to.journal);
  truncateSync(to.journal, position.end);
}
