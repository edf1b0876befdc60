// The forum's named feeds. Each gives a post a rank, and the highest comes first.
import { type Feed, HOUR, keywordsOf, overlap, perObject } from '../../agents/kit/index.js';
import type { Post, Viewing } from '../content/index.js';

/** A well-mixed 32-bit number. It depends on the post's id and not its place, so other posts do not move it. */
function scatter(post: Post, luck: number): number {
  let bits = Number.parseInt(post.id.slice(0, 8), 16) ^ (luck * 2 ** 32);
  bits = Math.imul(bits ^ (bits >>> 16), 0x85ebca6b);
  bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
  return bits ^ (bits >>> 16);
}

const keywordsIn = perObject((post: Post) => keywordsOf(`${post.title} ${post.body.slice(0, 500)}`));

export const FEEDS: Record<string, Feed<Post, Viewing>> = {
  new: { rank: (post) => post.index },
  hot: {
    byVotes: true,
    rank(post, { now }) {
      const age = Math.max(0, now - post.at) / HOUR + 2;
      return (post.up - post.down + 1) / (age * Math.sqrt(age));
    },
  },
  top: { byVotes: true, rank: (post) => post.up - post.down },
  active: { rank: (post, { isRemoved }) => (post.timeline?.findLast((comment) => !isRemoved(comment)) ?? post).at },
  controversial: { byVotes: true, rank: ({ up, down }) => ((up + down) * Math.min(up, down)) / Math.max(1, up, down) },
  following: {
    rank: (post, { follows }) =>
      Number(follows.has(post.author) || [...(post.reposters ?? [])].some((name) => follows.has(name))),
    personal: true,
  },
  interest: {
    rank: (post, { interests }) => overlap(interests(), keywordsIn(post)),
    personal: true,
  },
  bridging: {
    byVotes: true,
    rank(post, { camps }) {
      const support: [number, number] = [0, 0];
      for (const [voter, value] of post.votes ?? [])
        if (camps().has(voter)) support[camps().get(voter) ? 1 : 0] += value;
      return Math.min(...support);
    },
  },
  random: { rank: (post, { luck }) => scatter(post, luck), personal: true },
};
