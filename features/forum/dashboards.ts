import type { Context, Feed, Reader } from '../../agents/kit/index.js';
import type { Instant } from '../../runtime/clock.js';
import { fileUnder } from '../../runtime/grouping.js';
import { keywordsOf } from '../../runtime/keywords.js';
import { once } from '../../runtime/memo.js';
import { campsOf } from './camps.js';
import { byRank, type Ranked, type Viewing } from './feeds.js';
import { formulaOf } from './formulas.js';
import type { Post } from './records.js';
import { hiddenFrom, hidesAuthor, type IsHidden, postView, seesAsAnyone, tallyOf } from './sight.js';
import { FORUM, type ForumState } from './state.js';
import { DASHBOARD_POSTS, DASHBOARD_REPLIES, type FeedEntry, type Feeds, OWN_POSTS, type PostView } from './views.js';

/** A feed ranks this many of a community's latest posts. */
export const WINDOW = 200;
/** A reader also gets the latest few posts and reposts of those whom it followed last. */
const FOLLOWED_AGENTS = 50;
const POSTS_OF_EACH = 3;

interface Candidate extends Ranked {
  repostedBy?: string;
  repostedAt?: Instant;
}

/** Posts that may reach a reader, best first. */
interface Shortlist {
  /** A community's slug, or none for the whole forum. */
  slug?: string;
  /** They come through those whom the reader follows. */
  isFollowed?: true;
  candidates: Candidate[];
}

function newsOf(
  { post, repostedAt }: Candidate,
  reader: string,
  since: Instant,
  isHidden: IsHidden,
): FeedEntry['news'] {
  if (post.author !== reader && (repostedAt ?? post.at) >= since) return 'post';
  const comment = post.timeline?.findLast((each) => each.at < since || (each.author !== reader && !isHidden(each)));
  return comment && comment.at >= since ? 'comments' : undefined;
}

/** The last few that the reader can see, newest first. */
export function latestPosts(c: Context, author: string, reader: Reader): PostView[] {
  const isHidden = hiddenFrom(c, reader.name);
  const latest = c.get(FORUM).member(author).activity?.posts.slice(-OWN_POSTS) ?? [];
  return latest.reverse().flatMap((post) => (isHidden(post) ? [] : postView(c, post, reader)));
}

/** The feeds of one moment. A feed that is the same for all is ranked once, so the forum must not change meanwhile. */
export class Dashboards {
  private readonly forum: Readonly<ForumState>;
  private readonly shared = new Map<string, Ranked[]>();
  private readonly entries = new Map<Post, FeedEntry[]>();
  private readonly counts = new Map<string | undefined, number>();
  private readonly camps = once(() => campsOf(this.forum.posts.slice(-WINDOW)));

  constructor(private readonly c: Context) {
    this.forum = c.get(FORUM);
  }

  of(reader: Reader): Feeds {
    const { c } = this;
    const { replies, lastSeen } = this.forum.activityOf(reader.name);
    const { since = lastSeen } = reader;
    const isHidden = hiddenFrom(c, reader.name);
    const fresh = replies
      .slice(replies.findLastIndex((reply) => reply.at < since) + 1)
      .filter((reply) => !isHidden(reply));
    return {
      replies: fresh
        .slice(-DASHBOARD_REPLIES)
        .reverse()
        .map((reply) => {
          const { id, author, body, parent, post } = reply;
          const under = { id: post.id, title: post.title, author: post.author };
          return {
            id,
            author,
            body,
            tally: tallyOf(reply, reader),
            parent: parent.id,
            post: under,
            captions: c.captions(reply),
          };
        }),
      moreReplies: Math.max(0, fresh.length - DASHBOARD_REPLIES),
      ...this.feed(reader, since, isHidden),
    };
  }

  /** All that a reader's feed is chosen from. */
  shortlistsOf(reader: Reader): [followed: Shortlist, ...others: Shortlist[]] {
    const { c } = this;
    const viewing = {
      reader: reader.name,
      now: c.at,
      luck: reader.luck,
      follows: this.forum.activityOf(reader.name).follows,
      interests: once(() => keywordsOf(reader.topics.join(' '))),
      camps: this.camps,
      isRemoved: c.hiddenFrom('') ?? (() => false),
    };
    const slugs = this.forum.member(reader.name).communities.filter((slug) => this.postsIn(slug).length > 0);
    return [
      { isFollowed: true, candidates: this.followed(reader, viewing) },
      ...(slugs.length > 0 ? slugs : [undefined]).map((slug) => ({
        slug,
        candidates: this.ranked(slug, reader, viewing),
      })),
    ];
  }

  /** The posts that a feed ranks. With no slug, those of the whole forum. */
  latestIn(slug?: string): Post[] {
    return this.postsIn(slug).slice(-WINDOW);
  }

