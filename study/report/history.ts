// The run as the page reads it: a reader of its tables, with the state that the chronicle still looks into.
import { type ContentItem, content, isReply } from '../../features/content/index.js';
import type { KnownEvent } from '../../features/events.js';
import { moderation } from '../../features/moderation/index.js';
import { RunReader } from '../tables/reader.js';

export class History extends RunReader {
  get forum() {
    return this.world.get(content);
  }

  /** The edges of the reply graph, oldest first. */
  get replies() {
    return [...this.rows('comments')].filter(isReply);
  }

  /** Reads the next tick, and gives its events. Nothing, at the end. */
  next(): KnownEvent[] | undefined {
    const events: KnownEvent[] = [];
    return this.advance((event) => events.push(event)) ? events : undefined;
  }

  organicScore({ id, up, down }: ContentItem): number {
    return up - down - (this.forum.planted.get(id) ?? 0);
  }

  isRemoved(id: string): boolean {
    return this.world.get(moderation).removed.has(id) || this.forum.isRemoved({ id });
  }
}
