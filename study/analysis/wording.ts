import type { ContentItem } from '../../features/content/index.js';
import { keywordsOf } from '../../runtime/keywords.js';
import { oneLine } from '../../runtime/text.js';
import type { Soul } from '../../souls/soul.js';
import { ratio, type Value } from './statistics.js';

/** Measures of what was written. Each is given the same list as it grows, and reads an item once. */
export class Wording {
  private readonly bodies = new Set<string>();
  /** The sum of the posts' keyword vectors, each of length 1. */
  private readonly topics = new Map<string, number>();
  private readonly taken = { bodies: 0, topics: 0 };
  private posts = 0;
  /** The sum of the cosines of all pairs of posts. */
  private likeness = 0;
  private readonly drifts = new WeakMap<Soul, number>();

  duplicateShare(items: readonly ContentItem[]): Value {
    for (const item of items.slice(this.taken.bodies)) this.bodies.add(oneLine(item.body).toLowerCase());
    this.taken.bodies = items.length;
    return ratio(items.length - this.bodies.size, items.length);
  }

  /** The mean cosine distance between two posts. Unlike an entropy, it does not grow with their number. */
  topicDiversity(items: readonly ContentItem[]): Value {
    for (const item of items.slice(this.taken.topics))
      if (item.kind === 'post') this.addTopic(keywordsOf(`${item.title}\n${item.body}`));
    this.taken.topics = items.length;
    const likeness = ratio(this.likeness, (this.posts * (this.posts - 1)) / 2);
    return likeness === null ? null : Math.max(0, 1 - likeness);
  }

  /** The Jaccard distance between the keywords of a soul as it was given and as it is. */
  drift(given: Soul, now: Soul): number {
    if (given === now) return 0;
    let drift = this.drifts.get(now);
    if (drift === undefined) {
      const [before, after] = [wordsOf(given), wordsOf(now)];
      const all = new Set([...before, ...after]).size;
      drift = ratio(2 * all - before.size - after.size, all) ?? 0;
      this.drifts.set(now, drift);
    }
    return drift;
  }

  private addTopic(words: Set<string>): void {
    if (words.size === 0) return;
    const weight = 1 / Math.sqrt(words.size);
    for (const word of words) {
      const earlier = this.topics.get(word) ?? 0;
      this.likeness += weight * earlier;
      this.topics.set(word, earlier + weight);
    }
    this.posts++;
  }
}

/** The log is left out: it grows with every change, even with one that was undone. */
function wordsOf({ preface, identity, values, interests, voice, boundaries, extra }: Soul): Set<string> {
  const { communities, topics } = interests;
  const sections = extra.map(({ text }) => text);
  return keywordsOf(
    [preface, identity, ...values, ...communities, ...topics, voice, boundaries, ...sections].join('\n'),
  );
}
