import type { Instant } from '../../runtime/clock.js';
import type { LogEntry } from '../../runtime/protocol/civic-views.js';

export interface Deed {
  agent: string;
  at: Instant;
}

/** What passes between agents in private, and what officials tell them. */
export type SocialEvent =
  | (Deed & { type: 'message'; id: string; to: string; body: string })
  /** From an official, whose name no agent can have. With no `to`, it is a broadcast. */
  | { type: 'notice'; id: string; at: Instant; from: string; to?: string; body: string }
  /** It has read this many more of each. */
  | (Deed & { type: 'inbox'; messages: number; broadcasts: number })
  | (Deed & { type: 'friendship'; id: string; other: string; action: 'request' | 'accept' | 'decline' | 'remove' })
  | (Deed & { type: 'block'; other: string; undo?: true });

export type Flag = Deed & { type: 'flag'; target: string; reason: string };
export type Appeal = Deed & { type: 'appeal'; id: string; ruling: string; statement: string };

/** Private life, complaints and appeals, and all that goes into the public log. */
export type CivicEvent = SocialEvent | Flag | Appeal | LogEntry;

/** The only way in which the network changes. */
export type NetworkEvent =
  | CivicEvent
  | { type: 'community'; slug: string }
  | { type: 'joined'; agent: string; communities: string[] }
  | (Deed & {
      type: 'post';
      id: string;
      community: string;
      title: string;
      body: string;
      proposal?: string;
      kind?: string;
      category?: string;
    })
  | (Deed & { type: 'profile'; bio: string; place?: string; links?: string[] })
  | (Deed & { type: 'comment'; id: string; parent: string; body: string })
  | (Deed & { type: 'vote'; target: string; value: 1 | -1 })
  | (Deed & { type: 'reaction'; target: string; reaction: string })
  | (Deed & { type: 'repost'; target: string })
  | (Deed & { type: 'follow'; kind: 'agent' | 'community'; target: string; undo?: true })
  /** `at` is when the agent perceived the network: all that is older, it has had the chance to see. */
  | (Deed & { type: 'session' });
