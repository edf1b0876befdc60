/** An edge as a file gives it. */
export interface Edge {
  /** The name or id of the follower. */
  source: string;
  target: string;
  /** `directed`, `undirected` or `mutual`, in any letter case. */
  type?: string;
  weight?: string;
  /** It takes back an earlier edge. */
  isUndone?: boolean;
  /** `file:line`. It is worked out only for an error. */
  place(): string;
}
