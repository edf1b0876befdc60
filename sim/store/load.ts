import { World } from '../engine/world.js';
import { latestCheckpoint, type Saved } from './checkpoints.js';
import { committedTicks, START } from './journal.js';
import type { Layout } from './layout.js';

export interface Loaded extends Saved {
  /** Where the checkpoint that it started from stands in the journal, and its size. */
  checkpoint: { end: number; size: number };
}

/** The world at the last commit, or after `ticks` ticks if that is sooner. Nothing is re-executed. */
export function loadWorld(layout: Layout, ticks = Number.POSITIVE_INFINITY): Loaded {
  const from = latestCheckpoint(layout, ticks) ?? { world: new World(), position: START, size: 0 };
  let { world, position } = from;
  if (world.totals.ticks < ticks) {
    for (const tick of committedTicks(layout.journal, position)) {
      for (const event of tick.events) world.apply(event);
      position = tick.position;
      if (world.totals.ticks === ticks) break;
    }
  }
  return { world, position, checkpoint: { end: from.position.end, size: from.size } };
}
