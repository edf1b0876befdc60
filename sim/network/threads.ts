import { type Chain, THREAD_COMMENTS, type Thread, type ThreadComment } from '../../runtime/protocol/views.js';
import { type Lens, postView, tallyOf } from './lens.js';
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

function threadComment(comment: Comment, lens: Lens): ThreadComment {
  const { id, author, body, depth, parent } = comment;
  return { id, author, body, tally: tallyOf(comment, lens), depth, answers: parent.author };
}

export function threadOf(post: Post, lens: Lens, offset = 0, limit = THREAD_COMMENTS): Thread {
  const comments: ThreadComment[] = [];
  let skip = offset;
  for (const comment of commentsOf(post)) {
    if (skip-- <= 0 && comments.push(threadComment(comment, lens)) === limit) break;
  }
  const reactions = new Map<string, number>();
  for (const reaction of post.reactions?.values() ?? []) reactions.set(reaction, (reactions.get(reaction) ?? 0) + 1);
  const reposts = post.reposters?.size ?? 0;
  return { kind: 'thread', post: postView(post, lens), reactions: [...reactions], reposts, comments, offset };
}

export function chainOf(comment: Comment, lens: Lens): Chain {
  const comments: ThreadComment[] = [];
  for (let item: Item = comment; item.kind === 'comment' && comments.length < THREAD_COMMENTS; item = item.parent) {
    comments.unshift(threadComment(item, lens));
  }
  return { kind: 'chain', post: postView(comment.post, lens), skipped: comment.depth + 1 - comments.length, comments };
}
