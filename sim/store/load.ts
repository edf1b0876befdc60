import { InputError } from '../../runtime/errors.js';
import { counted } from '../../runtime/text.js';
import { World } from '../engine/world.js';
import { latestCheckpoint, type Saved } from './checkpoints.js';
import { committedTicks, START } from './journal.js';
import { type Layout, layoutOf } from './layout.js';
import { type Manifest, readManifest } from './manifest.js';

/** A saved run, opened for reading. */
export interface SavedRun extends Loaded {
  layout: Layout;
  manifest: Manifest;
}

/** A run after `at` ticks, or at its last commit. */
export function openSaved(dir: string, at?: number): SavedRun {
  const layout = layoutOf(dir);
  const manifest = readManifest(layout);
  const loaded = loadWorld(layout, at);
  const { ticks } = loaded.world.totals;
  if (ticks !== at) checkEnd(layout, manifest, loaded);
  if (ticks < 0) throw new InputError(`${dir}: nothing of this run has been committed yet. Resume it first.`);
  if (ticks < (at ?? 0))
    throw new InputError(
      `${dir}: it has ${counted(ticks, 'tick')}, so tick ${at} is past its end. Choose one from 0 to ${ticks}.`,
    );
  return { ...loaded, layout, manifest };
}

/** Throws unless a journal that was read to its end reaches the commit that `run.json` names. */
export function checkEnd(layout: Layout, { status, digest, totals }: Manifest, { world, position }: Saved): void {
  // A run that is going on, or has crashed, is ahead of its manifest.
  if (status === 'running' || position.digest === digest || world.totals.ticks > (totals.ticks ?? 0)) return;
  const ends =
    world.totals.ticks < (totals.ticks ?? 0)
      ? `after ${Math.max(0, world.totals.ticks)} of the run's ${totals.ticks} ticks`
      : "on another digest than the run's";
  throw new InputError(
    `${layout.journal}: it ends ${ends}. Restore it from a copy, or have "stoa resume" rebuild a shortened one from the tape.`,
  );
}

export interface Loaded extends Saved {
  /** Where the checkpoint that it started from stands in the journal, and its size. */
  checkpoint: { end: number; size: number };
}

/** The world at the last commit, or after `ticks` ticks if that is sooner. Nothing is re-executed. */
export function loadWorld(layout: Layout, ticks = Number.POSITIVE_INFINITY): Loaded {
  const from = latestCheckpoint(layout, ticks) ?? { world: new World(), position: START, size: 0 };
  let { world, position } = from;
  if (world.totals.ticks < ticks) {
    for (const tick of committedTicks(layout.journal, world, position)) {
      position = tick.position;
      if (world.totals.ticks === ticks) break;
    }
  }
  return { world, position, checkpoint: { end: from.position.end, size: from.size } };
}
