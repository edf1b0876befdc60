import type { PostView, Tally } from '../../runtime/protocol/views.js';
import type { FeedName } from './feeds.js';
import type { Network } from './network.js';
import type { Item, Post } from './records.js';

/** How one reader sees the network. */
export interface Lens {
  reader: string;
  feed: FeedName;
  hideScores: boolean;
  /** The reader's interests, for the feed of that name. */
  topics?: readonly string[];
}

/** Every figure that votes can change passes through here on its way to an agent. */
export function ifScoresShow<T>({ hideScores }: Lens, figure: T): T | undefined {
  return hideScores ? undefined : figure;
}

export function tallyOf({ up, down }: Item, lens: Lens): Tally | undefined {
  return ifScoresShow(lens, { up, down });
}

/** The comments that the reader would find in the thread. Only for one who blocks must they be counted. */
function commentCount(network: Network, post: Post, reader: string): number {
  if (network.social.blocksOf(reader).size === 0) return post.comments - (post.removedComments ?? 0);
  const isHidden = hiddenFrom(network, reader);
  return post.timeline?.filter((comment) => !isHidden(comment)).length ?? 0;
}

export function postView(post: Post, lens: Lens, network: Network): PostView {
  const { id, author, body, community, title, proposal } = post;
  const label = post.form && post.category ? `${post.form}, ${post.category}` : (post.form ?? post.category);
  const comments = commentCount(network, post, lens.reader);
  return { id, author, body, tally: tallyOf(post, lens), community, title, comments, proposal, label };
}

/** Tells what a reader must not see: what was removed, what an agent whom it blocks wrote, and all under such a post. */
export function hiddenFrom({ social }: Network, reader: string): (item: Item) => boolean {
  const blocks = social.blocksOf(reader);
  const isHidden = ({ removed, author }: Item) => removed === true || (blocks.size > 0 && blocks.has(author));
  return (item) => isHidden(item) || (item.kind === 'comment' && isHidden(item.post));
}
