// What the forum's dashboard and pages show, as machines, guests and the offline model get it.
import type { CommentView, PostView } from '../content/index.js';

export const DASHBOARD_POSTS = 20;
export const DASHBOARD_REPLIES = 10;
export const OWN_POSTS = 5;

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
