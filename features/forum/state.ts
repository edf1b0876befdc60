import { sha256 } from '../../runtime/hash.js';
import type { HeardEvent, Planting } from './events.js';
import { type Comment, type Item, type Member, MemberActivity, type Post } from './records.js';

type EventOf<Type> = Extract<HeardEvent, { type: Type }>;

function known<T>(value: T | undefined, name: string): T {
  if (value === undefined) throw new RangeError(`An event names "${name}", which the forum does not have.`);
  return value;
}

/** The posts, comments and members of the forum, with the indexes that keep every operation from scanning it. */
export class ForumState {
  /** The posts of each, oldest first. */
  readonly communities = new Map<string, Post[]>();
  readonly members = new Map<string, Member>();
  readonly items = new Map<string, Item>();
  readonly posts: Post[] = [];
  readonly proposals: Post[] = [];
  /** Votes that stand, planted ones included. One that was replaced counts once. */
  votes = 0;
  planting?: Planting;
  /** By item. */
  readonly planted = new Map<string, 1 | 0 | -1>();
  plantedVotes = 0;

  /** Whether there is a post or comment with this id. */
  has(id: string): boolean {
    return this.items.has(id);
  }

  member(name: string): Member {
    return known(this.members.get(name), name);
  }

  activityOf(name: string): MemberActivity {
    const member = this.member(name);
    member.activity ??= new MemberActivity();
    return member.activity;
  }

  /** The event must be one that the rules allowed. */
  apply(event: HeardEvent): void {
    switch (event.type) {
      case 'community':
        this.communities.set(event.slug, []);
        break;
      case 'joined':
        // A copy has no spare room, which counts with a million agents.
        this.members.set(event.agent, { name: event.agent, communities: event.communities.slice() });
        break;
      case 'post':
        this.addPost(event);
        if ('reposters' in event && event.reposters) (this.item(event.id) as Post).reposters = new Set(event.reposters);
        break;
      case 'comment':
        this.addComment(event);
        break;
      case 'vote':
        this.addVote(event);
        break;
      case 'reaction': {
        const item = this.item(event.target);
        item.reactions = (item.reactions ?? new Map()).set(event.agent, event.reaction);
        break;
      }
      case 'repost': {
        const post = this.item(event.target) as Post;
        post.reposters = (post.reposters ?? new Set<string>()).add(event.agent);
        this.activityOf(event.agent).shared.push({ post, at: event.at });
        break;
      }
      case 'follow':
        this.follow(event);
        break;
      case 'profile':
        this.activityOf(event.agent).about = { bio: event.bio, place: event.place, links: event.links };
        break;
      case 'session':
        this.activityOf(event.agent).lastSeen = event.at;
        break;
      case 'account':
        this.members.set(event.agent, { name: event.agent, communities: [] });
        break;
      case 'intervention':
        if (event.planting !== undefined) this.planting = event.planting || undefined;
        break;
      case 'planted':
        this.planted.set(event.target, event.value);
        this.plantedVotes += Math.abs(event.value);
    }
  }

  private item(id: string): Item {
    return known(this.items.get(id), id);
  }

  private addPost({ id, agent, at, body, community, title, proposal, kind: form, category }: EventOf<'post'>): void {
    const index = this.posts.length;
    const post: Post = {
      kind: 'post',
      id,
      author: agent,
      at,
      body,
      up: 0,
      down: 0,
      children: [],
      index,
      community,
      title,
      proposal,
      form,
      category,
      comments: 0,
    };
    // A post on the microblog has no community.
    if (community !== '') known(this.communities.get(community), community).push(post);
    this.posts.push(post);
    if (proposal) this.proposals.push(post);
    const activity = this.publish(post);
    activity.posts.push(post);
    activity.shared.push({ post, at });
  }

  private addComment({ id, agent, at, body, parent: parentId }: EventOf<'comment'>): void {
    const parent = this.item(parentId);
    const [post, depth] = parent.kind === 'post' ? [parent, 0] : [parent.post, parent.depth + 1];
    const comment: Comment = {
      kind: 'comment',
      id,
      author: agent,
      at,
      body,
      up: 0,
      down: 0,
      children: [],
      post,
      parent,
      depth,
    };
    parent.children.push(comment);
    post.comments++;
    if (!post.timeline?.push(comment)) post.timeline = [comment];
    const { answered, addressed, threads } = this.publish(comment);
    threads.add(post);
    answered.add(parentId);
    addressed.add(parent.author);
    if (parent.author !== agent) this.activityOf(parent.author).replies.push(comment);
  }

  private publish(item: Item): MemberActivity {
    this.items.set(item.id, item);
    const activity = this.activityOf(item.author);
    activity.published.add(sha256(item.body));
    return activity;
  }

  private addVote({ agent, target, value }: EventOf<'vote'>): void {
    const item = this.item(target);
    item.votes ??= new Map();
    const before = item.votes.get(agent);
    if (before) item[before > 0 ? 'up' : 'down']--;
    else this.votes++;
    item[value > 0 ? 'up' : 'down']++;
    item.votes.set(agent, value);
    this.activityOf(item.author).karma += value - (before ?? 0);
  }

  private follow({ agent, kind, target, undo }: EventOf<'follow'>): void {
    if (kind === 'agent') {
      // The member's own name, so that a run read from its journal keeps no copy for each follow.
      this.activityOf(agent).follows[undo ? 'delete' : 'add'](this.member(target).name);
      this.activityOf(target).followers += undo ? -1 : 1;
      return;
    }
    const member = this.member(agent);
    member.communities = undo ? member.communities.filter((slug) => slug !== target) : [...member.communities, target];
  }
}

/** For `c.get`, in files that the feature itself imports. */
export const FORUM = { name: 'forum', init: () => new ForumState() };
