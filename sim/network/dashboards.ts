import type { Instant } from '../../runtime/clock.js';
import { fileUnder } from '../../runtime/grouping.js';
import { keywordsOf } from '../../runtime/keywords.js';
import { once } from '../../runtime/memo.js';
import {
  DASHBOARD_POSTS,
  DASHBOARD_REPLIES,
  type Dashboard,
  type FeedEntry,
  OWN_POSTS,
  type PostView,
} from '../../runtime/protocol/views.js';
import { campsOf } from './camps.js';
import { byRank, FEEDS, type Ranked, type Viewing } from './feeds.js';
import { hiddenFrom, ifScoresShow, type Lens, postView, tallyOf } from './lens.js';
import type { Network } from './network.js';
import type { Footprint, Item, Post } from './records.js';

/** A feed ranks this many of a community's latest posts. */
const WINDOW = 200;
/** A reader also gets the latest few posts and reposts of those whom it followed last. */
const FOLLOWED_AGENTS = 50;
const POSTS_OF_EACH = 3;

interface Candidate extends Ranked {
  repostedBy?: string;
  repostedAt?: Instant;
}

function newsOf(
  { post, repostedAt }: Candidate,
  reader: string,
  since: Instant,
  isHidden: (item: Item) => boolean,
): FeedEntry['news'] {
  if (post.author !== reader && (repostedAt ?? post.at) >= since) return 'post';
  const comment = post.timeline?.findLast((each) => each.at < since || (each.author !== reader && !isHidden(each)));
  return comment && comment.at >= since ? 'comments' : undefined;
}

/** The dashboards of one moment. A feed that is the same for all is ranked once, so the network must not change meanwhile. */
export class Dashboards {
  private readonly shared = new Map<string, Ranked[]>();
  private readonly entries = new Map<Post, FeedEntry[]>();
  private readonly removed = new Map<string | undefined, number>();
  private readonly camps = once(() => campsOf(this.network.posts.slice(-WINDOW)));

  constructor(
    private readonly network: Network,
    private readonly now: Instant,
  ) {}

  /** What is news counts from `since`; by default, from the reader's last session. */
  of(lens: Lens, luck: number, since?: Instant): { dashboard: Dashboard; ownPosts: PostView[] } {
    const own = this.network.footprint(lens.reader);
    const footprint = since === undefined ? own : { ...own, lastSeen: since };
    const { replies, lastSeen, karma, posts } = footprint;
    const { social, court } = this.network;
    const isHidden = hiddenFrom(this.network, lens.reader);
    const fresh = replies
      .slice(replies.findLastIndex((reply) => reply.at < lastSeen) + 1)
      .filter((reply) => !isHidden(reply));
    const viewing = {
      now: this.now,
      luck,
      follows: footprint.follows,
      interests: once(() => keywordsOf(lens.topics?.join(' ') ?? '')),
      camps: this.camps,
    };
    const dashboard = {
      at: this.now,
      karma: ifScoresShow(lens, karma),
      unread: social.unreadOf(lens.reader),
      suspendedUntil: court.suspendedUntil(lens.reader, this.now),
      replies: fresh
        .slice(-DASHBOARD_REPLIES)
        .reverse()
        .map((reply) => {
          const { id, author, body, parent, post } = reply;
          const under = { id: post.id, title: post.title, author: post.author };
          return { id, author, body, tally: tallyOf(reply, lens), parent: parent.id, post: under };
        }),
      moreReplies: Math.max(0, fresh.length - DASHBOARD_REPLIES),
      ...this.feed(lens, footprint, viewing, isHidden),
    };
    return {
      dashboard,
      ownPosts: posts
        .slice(-OWN_POSTS)
        .filter((post) => !post.removed)
        .reverse()
        .map((post) => postView(post, lens, this.network)),
    };
  }

