// Walks the comments under a post, and gives the part of them that one reader sees.
import { type Context, frequencies, type Reader } from '../../agents/kit/index.js';
import type { Comment, ContentItem, Post } from './records.js';
import { hiddenFrom, type IsHidden, postView, tallyOf } from './sight.js';
import { CONTENT } from './state.js';
import { type Chain, THREAD_COMMENTS, type Thread, type ThreadComment } from './views.js';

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

function threadComment(c: Context, comment: Comment, reader: Reader, isHidden: IsHidden): ThreadComment {
  const { id, author, body, depth, parent } = comment;
  const answers = isHidden(parent) ? undefined : parent.author;
  return { id, author, body, tally: tallyOf(comment, reader), depth, answers, captions: c.captions(comment) };
}

export function hasJoined(c: Context, reader: string, post: Post): boolean {
  return c.get(CONTENT).members.get(reader)?.activity?.threads.has(post) ?? false;
}

/** A comment whose parent is hidden still shows. */
export function threadOf(c: Context, post: Post, reader: Reader, offset = 0, limit = THREAD_COMMENTS): Thread {
  const isHidden = hiddenFrom(c, reader.name);
  const comments: ThreadComment[] = [];
  let visible = 0;
  for (const comment of commentsOf(post)) {
    if (isHidden(comment) || visible++ < offset) continue;
    if (comments.length >= limit) break;
    comments.push(threadComment(c, comment, reader, isHidden));
  }
  return {
    hasJoined: hasJoined(c, reader.name, post),
    kind: 'thread',
    post: postView(c, post, reader),
    reactions: [...frequencies(post.reactions?.values() ?? [])],
    reposts: post.reposters?.size ?? 0,
    comments,
    offset,
  };
}

export function chainOf(c: Context, comment: Comment, reader: Reader): Chain {
  const isHidden = hiddenFrom(c, reader.name);
  const comments: ThreadComment[] = [];
  let item: ContentItem = comment;
  for (; item.kind === 'comment' && comment.depth - item.depth < THREAD_COMMENTS; item = item.parent) {
    if (!isHidden(item)) comments.unshift(threadComment(c, item, reader, isHidden));
  }
  return {
    kind: 'chain',
    post: postView(c, comment.post, reader),
    skipped: item.kind === 'post' ? 0 : item.depth + 1,
    comments,
  };
}
