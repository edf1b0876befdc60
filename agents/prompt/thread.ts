import { BODY_LIMIT } from '../../runtime/protocol/operations.js';
import type { Chain, PostView, Thread, ThreadComment } from '../../runtime/protocol/views.js';
import { counted } from '../../runtime/text.js';
import { block, byline, idTag, quoted, scoreOf } from './quote.js';

const TITLE = 300;
const COMMENT = 400;
const DEEPEST_INDENT = 3;

function postHead(post: PostView, reader: string): string {
  const proposal = post.proposal ? ` · ${post.proposal} proposal` : '';
  const counts = `${scoreOf(post.tally)} · ${counted(post.comments, 'comment')}${proposal}`;
  return `Post ${quoted(post.title, TITLE)} ${byline(post.author, reader)} in ${post.community}${counts} ${idTag(post.id)}`;
}

const INDENTS = Array.from({ length: DEEPEST_INDENT + 1 }, (_, depth) => '  '.repeat(depth));

function commentLines(comment: ThreadComment, reader: string, indent: string, bullet: string, limit: number): string {
  const answers = comment.answers ?? 'a comment that is gone';
  const head = `${byline(comment.author, reader)}, answering ${answers}${scoreOf(comment.tally)} ${idTag(comment.id)}`;
  return `${indent}${bullet} ${head}\n${block(comment.body, limit, `${indent}  `)}`;
}

export function renderThread(
  { post, reactions, reposts, comments, offset }: Thread,
  reader: string,
  limit = COMMENT,
): string {
  const lines = [postHead(post, reader), block(post.body, offset > 0 ? COMMENT : BODY_LIMIT)];
  const echoes = reactions.map(([reaction, count]) => `${count} ${reaction}`);
  if (reposts > 0) echoes.push(counted(reposts, 'repost'));
  if (echoes.length > 0) lines.push(`Reactions: ${echoes.join(', ')}`);
  lines.push('');
  if (post.comments === 0) lines.push('No comments yet.');
  else if (comments.length === 0) lines.push('There are no comments past that offset.');
  for (const comment of comments) {
    lines.push(commentLines(comment, reader, INDENTS[Math.min(comment.depth, DEEPEST_INDENT)] ?? '', '-', limit));
  }
  const next = offset + comments.length;
  if (next < post.comments) {
    lines.push(
      '',
      `${counted(post.comments - next, 'more comment')}. To read on, call get_content with offset ${next}.`,
    );
  }
  return lines.join('\n');
}

export function renderChain({ post, skipped, comments }: Chain, reader: string): string {
  return [
    postHead(post, reader),
    block(post.body, COMMENT),
    '',
    ...(skipped > 0 ? [`${counted(skipped, 'earlier comment')} of this chain left out.`] : []),
    ...comments.map((comment, index) =>
      index === comments.length - 1
        ? commentLines(comment, reader, '', '>>', BODY_LIMIT)
        : commentLines(comment, reader, '', '-', COMMENT),
    ),
  ].join('\n');
}
