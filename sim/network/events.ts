import type { Instant } from '../../runtime/clock.js';

interface Deed {
  agent: string;
  at: Instant;
}

/** The only way in which the network changes. */
export type NetworkEvent =
  | { type: 'community'; slug: string }
  | { type: 'joined'; agent: string; communities: string[] }
  | (Deed & { type: 'post'; id: string; community: string; title: string; body: string; proposal?: string })
  | (Deed & { type: 'comment'; id: string; parent: string; body: string })
  | (Deed & { type: 'vote'; target: string; value: 1 | -1 })
  | (Deed & { type: 'reaction'; target: string; reaction: string })
  | (Deed & { type: 'repost'; target: string })
  | (Deed & { type: 'follow'; kind: 'agent' | 'community'; target: string; undo?: true })
  /** `at` is when the agent perceived the network: all that is older, it has had the chance to see. */
  | (Deed & { type: 'session' });
