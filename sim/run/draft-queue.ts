import { type DraftRecord, publishers } from '../../features/publishers/index.js';
import type { Input } from '../engine/inputs.js';
import type { World } from '../engine/world.js';
import type { Layout } from '../store/layout.js';
import { writeDocument } from '../store/records.js';

/** lowdb rewrites its whole file, so the queue shows only so many. The journal has them all. */
const MOST_QUEUED = 1000;

export interface QueuedDraft extends DraftRecord {
  /** What a person has decided. It takes effect when the run goes on. */
  decision?: 'approved' | 'rejected';
}

export function draftsOf(world: World, inputs: readonly Input[]): QueuedDraft[] {
  const reviews = new Map(inputs.flatMap((input) => (input.type === 'review' ? [[input.draft, input] as const] : [])));
  return [...world.get(publishers).drafts.values()].map((draft) => {
    const review = draft.status === 'pending_approval' ? reviews.get(draft.id) : undefined;
    return review
      ? { ...draft, body: review.body ?? draft.body, decision: review.approve ? 'approved' : 'rejected' }
      : draft;
  });
}

/** The drafts that wait for a person, for other programs to read. It follows from the journal and the inputs. */
export function queueOf(world: World, inputs: readonly Input[]) {
  const pending = draftsOf(world, inputs).filter(({ status }) => status === 'pending_approval');
  return { pending: pending.length, drafts: pending.slice(0, MOST_QUEUED) };
}

export function writeQueue(layout: Layout, world: World, inputs: readonly Input[]): void {
  if (world.get(publishers).drafts.size > 0) writeDocument(layout.queue, queueOf(world, inputs));
}
