import type { Instant } from '../../runtime/clock.js';
import type { Article } from '../../runtime/protocol/article.js';
import type { Atom } from '../../souls/mining/atoms.js';

export const RESERVE_DAYS = 3;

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

export type StudioEvent =
  | { type: 'articles'; articles: Article[] }
  | { type: 'atoms'; cohort: string; atoms: Atom[] }
  | { type: 'reserved'; cohort: string; article: string; agent: string; until: Instant }
  | { type: 'credits'; agent: string; spent: number }
  | ({ type: 'draft' } & DraftRecord)
  | ({ type: 'reviewed' } & Pick<DraftRecord, 'id' | 'agent' | 'at' | 'status' | 'reason' | 'body'>)
  | { type: 'skipped'; agent: string; at: Instant; topic: string; reasons: string[] };

interface Account {
  spent: number;
  /** Slots so far, whether they gave a draft or were skipped. */
  slots: number;
  drafts: DraftRecord[];
}

/** What regulars and publishers work with, off the network: material, reservations, credits and drafts. */
export class Studio {
  articles: Article[] = [];
  readonly atoms = new Map<string, Atom[]>();
  readonly drafts = new Map<string, DraftRecord>();
  skipped = 0;
  /** All of these are small or still state, so a checkpoint keeps them as they are. */
  readonly events: StudioEvent[] = [];
  private readonly reservations = new Map<string, Instant>();
  private readonly accounts = new Map<string, Account>();

  isReserved(cohort: string, article: string, now: Instant): boolean {
    return (this.reservations.get(`${article} ${cohort}`) ?? now) > now;
  }

  accountOf(agent: string): Account {
    return this.accounts.get(agent) ?? { spent: 0, slots: 0, drafts: [] };
  }

  apply(event: StudioEvent): void {
    this.events.push(event);
    if (event.type === 'articles') this.articles = event.articles;
    else if (event.type === 'atoms') this.atoms.set(event.cohort, event.atoms);
    else if (event.type === 'reserved') this.reservations.set(`${event.article} ${event.cohort}`, event.until);
    else if (event.type === 'reviewed') {
      const { status, reason, body } = event;
      Object.assign(this.drafts.get(event.id) ?? {}, { status, reason, body });
    } else {
      const account = this.accountOf(event.agent);
      this.accounts.set(event.agent, account);
      if (event.type === 'credits') account.spent += event.spent;
      else account.slots++;
      if (event.type === 'skipped') this.skipped++;
      if (event.type !== 'draft') return;
      const { type: _, ...draft } = event;
      account.drafts.push(draft);
      this.drafts.set(draft.id, draft);
    }
  }
}
