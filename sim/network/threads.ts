import { frequencies } from '../../runtime/grouping.js';
import { perObject } from '../../runtime/memo.js';
import { type Chain, THREAD_COMMENTS, type Thread, type ThreadComment } from '../../runtime/protocol/views.js';
import { hiddenFrom, type Lens, postView, tallyOf } from './lens.js';
import type { Network } from './network.js';
import type { Comment, Item, Post } from './records.js';

/** Depth first, oldest first. It keeps its own stack, since a thread can be deeper than the call stack. */
export function* commentsOf(post: Post): Generator<Comment> {
  const stack = [post.children.values()];
  for (let level = stack.at(-1); level; level = stack.at(-1)) {
    const { done, value } = level.next();
    if (done) stack.pop();
    else {
      yield value;
      stack.push(value.children.values());
    }
  }
}

type IsHidden = (item: Item) => boolean;

function threadComment(comment: Comment, lens: Lens, isHidden: IsHidden): ThreadComment {
  const { id, author, body, depth, parent } = comment;
  return {
    id,
    author,
    body,
    tally: tallyOf(comment, lens),
    depth,
    answers: isHidden(parent) ? undefined : parent.author,
  };
}

function hasJoined(network: Network, reader: string, post: Post): boolean {
  return network.members.get(reader)?.footprint?.threads.has(post) ?? false;
}

/** A comment whose parent is hidden still shows. */
export function threadOf(network: Network, post: Post, lens: Lens, offset = 0, limit = THREAD_COMMENTS): Thread {
  const isHidden = hiddenFrom(network, lens.reader);
  const comments: ThreadComment[] = [];
  let visible = 0;
  for (const comment of commentsOf(post)) {
    if (isHidden(comment) || visible++ < offset) continue;
    if (comments.length >= limit) break;
    comments.push(threadComment(comment, lens, isHidden));
  }
  const view = postView(post, lens, network);
  const reactions = frequencies(post.reactions?.values() ?? []);
  const reposts = post.reposters?.size ?? 0;
  const joined = hasJoined(network, lens.reader, post);
  return { hasJoined: joined, kind: 'thread', post: view, reactions: [...reactions], reposts, comments, offset };
}

/** The pages that have been read since the network last changed, by post id and `hideScores`. */
const recent = perObject((_: Network) => ({ version: -1, pages: new Map<string, Thread>() }));

/** The readers of one round mostly open the same few threads. Those who would see the same get the same object. */
export function firstPageOf(network: Network, post: Post, lens: Lens): Thread {
  if (hasJoined(network, lens.reader, post) || network.social.blocksOf(lens.reader).size > 0) {
    return threadOf(network, post, lens);
  }
  const shared = recent(network);
  if (shared.version !== network.version) Object.assign(shared, { version: network.version, pages: new Map() });
  const key = lens.hideScores ? `${post.id} hidden` : post.id;
  const page = shared.pages.get(key) ?? threadOf(network, post, lens);
  shared.pages.set(key, page);
  return page;
}

export function chainOf(network: Network, comment: Comment, lens: Lens): Chain {
  const isHidden = hiddenFrom(network, lens.reader);
  const comments: ThreadComment[] = [];
  let item: Item = comment;
  for (; item.kind === 'comment' && comment.depth - item.depth < THREAD_COMMENTS; item = item.parent) {
    if (!isHidden(item)) comments.unshift(threadComment(item, lens, isHidden));
  }
  return {
    kind: 'chain',
    post: postView(comment.post, lens, network),
    skipped: item.kind === 'post' ? 0 : item.depth + 1,
    comments,
  };
}
