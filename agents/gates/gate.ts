/** A post or comment that an agent is about to publish. */
export interface Draft {
  title?: string;
  body: string;
}

export interface GateContext {
  /** The titles that the agent has been shown in this session, and those that it has written in it. */
  visibleTitles: readonly string[];
  hasPublished(body: string): boolean;
}

/** Gives the reason to refuse a draft, or nothing to pass it. */
export type Gate = (draft: Draft, context: GateContext) => string | undefined;
