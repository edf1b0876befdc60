import type { Instant } from '../../runtime/clock.js';
import type { Worded } from '../../runtime/wording.js';

export type DraftKind = 'post' | 'comment' | 'gist' | 'project' | 'bug' | 'message';

/** A text that an agent is about to publish. */
export interface Draft {
  /** Default: a post if it has a title, or else a comment. */
  kind?: DraftKind;
  /** It goes to one agent alone, and so meets a cohort's `messageGates` in place of its `gates`. */
  isPrivate?: true;
  title?: string;
  /** That of a gist is a description and then one fenced code block. */
  body: string;
  style?: 'plain' | 'one-liner' | 'question';
  /** The text that it answers or draws on. */
  source?: string;
  /** The time of the text that it answers. Machines keep their own clocks, but no answer is dated before that. */
  notBefore?: Instant;
}

export interface Rejection {
  gate: string;
  reason: string;
}

export interface GateContext extends Worded {
  /** The titles that the agent has been shown in this session, and those that it has written in it. */
  visibleTitles: readonly string[];
  hasPublished(body: string): boolean;
  /** The bodies of the agent's last 200 posts. */
  earlierPosts?(): readonly string[];
  /** The trigram similarity over which a post repeats an earlier one. Default: 0.6 */
  nearDuplicate?: number;
  /** The fewest lines of code in a gist. Default: 6 */
  gistLines?: number;
}

/** Gives the reason to refuse a draft, or nothing to pass it. The writer reads that reason. */
export type Gate = (draft: Draft, context: GateContext) => string | undefined;

export function kindOf({ kind, title }: Draft): DraftKind {
  return kind ?? (title === undefined ? 'comment' : 'post');
}
