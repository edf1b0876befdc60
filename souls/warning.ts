/** An oddity in a soul that loaded all the same. */
export interface Warning {
  /** Reads after a count of souls, as in `3 souls with no community`. */
  kind: string;
  message: string;
  line?: number;
}
