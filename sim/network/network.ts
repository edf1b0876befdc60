import { sha256 } from '../../runtime/hash.js';
import { Court } from './court.js';
import type { CivicEvent, NetworkEvent } from './events.js';
import { PublicLog } from './public-log.js';
import { type Comment, Footprint, type Item, type Member, type Post } from './records.js';
import { Social } from './social.js';

type EventOf<Type> = Extract<NetworkEvent, { type: Type }>;

function known<T>(value: T | undefined, name: string): T {
  if (value === undefined) throw new RangeError(`An event names "${name}", which the network does not have.`);
  return value;
}

/** The state of the mock network, with the indexes that keep every operation from scanning it. */
export class Network {
  /** The posts of each, oldest first. */
  readonly communities = new Map<string, Post[]>();
  readonly members = new Map<string, Member>();
  readonly items = new Map<string, Item>();
  readonly posts: Post[] = [];
  readonly social = new Social();
  readonly court = new Court();
  readonly log = new PublicLog();
  /** Every event that these three were built from. All of it is still state, so a checkpoint keeps it as it is. */
  readonly civic: CivicEvent[] = [];
  /** Votes that stand: one that was replaced counts once. */
  votes = 0;
  /** Grows with every event, so that a cache can tell when it is stale. */
  version = 0;

  member(name: string): Member {
    return known(this.members.get(name), name);
  }

  footprint(name: string): Footprint {
    const member = this.member(name);
    member.footprint ??= new Footprint();
    return member.footprint;
  }

  /** The event must be one that the rules allowed. */
  apply(event: NetworkEvent): void {
    this.version++;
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
        this.footprint(event.agent).shared.push({ post, at: event.at });
        break;
      }
      case 'follow':
        this.follow(event);
        break;
      case 'profile':
        this.footprint(event.agent).about = { bio: event.bio, place: event.place, links: event.links };
        break;
      case 'session':
        this.footprint(event.agent).lastSeen = event.at;
        break;
      default:
        this.civic.push(event);
        this.social.apply(event);
        this.court.apply(event, this.items);
        this.log.apply(event);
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
    known(this.communities.get(community), community).push(post);
    this.posts.push(post);
    if (proposal) this.log.addProposal(post);
    const footprint = this.publish(post);
    footprint.posts.push(post);
    footprint.shared.push({ post, at });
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
    if (parent.author !== agent) this.footprint(parent.author).replies.push(comment);
  }

  private publish(item: Item): Footprint {
    this.items.set(item.id, item);
    const footprint = this.footprint(item.author);
    footprint.published.add(sha256(item.body));
    return footprint;
  }

  private addVote({ agent, target, value }: EventOf<'vote'>): void {
    const item = this.item(target);
    item.votes ??= new Map();
    const before = item.votes.get(agent);
    if (before) item[before > 0 ? 'up' : 'down']--;
    else this.votes++;
    item[value > 0 ? 'up' : 'down']++;
    item.votes.set(agent, value);
    this.footprint(item.author).karma += value - (before ?? 0);
  }

  private follow({ agent, kind, target, undo }: EventOf<'follow'>): void {
    if (kind === 'agent') {
      this.footprint(agent).follows[undo ? 'delete' : 'add'](target);
      this.footprint(target).followers += undo ? -1 : 1;
      return;
    }
    const member = this.member(agent);
    member.communities = undo ? member.communities.filter((slug) => slug !== target) : [...member.communities, target];
  }
}
