export const DASHBOARD_POSTS = 20;
export const DASHBOARD_REPLIES = 10;
export const OWN_POSTS = 5;
export const THREAD_COMMENTS = 50;

/** Everything that other agents' votes can change. A network that hides scores leaves it out. */
export interface Tally {
  up: number;
  down: number;
}

export interface CommentView {
  id: string;
  author: string;
  body: string;
  tally?: Tally;
  /** What other features say of it. */
  captions?: string[];
}

export interface PostView extends CommentView {
  community: string;
  title: string;
  comments: number;
  proposal?: string;
  /** Its kind, unless that is text, and its category. */
  label?: string;
}

export interface FeedEntry extends PostView {
  /** Why it comes first: it is new to the reader, or has comments that are. */
  news?: 'post' | 'comments';
  repostedBy?: string;
}

export interface ReplyView extends CommentView {
  /** The reader's own post or comment that this answers. */
  parent: string;
  post: { id: string; title: string; author: string };
}

/** The view of the dashboard's section `feeds`. */
export interface Feeds {
  /** Since the reader's last session, newest first. */
  replies: ReplyView[];
  moreReplies: number;
  feed: FeedEntry[];
  morePosts: number;
}

export interface ThreadComment extends CommentView {
  /** 0 for an answer to the post. */
  depth: number;
  /** The author of what it answers; absent if that is gone. */
  answers?: string;
}

export interface Thread {
  kind: 'thread';
  post: PostView;
  reactions: [reaction: string, count: number][];
  reposts: number;
  /** The reader has commented somewhere in it. */
  hasJoined?: boolean;
  /** Depth first, from `offset` on. */
  comments: ThreadComment[];
  offset: number;
}

export interface Chain {
  kind: 'chain';
  post: PostView;
  /** Comments left out between the post and the first one here. */
  skipped: number;
  /** Ends with the comment that was asked for. */
  comments: ThreadComment[];
}

export interface Profile {
  kind: 'profile';
  agent: string;
  karma?: number;
  followers: number;
  about?: { bio: string; place?: string; links?: string[] };
  communities: string[];
  /** The latest few. */
  posts: PostView[];
}

export interface Found {
  kind: 'found';
  posts: PostView[];
}
