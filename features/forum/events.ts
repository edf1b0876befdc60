import type { CoreEvent } from '../../agents/kit/index.js';
import type { Instant } from '../../runtime/clock.js';

/** Who did something, and when. */
export interface ByAgent {
  agent: string;
  at: Instant;
}

/** The chances of a new item's first vote. */
export interface Planting {
  up: number;
  down: number;
  on: 'posts' | 'comments' | 'all';
}

export type ForumEvent =
  | (ByAgent & {
      type: 'post';
      id: string;
      community: string;
      title: string;
      body: string;
      proposal?: string;
      kind?: string;
      category?: string;
      /** That of a seeded post. */
      name?: string;
      /** On the microblog, the post that it quotes. */
      quotes?: string;
    })
  | (ByAgent & { type: 'profile'; bio: string; place?: string; links?: string[] })
  | (ByAgent & { type: 'comment'; id: string; parent: string; body: string })
  | (ByAgent & { type: 'vote'; target: string; value: 1 | -1 })
  | (ByAgent & { type: 'reaction'; target: string; reaction: string })
  /** On the microblog, `via` is through whom the post came, and `depth` is 1 if that was its author. */
  | (ByAgent & { type: 'repost'; target: string; via?: string; depth?: number })
  | (ByAgent & { type: 'follow'; kind: 'agent' | 'community'; target: string; undo?: true })
  /** The group that a new item drew while votes were being planted. */
  | { type: 'planted'; target: string; value: 1 | 0 | -1 };

/** With as much of the engine's events as the forum needs. */
export type HeardEvent =
  | ForumEvent
  /** From a checkpoint, whose reposts come back by agent, and so not in the order in which a post got them. */
  | (Extract<ForumEvent, { type: 'post' }> & { reposters?: string[] })
  | Extract<CoreEvent, { type: 'community' | 'account' | 'soul' | 'edited' }>
  | { type: 'joined'; agent: string; communities: string[] }
  | (ByAgent & { type: 'session' })
  | { type: 'intervention'; planting?: Planting | false };
