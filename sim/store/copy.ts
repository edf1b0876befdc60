import { chmodSync, copyFileSync, cpSync, existsSync, lstatSync, truncateSync } from 'node:fs';
import { basename } from 'node:path';
import { InputError } from '../../runtime/errors.js';
import { Appender, readRecords } from '../../runtime/ndjson.js';
import type { Layout } from './layout.js';
import type { SavedRun } from './load.js';

/** Copies the records of a file that `change` keeps. */
export function copyRecords<T>(from: string, to: string, change: (record: T) => T | undefined): void {
  const file = new Appender(to);
  try {
    for (const record of readRecords<T>(from)) {
      const kept = change(record);
      if (kept) file.add(JSON.stringify(kept));
    }
    file.sync();
  } finally {
    file.close();
  }
}

/** Copies a run's inputs, and its journal, transcripts and checkpoints up to where `saved` stands. */
export function copyPast({ layout: from, world, position }: SavedRun, to: Layout): void {
  const { ticks } = world.totals;
  const isPast = (path: string) => {
    // A copy must stand alone, and a link could bring in any file of this machine.
    if (lstatSync(path).isSymbolicLink())
      throw new InputError(`${path}: a run folder must not hold links. Copy the file itself there.`);
    const tick = /^tick-(\d+)\.ndjson$/.exec(basename(path))?.[1];
    return tick === undefined || Number(tick) < ticks;
  };
  for (const part of ['inputs', 'transcripts', 'checkpoints'] as const) {
    if (existsSync(from[part])) cpSync(from[part], to[part], { recursive: true, filter: isPast });
  }
  copyFileSync(from.journal, to.journal);
  chmodSync(to.journal, 0o644);
  truncateSync(to.journal, position.end);
}