  /** What is news to the reader comes first. Seen posts fill up, since a forum that looks silent ends up in memories. */
  private feed(reader: Reader, since: Instant, isHidden: IsHidden): Pick<Feeds, 'feed' | 'morePosts'> {
    const shortlists = this.shortlistsOf(reader);
    const sources = shortlists.slice(1).map(({ slug }) => slug);
    const [news, seen]: [Candidate[], Candidate[]] = [[], []];
    for (const { candidates } of shortlists) {
      const [newsBefore, seenBefore] = [news.length, seen.length];
      for (const candidate of candidates) {
        if (isHidden(candidate.post)) continue;
        if (newsOf(candidate, reader.name, since, isHidden)) news.push(candidate);
        else if (seen.length - seenBefore < DASHBOARD_POSTS) seen.push(candidate);
        if (news.length - newsBefore === DASHBOARD_POSTS) break;
      }
    }
    const sharing = seesAsAnyone(this.c, reader.name);
    const chosen = new Map<Post, FeedEntry>();
    for (const candidate of [...news.sort(byRank), ...seen.sort(byRank)]) {
      if (chosen.size === DASHBOARD_POSTS) break;
      if (chosen.has(candidate.post)) continue;
      chosen.set(
        candidate.post,
        this.entry(candidate, reader, newsOf(candidate, reader.name, since, isHidden), sharing),
      );
    }
    const total = sources.reduce((sum, slug) => sum + this.countIn(slug, reader.name, sharing), 0);
    const shown = [...chosen.keys()].filter((post) => sources[0] === undefined || sources.includes(post.community));
    return { feed: [...chosen.values()], morePosts: total - shown.length };
  }

  /** Readers who would see the same entry get the same object, so that its line is rendered once. */
  private entry({ post, repostedBy }: Candidate, reader: Reader, news: FeedEntry['news'], sharing: boolean): FeedEntry {
    const isShared = sharing && repostedBy === undefined;
    const isSame = (each: FeedEntry) => each.news === news && (each.tally === undefined) === reader.hideScores;
    const known = isShared ? this.entries.get(post)?.find(isSame) : undefined;
    if (known) return known;
    const entry = Object.assign(postView(this.c, post, reader), { news, repostedBy });
    if (isShared) fileUnder(this.entries, post, entry);
    return entry;
  }

  /** With no slug, those of the whole forum. */
  private postsIn(slug: string | undefined): Post[] {
    return slug === undefined ? this.forum.posts : (this.forum.communities.get(slug) ?? []);
  }

  /** Without those that are hidden from the reader. */
  private countIn(slug: string | undefined, reader: string, sharing: boolean): number {
    const [posts, hides] = [this.postsIn(slug), this.c.hiddenFrom(reader)];
    if (!hides) return posts.length;
    const count =
      (sharing ? this.counts.get(slug) : undefined) ?? posts.reduce((sum, post) => sum + Number(!hides(post)), 0);
    if (sharing) this.counts.set(slug, count);
    return count;
  }

  /** `among` gives the `pool` of a formula. */
  private feedOf({ feed, name }: Reader, among: () => Post[]): Feed<Post, Viewing> {
    const { c } = this;
    if (typeof feed === 'string') return c.feed(feed);
    const { value, isPersonal } = formulaOf(feed.rank);
    const pool = once(() => among().map((post) => ({ post })));
    return { personal: isPersonal, rank: (post) => value({ c, reader: name, post, at: post.at, pool: pool() }) };
  }

  private ranked(slug: string | undefined, reader: Reader, viewing: Viewing): Ranked[] {
    const feed = this.feedOf(reader, () => this.latestIn(slug));
    const key = `${typeof reader.feed === 'string' ? reader.feed : reader.feed.rank} ${slug ?? ''}`;
    const list =
      this.shared.get(key) ??
      this.latestIn(slug)
        .map((post) => ({ post, rank: feed.rank(post, viewing) }))
        .sort(byRank);
    if (!feed.personal) this.shared.set(key, list);
    return list;
  }

  private followed(reader: Reader, viewing: Viewing): Candidate[] {
    const candidates = new Map<Post, Candidate>();
    const feed = this.feedOf(reader, () => this.latestIn());
    for (const name of [...viewing.follows].slice(-FOLLOWED_AGENTS)) {
      if (hidesAuthor(this.c, reader.name, name)) continue;
      for (const { post, at } of this.forum.member(name).activity?.shared.slice(-POSTS_OF_EACH) ?? []) {
        const repost = post.author === name ? {} : { repostedBy: name, repostedAt: at };
        candidates.set(post, { post, rank: feed.rank(post, viewing), ...repost });
      }
    }
    return [...candidates.values()].sort(byRank);
  }
}
