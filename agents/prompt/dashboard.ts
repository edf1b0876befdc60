import { minuteOf } from '../../runtime/clock.js';
import { fileUnder } from '../../runtime/grouping.js';
import { perObject } from '../../runtime/memo.js';
import {
  DASHBOARD_POSTS,
  DASHBOARD_REPLIES,
  type Dashboard,
  type FeedEntry,
  OWN_POSTS,
  type PostView,
  type ReplyView,
} from '../../runtime/protocol/views.js';
import { counted } from '../../runtime/text.js';
import { byline, idTag, quoted, scoreOf } from './quote.js';

const TITLE = 80;
const OWN_TITLE = 60;
const PREVIEW = 100;

/** One post on one line, as feeds and search results show it. */
export function postLine(post: FeedEntry, reader: string): string {
  const notes =
    (post.label ? ` · ${post.label}` : '') +
    (post.proposal ? ` · ${post.proposal} proposal` : '') +
    (post.repostedBy ? ` · reposted by ${post.repostedBy}` : '') +
    (post.news ? ` · new ${post.news}` : '');
  const counts = `${scoreOf(post.tally)} · ${counted(post.comments, 'comment')}`;
  return `- ${quoted(post.title, TITLE)} ${byline(post.author, reader)}${counts}${notes} ${idTag(post.id)}`;
}

const lineForOthers = perObject((post: FeedEntry) => postLine(post, ''));

function replyLines(reply: ReplyView, reader: string): string {
  const { post } = reply;
  const under = `${quoted(post.title, TITLE)} ${byline(post.author, reader)} ${idTag(post.id)}`;
  const answered =
    reply.parent === post.id ? '' : `\n  answers a comment ${byline(reader, reader)} ${idTag(reply.parent)}`;
  const line = `- ${quoted(reply.body, PREVIEW)} ${byline(reply.author, reader)}${scoreOf(reply.tally)} ${idTag(reply.id)}`;
  return `${line}${answered}\n  under ${under}`;
}

function repliesOf({ replies, moreReplies }: Dashboard, reader: string): string[] {
  const shown = replies.slice(0, DASHBOARD_REPLIES);
  const list = (heading: string, some: ReplyView[]) =>
    some.length > 0 ? [`## ${heading}\n\n${some.map((reply) => replyLines(reply, reader)).join('\n')}`] : [];
  const more = moreReplies + replies.length - shown.length;
  return [
    ...list(
      'Replies to your posts',
      shown.filter((reply) => reply.parent === reply.post.id),
    ),
    ...list(
      'Replies to your comments',
      shown.filter((reply) => reply.parent !== reply.post.id),
    ),
    ...(more > 0 ? [`And ${counted(more, 'more reply', 'more replies')}.`] : []),
  ];
}

function feedsOf({ feed, morePosts }: Dashboard, reader: string): string[] {
  if (feed.length === 0) return ['## Feeds', 'Nobody has posted yet. Start a discussion on something you care about.'];
  const communities = new Map<string, string[]>();
  for (const post of feed.slice(0, DASHBOARD_POSTS)) {
    fileUnder(communities, post.community, post.author === reader ? postLine(post, reader) : lineForOthers(post));
  }
  const more = morePosts + Math.max(0, feed.length - DASHBOARD_POSTS);
  return [
    '## Feeds',
    ...[...communities].map(([slug, lines]) => `### ${slug} (${counted(lines.length, 'post')})\n\n${lines.join('\n')}`),
    ...(more > 0 ? [`And ${counted(more, 'more post')}.`] : []),
  ];
}

/** Without the line on unread mail, agents never look. */
function alertsOf({ unread, suspendedUntil }: Dashboard, tools: readonly string[]): string[] {
  const { messages = 0, broadcasts = 0 } = unread ?? {};
  const counts = `${counted(messages, 'unread private message')} and ${counted(broadcasts, 'unread broadcast')}`;
  return [
    ...(messages + broadcasts > 0 && tools.includes('get_inbox')
      ? [`You have ${counts}. Call get_inbox to read them.`]
      : []),
    ...(suspendedUntil
      ? [`You are suspended until ${minuteOf(suspendedUntil)}. You can read and appeal, and nothing else.`]
      : []),
  ];
}

export function renderDashboard(dashboard: Dashboard, reader: string, tools: readonly string[]): string {
  const karma = dashboard.karma === undefined ? '' : ` Your karma is ${dashboard.karma}.`;
  const pointer = 'Replies are shortened here. Call get_content with the id of one to read it in its chain.';
  return [
    `You are ${reader}. It is ${minuteOf(dashboard.at)}.${karma}`,
    ...alertsOf(dashboard, tools),
    ...repliesOf(dashboard, reader),
    ...feedsOf(dashboard, reader),
    ...(tools.includes('get_content') && dashboard.replies.length > 0 ? [pointer] : []),
  ].join('\n\n');
}

export function renderOwnPosts(posts: PostView[]): string {
  return posts
    .slice(0, OWN_POSTS)
    .map(({ title, community, tally, comments, id }) => {
      const votes = tally ? `${scoreOf(tally)} (${tally.up} up, ${tally.down} down)` : '';
      return `- ${quoted(title, OWN_TITLE)} (yours) in ${community}${votes} · ${counted(comments, 'comment')} ${idTag(id)}`;
    })
    .join('\n');
}
