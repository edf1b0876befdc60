/** What the readers of graph files have in common. */
import type { Roster } from '../../../souls/roster.js';

/** An edge as a file gives it. */
export interface Edge {
  /** The name or id of the follower. */
  source: string;
  target: string;
  /** What the file calls it, such as `Undirected`, `unfollow` or `block`. */
  words: string[];
  /** Its weight, sign or flag, each of which could deny that it is a follow. */
  weights: string[];
  /** `file:line`. It is worked out only for an error. */
  place(): string;
}

/** One way to read a file. `about` tells it from the others. */
export interface Reading {
  about: string;
  notices: string[];
  eachEdge(add: (edge: Edge) => void): void;
}

/** Whom a file can name. */
export interface People {
  /** The agents, and those whom a sample is known to have left out. */
  roster: Roster;
  agents: Set<string>;
  /** A sample left out people who are not known, so any unknown name may be one of them. */
  isOpen: boolean;
}
