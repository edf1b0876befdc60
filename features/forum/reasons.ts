// The forum's answers to the REPL's `why`.
import { type Context, counted, HOUR, type Reader } from '../../agents/kit/index.js';
import { CONTENT, hiddenFrom, orderText, type Post, rankersFor, valueText } from '../content/index.js';
import { Dashboards, latestPosts, WINDOW } from './dashboards.js';
import { DASHBOARD_POSTS } from './views.js';

const NEWS = {
  post: 'It is new to this reader, and what is new comes first.',
  comments: 'It has comments that are new to this reader, and what is new comes first.',
  none: 'It holds nothing new for this reader, and only fills a free place.',
};

/** Each way by which a post was in the running for a reader's feed, with its rank there. */
function* routesOf(c: Context, dashboards: Dashboards, reader: Reader, post: Post): Generator<string> {
  const { name, feed } = reader;
  for (const { slug, isFollowed, candidates } of dashboards.shortlistsOf(reader)) {
    const place = candidates.findIndex((each) => each.post === post);
    const found = candidates[place];
    if (!found) continue;
    const follow = found.repostedBy ? `${found.repostedBy}, who reposted it` : 'its author';
    const membership = slug ? `${name} is a member of ${slug}` : `No community of ${name} has a post, so all count`;
    const terms = rankersFor(c, reader)(feed, () => dashboards.poolIn(slug)).terms(post);
    yield `${isFollowed ? `${name} follows ${follow}` : membership}. Of ${counted(candidates.length, 'such post')}, ` +
      `"${orderText(feed)}" ranks it number ${place + 1}, ` +
      `at ${valueText(found.rank)}${terms.length > 0 ? `, with ${terms.join(', ')}` : ''}.`;
  }
}

/** Why a post or comment is on a reader's dashboard, or is not. */
export function* explain(c: Context, reader: Reader, id: string): Generator<string> {
  const { name } = reader;
  const item = c.get(CONTENT).items.get(id);
  if (!item) return;
  if (hiddenFrom(c, name)(item)) return yield `It is hidden from ${name}, as by a removal or a block.`;
  const dashboards = new Dashboards(c);
  const { feed, replies } = dashboards.of(reader);
  if (item.kind !== 'post')
    return yield replies.some((reply) => reply.id === id)
      ? `It answers ${name}, and came since its last session.`
      : `A dashboard lists a comment only if it is one of the latest new replies to ${name}.`;

  if (replies.some(({ post }) => post.id === id)) yield `A new reply to ${name} stands under it.`;
  if (latestPosts(c, name, reader).some((post) => post.id === id)) yield `It is one of the latest posts of ${name}.`;
  const routes = [...routesOf(c, dashboards, reader, item)];
  if (routes.length === 0)
    return yield c.get(CONTENT).member(name).communities.includes(item.community)
      ? `The feed ranks only the latest ${WINDOW} posts of ${item.community}, and it is older.`
      : `${name} is no member of ${item.community}, and no follow brings it into the feed.`;
  yield* routes;
  yield `It has ${counted(item.up, 'vote')} up, ${item.down} down and ${counted(item.comments, 'comment')}, ` +
    `and is ${valueText(Math.max(0, c.at - item.at) / HOUR)} hours old.`;
  const place = feed.findIndex((entry) => entry.id === id);
  if (place < 0)
    return yield `The feed's ${DASHBOARD_POSTS} places went to posts that are new to ${name} or rank higher.`;
  yield `${NEWS[feed[place]?.news ?? 'none']} It got place ${place + 1} of ${feed.length} in the feed.`;
}
