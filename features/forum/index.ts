import { type Authored, type Context, defineFeature, type Feature } from '../../agents/kit/index.js';
import { sha256 } from '../../runtime/hash.js';
import { resubscribing, welcome } from './arrivals.js';
import { compacted } from './compacted.js';
import type { HeardEvent } from './events.js';
import { FEEDS } from './feeds.js';
import { formulaFaults, textsFor } from './formulas.js';
import { planted, plantVotes, posts } from './interventions.js';
import { act, recall } from './offline/acting.js';
import { getContent, getProfile, searchPosts } from './reads.js';
import { explain } from './reasons.js';
import { SECTIONS } from './sections.js';
import { FORUM, type ForumState } from './state.js';
import { wording } from './wording.js';
import { castVote, createComment, createPost, follow, react, repost, updateProfile } from './writes.js';

export { earlierPosts, givenFollows, homeOf } from './arrivals.js';
export type { ByAgent, ForumEvent } from './events.js';
export type { Viewing } from './feeds.js';
export { BODY_LIMIT, CLOSED_COMMUNITY, givenText, othersItem } from './fields.js';
export { formula, formulaFaults, formulaOf, textsFor, valueText } from './formulas.js';
export { PLANTER, planted, plantVotes, seeding, seedPost } from './interventions.js';
export { byline } from './lines.js';
export { findAgent, findItem, findOther, findOthersItem } from './lookups.js';
export { pagesIn, sideOf } from './offline/acting.js';
export { DISPUTES, pointsOf } from './offline/disputes.js';
export { OFFENCES, offenceIn } from './offline/offences.js';
export { fill, inVoice, writePost } from './offline/prose.js';
export { renderThread } from './pages.js';
export type { Comment, Item, Post } from './records.js';
export { search } from './search.js';
export { hiddenFrom, hidesAuthor, ifScoresShow, lazily, namesIn } from './sight.js';
export { commentsOf, threadOf } from './threads.js';
export { bareTitle, titleOf, unwrapped } from './titles.js';
export type { Chain, Feeds, PostView, Thread } from './views.js';
export { createPost };

export function publishedBy(c: Context, agent: string): Authored {
  const { published, posts } = c.get(FORUM).activityOf(agent);
  return { has: (body) => published.has(sha256(body)), recent: () => posts.slice(-200).map(({ body }) => body) };
}

/** Communities, posts, threads, votes and follows. */
export const forum: Feature<ForumState, HeardEvent> = defineFeature({
  ...FORUM,
  version: 1,
  events: [
    ...(['post', 'comment', 'vote', 'reaction', 'repost', 'follow', 'profile', 'planted'] as const),
    ...(['community', 'joined', 'account', 'session', 'soul', 'edited', 'intervention'] as const),
  ],
  apply: (state, event: HeardEvent) => state.apply(event),
  compact: compacted,
  tools: {
    create_post: createPost,
    create_comment: createComment,
    cast_vote: castVote,
    get_content: getContent,
    search_posts: searchPosts,
    follow,
    repost,
    react,
    get_profile: getProfile,
    update_profile: updateProfile,
  },
  interventions: { posts, plantVotes },
  feeds: FEEDS,
  sections: SECTIONS,
  explain,
  wording,
  offline: { act, recall },
  authored: publishedBy,
  before: (c, event) =>
    (event.type === 'soul' || event.type === 'edited') && event.soul
      ? resubscribing(c, event.agent, event.soul)
      : undefined,
  after: (c, event) => (event.type === 'post' || event.type === 'comment' ? planted(c, event) : undefined),
  welcome,
  *check(setup) {
    for (const {
      place,
      values: { feed },
    } of setup.conditions)
      if (typeof feed === 'object') yield* formulaFaults(feed.rank, `${place}the "rank" of "feed"`, setup);
  },
  ranks: (c) => c.get(FORUM).posts,
  embeds: (c, readers) => textsFor(c, readers, ({ feed }) => (typeof feed === 'object' ? [feed.rank] : [])),
});