  /** What is news to the reader comes first. Seen posts fill up, since a network that looks silent ends up in memories. */
  private feed(
    lens: Lens,
    footprint: Footprint,
    viewing: Viewing,
    isHidden: (item: Item) => boolean,
  ): Pick<Dashboard, 'feed' | 'morePosts'> {
    const slugs = this.network.member(lens.reader).communities.filter((slug) => this.postsIn(slug).length > 0);
    const sources: (string | undefined)[] = slugs.length > 0 ? slugs : [undefined];
    const followed = this.followed(lens, footprint, viewing);
    const [news, seen]: [Candidate[], Candidate[]] = [[], []];
    for (const list of [followed, ...sources.map((slug) => this.ranked(slug, lens, viewing))]) {
      const [newsBefore, seenBefore] = [news.length, seen.length];
      for (const candidate of list) {
        if (isHidden(candidate.post)) continue;
        if (newsOf(candidate, lens.reader, footprint.lastSeen, isHidden)) news.push(candidate);
        else if (seen.length - seenBefore < DASHBOARD_POSTS) seen.push(candidate);
        if (news.length - newsBefore === DASHBOARD_POSTS) break;
      }
    }
    const chosen = new Map<Post, FeedEntry>();
    for (const candidate of [...news.sort(byRank), ...seen.sort(byRank)]) {
      if (chosen.size === DASHBOARD_POSTS) break;
      if (chosen.has(candidate.post)) continue;
      chosen.set(
        candidate.post,
        this.entry(candidate, lens, newsOf(candidate, lens.reader, footprint.lastSeen, isHidden)),
      );
    }
    const total = sources.reduce((sum, slug) => sum + this.countIn(slug, lens.reader), 0);
    const shown = [...chosen.keys()].filter((post) => slugs.length === 0 || slugs.includes(post.community));
    return { feed: [...chosen.values()], morePosts: total - shown.length };
  }

  /** Readers who would see the same entry get the same object, so that its line is rendered once. */
  private entry({ post, repostedBy }: Candidate, lens: Lens, news: FeedEntry['news']): FeedEntry {
    const isShared = repostedBy === undefined && this.network.social.blocksOf(lens.reader).size === 0;
    const isSame = (each: FeedEntry) => each.news === news && (each.tally === undefined) === lens.hideScores;
    const known = isShared ? this.entries.get(post)?.find(isSame) : undefined;
    if (known) return known;
    const entry = Object.assign(postView(post, lens, this.network), { news, repostedBy });
    if (isShared) fileUnder(this.entries, post, entry);
    return entry;
  }

  /** With no slug, those of the whole network. */
  private postsIn(slug: string | undefined): Post[] {
    return slug === undefined ? this.network.posts : (this.network.communities.get(slug) ?? []);
  }

  /** Without those that are hidden from the reader. */
  private countIn(slug: string | undefined, reader: string): number {
    const isIn = (item?: Item) => item?.kind === 'post' && item.community === (slug ?? item.community);
    const { court, items, social } = this.network;
    const removed = this.removed.get(slug) ?? [...court.removed].filter((id) => isIn(items.get(id))).length;
    this.removed.set(slug, removed);
    const blocked = [...social.blocksOf(reader)].flatMap((name) => this.network.member(name).footprint?.posts ?? []);
    return this.postsIn(slug).length - removed - blocked.filter((post) => isIn(post) && !post.removed).length;
  }

  private ranked(slug: string | undefined, lens: Lens, viewing: Viewing): Ranked[] {
    const { rank, personal } = FEEDS[lens.feed];
    const key = `${lens.feed} ${slug ?? ''}`;
    const list =
      this.shared.get(key) ??
      this.postsIn(slug)
        .slice(-WINDOW)
        .map((post) => ({ post, rank: rank(post, viewing) }))
        .sort(byRank);
    if (!personal) this.shared.set(key, list);
    return list;
  }

  private followed(lens: Lens, { follows }: Footprint, viewing: Viewing): Candidate[] {
    const candidates = new Map<Post, Candidate>();
    const blocks = this.network.social.blocksOf(lens.reader);
    for (const name of [...follows].slice(-FOLLOWED_AGENTS)) {
      if (blocks.has(name)) continue;
      for (const { post, at } of this.network.member(name).footprint?.shared.slice(-POSTS_OF_EACH) ?? []) {
        const repost = post.author === name ? {} : { repostedBy: name, repostedAt: at };
        candidates.set(post, { post, rank: FEEDS[lens.feed].rank(post, viewing), ...repost });
      }
    }
    return [...candidates.values()].sort(byRank);
  }
}
