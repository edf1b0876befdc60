import { block, idTag, joined, quoted, type Text } from '../../agents/kit/index.js';
import { BODY_LIMIT, TITLE_LIMIT } from './fields.js';
import { type Addressee, byline, captionsOf, postLine, scoreOf } from './lines.js';
import type { Chain, PostView, Profile, Thread, ThreadComment } from './views.js';
import { say } from './wording.js';

const COMMENT = 400;
const DEEPEST_INDENT = 3;
const INDENTS = Array.from({ length: DEEPEST_INDENT + 1 }, (_, depth) => '  '.repeat(depth));

function postHead(post: PostView, to: Addressee): string {
  const head = say.post(to, {
    title: quoted(post.title, TITLE_LIMIT),
    byline: byline(post.author, to),
    community: post.community,
  });
  return `${head}${scoreOf(post, to)} · ${say.comments(to, { count: post.comments })}${captionsOf(post)} ${idTag(post.id)}`;
}

function commentLines(comment: ThreadComment, to: Addressee, indent: string, bullet: string, limit: number): string {
  const { answers = say.goneComment(to) } = comment;
  const name = comment.answers === to.name ? say.you(to, { name: answers }) : answers;
  const head = say.answering(to, { byline: byline(comment.author, to), name });
  return `${indent}${bullet} ${head}${scoreOf(comment, to)}${captionsOf(comment)} ${idTag(comment.id)}\n${block(comment.body, limit, `${indent}  `)}`;
}

export function renderThread(
  { post, reactions, reposts, comments, offset }: Thread,
  to: Addressee,
  limit = COMMENT,
): Text {
  const lines = [postHead(post, to), block(post.body, offset > 0 ? COMMENT : BODY_LIMIT)];
  const echoes = reactions.map(([reaction, count]) => `${count} ${reaction}`);
  if (reposts > 0) echoes.push(say.reposts(to, { count: reposts }));
  if (echoes.length > 0) lines.push(say.reactions(to, { list: echoes.join(', ') }));
  lines.push('');
  if (post.comments === 0) lines.push(say.noComments(to));
  else if (comments.length === 0) lines.push(say.pastTheEnd(to));
  for (const comment of comments)
    lines.push(commentLines(comment, to, INDENTS[Math.min(comment.depth, DEEPEST_INDENT)] ?? '', '-', limit));
  const next = offset + comments.length;
  if (next < post.comments) lines.push('', say.moreComments(to, { count: post.comments - next, offset: next }));
  return joined(lines);
}

export function renderChain({ post, skipped, comments }: Chain, to: Addressee): Text {
  // A reply makes sense only after all of what it answers. Between them, its ancestors get the room of one post.
  const room = Math.floor(BODY_LIMIT / Math.max(1, comments.length));
  return joined([
    postHead(post, to),
    block(post.body, room),
    '',
    ...(skipped > 0 ? [say.leftOut(to, { count: skipped })] : []),
    ...comments.map((comment, index) =>
      index === comments.length - 1
        ? commentLines(comment, to, '', '>>', BODY_LIMIT)
        : commentLines(comment, to, '', '-', room),
    ),
  ]);
}

export function renderProfile({ agent, karma, followers, about, communities, posts }: Profile, to: Addressee): Text {
  const facts = [
    say.profile(to, { name: agent }),
    ...(karma === undefined ? [] : [say.profileKarma(to, { karma })]),
    say.followers(to, { count: followers }),
    ...(communities.length > 0 ? [say.memberOf(to, { communities: communities.join(', ') })] : []),
  ];
  const said = about ? [block([about.bio, about.place, ...(about.links ?? [])].filter(Boolean).join('\n'), 2000)] : [];
  return joined([facts.join(' · '), ...said, ...posts.map((post) => postLine(post, to))]);
}
