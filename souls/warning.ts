import { clip, grouped } from '../runtime/text.js';

/** An oddity in a soul that loaded all the same. */
export interface Warning {
  /** Reads after a count of souls, as in `3 souls with no community`. */
  kind: string;
  message: string;
  line?: number;
}

/** The first few of `items`, for a message. */
export function listed(items: readonly string[], most = 5): string {
  const shown = items.slice(0, most).map((item) => `"${clip(item, 40)}"`);
  return shown.join(', ') + (items.length > shown.length ? ` and ${grouped(items.length - shown.length)} more` : '');
}
