import { type Instant, oneOf, z } from '../../agents/kit/index.js';
import type { Ruling, Verdict } from '../moderation/index.js';

export type StewardVote = 'yes' | 'no' | 'veto';

export interface StewardBallot {
  vote: StewardVote;
  reason?: string;
}

export interface Decision {
  type: 'decision';
  id: string;
  at: Instant;
  proposal: string;
  title: string;
  category: string;
  outcome: 'passed' | 'failed' | 'vetoed';
  steward: StewardVote;
  /** A veto always has one. */
  stewardReason?: string;
  seats: { seat: string; opinion: string; vote: 'yes' | 'no' | 'absent'; reason: string }[];
  amendment?: { version: number; hash: string; provision: string; text: string };
}

export type LogEntry = Ruling | Verdict | Decision | { type: 'emergency'; id: string; at: Instant; text: string };

/** The append-only record of decisions, rulings and vetoes. */
export class PublicLog {
  /** Oldest first. */
  readonly entries: LogEntry[] = [];
  /** By their own ids; a decision by its proposal's too. */
  readonly byId = new Map<string, LogEntry>();

  decisionOn(proposal: string): Decision | undefined {
    const entry = this.byId.get(proposal);
    return entry?.type === 'decision' ? entry : undefined;
  }

  apply(entry: LogEntry): void {
    this.entries.push(entry);
    this.byId.set(entry.id, entry);
    if (entry.type === 'decision') this.byId.set(entry.proposal, entry);
  }
}

const steward = oneOf(['majority', 'yes', 'no', 'veto']);

export const COUNCIL = {
  name: 'council',
  config: z
    .strictObject({
      everyHours: z.int().min(1).describe('Simulated hours between its meetings. Default: 24'),
      steward: z
        .union([steward, z.strictObject({ routine: steward, policy: steward, constitutional: steward }).partial()], {
          error: 'must be majority, yes, no or veto, or one of those for each category',
        })
        .describe('How the Steward votes. Default: with the majority of the seats'),
    })
    .partial(),
  init: () => new PublicLog(),
};
