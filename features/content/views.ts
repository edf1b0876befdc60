// Posts, comments and threads as one reader sees them. What is hidden from that reader is absent.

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
