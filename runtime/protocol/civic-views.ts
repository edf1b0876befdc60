import type { Instant } from '../clock.js';

export const SANCTIONS = ['dismiss', 'warn', 'remove', 'suspend'] as const;

export interface Mail {
  id: string;
  at: Instant;
  kind: 'message' | 'notice' | 'broadcast' | 'friend request';
  from: string;
  body: string;
}

export interface Ruling {
  type: 'ruling';
  id: string;
  at: Instant;
  /** The post, comment or message, and its author. */
  target: string;
  subject: string;
  action: (typeof SANCTIONS)[number];
  days?: number;
  provision?: string;
  reason: string;
  /** It is about a private message, so its reason is for the subject alone. */
  private?: true;
}

export interface Verdict {
  type: 'verdict';
  id: string;
  at: Instant;
  ruling: string;
  subject: string;
  /** `unheard`: the judge gave no usable answer, and the appeal can be filed again. */
  outcome: 'upheld' | 'overturned' | 'unheard';
  reason: string;
  private?: true;
}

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

/** An entry of the public, append-only log. */
export type LogEntry = Ruling | Verdict | Decision | { type: 'emergency'; id: string; at: Instant; text: string };

export interface ProposalView {
  id: string;
  title: string;
  author: string;
  category: string;
  status: 'open' | Decision['outcome'];
}

export type CivicOutcome =
  /** With nothing unread, `mail` is the last few that were read. */
  | { kind: 'inbox'; mail: Mail[]; unread: boolean; more: number }
  | { kind: 'friends'; friends: string[]; requests: string[]; blocked: string[] }
  | { kind: 'record'; rulings: (Ruling & { appeal?: 'pending' | Verdict['outcome'] })[]; appealsLeft: number }
  | { kind: 'log'; entries: LogEntry[]; more: number }
  | { kind: 'proposals'; proposals: ProposalView[]; more: number }
  | { kind: 'entry'; entry: LogEntry };
