import type { PostView, Tally } from '../../runtime/protocol/views.js';
import type { FeedName } from './feeds.js';
import type { Item, Post } from './records.js';

/** How one reader sees the network. */
export interface Lens {
  reader: string;
  feed: FeedName;
  hideScores: boolean;
}

/** Every figure that votes can change passes through here on its way to an agent. */
export function ifScoresShow<T>({ hideScores }: Lens, figure: T): T | undefined {
  return hideScores ? undefined : figure;
}

export function tallyOf({ up, down }: Item, lens: Lens): Tally | undefined {
  return ifScoresShow(lens, { up, down });
}

export function postView(post: Post, lens: Lens): PostView {
  const { id, author, body, community, title, comments, proposal } = post;
  return { id, author, body, tally: tallyOf(post, lens), community, title, comments, proposal };
}
