import type { Instant } from '../../agents/kit/index.js';

/** A draft is never between two of these: on autopilot it is journalled as published or failed at once. */
export type DraftStatus = 'pending_approval' | 'published' | 'rejected' | 'failed';

export interface DraftRecord {
  /** Its post has the same id. */
  id: string;
  agent: string;
  at: Instant;
  topic: string;
  community: string;
  body: string;
  status: DraftStatus;
  reason?: string;
}

export type PublishingEvent =
  | { type: 'credits'; agent: string; spent: number }
  | ({ type: 'draft' } & DraftRecord)
  | ({ type: 'reviewed' } & Pick<DraftRecord, 'id' | 'agent' | 'at' | 'status' | 'reason' | 'body'>)
  | { type: 'skipped'; agent: string; at: Instant; topic: string; reasons: string[] };

interface PublisherRecord {
  spent: number;
  /** Slots so far, whether they gave a draft or were skipped. */
  slots: number;
  drafts: DraftRecord[];
}

/** The credits and drafts of publishers. */
export class PublishingState {
  readonly drafts = new Map<string, DraftRecord>();
  skipped = 0;
  private readonly records = new Map<string, PublisherRecord>();

  recordOf(agent: string): PublisherRecord {
    return this.records.get(agent) ?? { spent: 0, slots: 0, drafts: [] };
  }

  apply(event: PublishingEvent): void {
    if (event.type === 'reviewed') {
      const { status, reason, body } = event;
      Object.assign(this.drafts.get(event.id) ?? {}, { status, reason, body });
      return;
    }
    const record = this.recordOf(event.agent);
    this.records.set(event.agent, record);
    if (event.type === 'credits') record.spent += event.spent;
    else record.slots++;
    if (event.type === 'skipped') this.skipped++;
    if (event.type !== 'draft') return;
    const { type: _, ...draft } = event;
    record.drafts.push(draft);
    this.drafts.set(draft.id, draft);
  }
}

export const PUBLISHERS = { name: 'publishers', init: () => new PublishingState() };
