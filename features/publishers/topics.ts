import type { Random } from '../../agents/kit/index.js';

export const STRATEGIES = ['rotate', 'weighted', 'random'] as const;

export interface Topic {
  name: string;
  weight?: number;
  /** Where its news comes from, if it asks for any. */
  news?: boolean | 'articles' | 'search';
  keywords?: string[];
}

/** How the recent posts on one topic have done. */
export interface Performance {
  topic: string;
  posts: number;
  /** The mean of their comments, reposts, reactions and, unless it is hidden, score. */
  engagement: number;
}

const BOUNDS = { least: 0.5, most: 2 };

/** What a topic's set weight is multiplied by. One that has not been tried yet keeps its weight. */
export function earned(topic: string, record: readonly Performance[]): number {
  const own = record.find((each) => each.topic === topic);
  if (!own) return 1;
  const mean = record.reduce((sum, each) => sum + Math.max(0, each.engagement), 0) / record.length;
  return Math.min(BOUNDS.most, Math.max(BOUNDS.least, (Math.max(0, own.engagement) + 1) / (mean + 1)));
}

/** `turn` counts the account's slots so far. */
export function chooseTopic(
  topics: readonly Topic[],
  strategy: (typeof STRATEGIES)[number],
  turn: number,
  record: readonly Performance[],
  random: Random,
): Topic {
  if (strategy === 'rotate') return topics[turn % topics.length] as Topic;
  const weighted =
    strategy === 'weighted' && random.weighted(topics, ({ name, weight = 1 }) => weight * earned(name, record));
  return weighted || random.pick(topics);
}
