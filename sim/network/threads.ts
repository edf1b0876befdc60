import { frequencies } from '../../runtime/grouping.js';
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
  const hasJoined = network.members.get(lens.reader)?.footprint?.threads.has(post) ?? false;
  return { hasJoined, kind: 'thread', post: view, reactions: [...reactions], reposts, comments, offset };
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
