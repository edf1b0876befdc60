import { HOUR, type Instant } from '../../runtime/clock.js';
import type { Post } from './records.js';

export interface Viewing {
  now: Instant;
  /** A draw from 0 to 1 that belongs to this reader at this moment. */
  luck: number;
}

interface Feed {
  /** Higher comes first. Only arithmetic that is exact on every machine may be used: no `pow`, `log` or `exp`. */
  rank(post: Post, viewing: Viewing): number;
  /** The order differs from reader to reader, so it cannot be shared within a wave. */
  personal?: true;
}

/** A well-mixed 32-bit number. It depends on the post's id and not its place, so other posts do not move it. */
function scatter(post: Post, luck: number): number {
  let bits = Number.parseInt(post.id.slice(0, 8), 16) ^ (luck * 2 ** 32);
  bits = Math.imul(bits ^ (bits >>> 16), 0x85ebca6b);
  bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
  return bits ^ (bits >>> 16);
}

const feeds = {
  new: { rank: (post) => post.index },
  hot: {
    rank(post, { now }) {
      const age = Math.max(0, now - post.at) / HOUR + 2;
      return (post.up - post.down + 1) / (age * Math.sqrt(age));
    },
  },
  top: { rank: (post) => post.up - post.down },
  random: { rank: (post, { luck }) => scatter(post, luck), personal: true },
} satisfies Record<string, Feed>;

export type FeedName = keyof typeof feeds;
export const FEEDS: Record<FeedName, Feed> = feeds;
export const FEED_NAMES = Object.keys(feeds) as FeedName[];

export interface Ranked {
  post: Post;
  rank: number;
}

/** Of two equals, the newer comes first. */
export function byRank(a: Ranked, b: Ranked): number {
  return b.rank - a.rank || b.post.index - a.post.index;
}
