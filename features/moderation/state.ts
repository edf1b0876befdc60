import { DAY, fileUnder, type Instant } from '../../agents/kit/index.js';
import type { ByAgent } from '../content/index.js';
import type { Ruling, Verdict } from './entries.js';

type Flag = ByAgent & { type: 'flag'; target: string; reason: string };
type Appeal = ByAgent & { type: 'appeal'; id: string; ruling: string; statement: string };
export type ModerationEvent = Flag | Appeal | Ruling | Verdict;
/** A council's decision may amend the rules. */
export type HeardEvent = ModerationEvent | { type: 'decision'; at: Instant; amendment?: { provision: string } };

const APPEALS_A_QUARTER = 2;

/** A ruling, and what has come of it. */
export interface Case {
  ruling: Ruling;
  appeal?: Appeal;
  outcome?: Verdict['outcome'];
}

function quarterOf(at: Instant): number {
  const date = new Date(at);
  return date.getUTCFullYear() * 4 + Math.floor(date.getUTCMonth() / 3);
}

/** Flags, rulings and appeals. A post, comment or message is ruled on once, however many flag it. */
export class ModerationState {
  /** By target, oldest first. */
  readonly waitingFlags = new Map<string, Flag[]>();
  readonly waitingAppeals = new Set<Case>();
  readonly ruledOn = new Set<string>();
  /** The ids of posts, comments and messages. They stay in the journal, and an appeal can bring them back. */
  readonly removed = new Set<string>();
  readonly isRemoved = ({ id }: { id: string }) => this.removed.has(id);
  readonly amendments: { at: Instant; provision: string }[] = [];
  private readonly cases = new Map<string, Case>();
  private readonly records = new Map<string, Case[]>();

  /** The sanctions against an agent, oldest first. */
  recordOf(agent: string): readonly Case[] {
    return this.records.get(agent) ?? [];
  }

  suspendedUntil(agent: string, now: Instant): Instant | undefined {
    let until = now;
    for (const { ruling, outcome } of this.recordOf(agent)) {
      if (ruling.action === 'suspend' && outcome !== 'overturned')
        until = Math.max(until, ruling.at + (ruling.days ?? 0) * DAY);
    }
    return until > now ? until : undefined;
  }

  appealsLeft(agent: string, now: Instant): number {
    const isSpent = ({ appeal, outcome }: Case) =>
      appeal && outcome !== 'overturned' && quarterOf(appeal.at) === quarterOf(now);
    return APPEALS_A_QUARTER - this.recordOf(agent).filter(isSpent).length;
  }

  apply(event: HeardEvent): void {
    if (event.type === 'decision' && event.amendment)
      this.amendments.push({ at: event.at, provision: event.amendment.provision });
    if (event.type === 'flag') fileUnder(this.waitingFlags, event.target, event);
    if (event.type === 'ruling') {
      const entry = { ruling: event };
      this.waitingFlags.delete(event.target);
      // With no provision, the moderator failed to rule. That must not put the content beyond complaint.
      if (event.provision) this.ruledOn.add(event.target);
      this.cases.set(event.id, entry);
      if (event.action !== 'dismiss') this.records.set(event.subject, [...this.recordOf(event.subject), entry]);
      if (event.action === 'remove') this.removed.add(event.target);
    }
    const entry = 'ruling' in event ? this.cases.get(event.ruling) : undefined;
    if (entry && event.type === 'appeal') {
      Object.assign(entry, { appeal: event, outcome: undefined });
      this.waitingAppeals.add(entry);
    } else if (entry && event.type === 'verdict') {
      this.waitingAppeals.delete(entry);
      entry.outcome = event.outcome;
      if (event.outcome === 'unheard') entry.appeal = undefined;
      if (event.outcome === 'overturned' && entry.ruling.action === 'remove') this.removed.delete(entry.ruling.target);
    }
  }
}

export const MODERATION = { name: 'moderation', init: () => new ModerationState() };
