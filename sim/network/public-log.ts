import type { Instant } from '../../runtime/clock.js';
import type { Decision, LogEntry } from '../../runtime/protocol/civic-views.js';
import type { CivicEvent } from './events.js';
import type { Post } from './records.js';

const PRIVATE_REASON = 'It concerns a private message.';

/** The append-only record of decisions, rulings and vetoes, and the proposals that lead to decisions. */
export class PublicLog {
  /** Oldest first. */
  readonly entries: LogEntry[] = [];
  readonly proposals: Post[] = [];
  readonly undecided = new Map<string, Post>();
  readonly amendments: { at: Instant; provision: string }[] = [];
  /** By their own ids; a decision by its proposal's too. */
  private readonly byId = new Map<string, LogEntry>();

  find(id: string): LogEntry | undefined {
    return this.byId.get(id);
  }

  decisionOn(proposal: string): Decision | undefined {
    const entry = this.byId.get(proposal);
    return entry?.type === 'decision' ? entry : undefined;
  }

  addProposal(post: Post): void {
    this.proposals.push(post);
    this.undecided.set(post.id, post);
  }

  apply(event: CivicEvent): void {
    if (event.type !== 'ruling' && event.type !== 'verdict' && event.type !== 'decision' && event.type !== 'emergency')
      return;
    const entry = 'private' in event ? { ...event, reason: PRIVATE_REASON } : event;
    this.entries.push(entry);
    this.byId.set(entry.id, entry);
    if (entry.type !== 'decision') return;
    this.byId.set(entry.proposal, entry);
    this.undecided.delete(entry.proposal);
    if (entry.amendment) this.amendments.push({ at: entry.at, provision: entry.amendment.provision });
  }
}
