import { addTo, fileUnder } from '../../runtime/grouping.js';
import type { Chronicle } from './chronicle.js';
import type { Graph, Steps } from './data.js';
import type { Groups } from './groups.js';
import type { History } from './history.js';

const MOST_NODES = { replies: 60, follows: 200 };

type Tie = [from: string, to: string, step: Steps<number>[number]];

/** The `most` agents with the most ties, and the ties among them. */
function graphOf(ties: Tie[], most: number, groups: Groups): Graph {
  const totals = new Map<string, number>();
  for (const [from, to, [, weight]] of ties) for (const name of [from, to]) addTo(totals, name, weight);
  const names = [...totals]
    .sort((a, b) => b[1] - a[1])
    .slice(0, most)
    .map(([name]) => name);
  const places = new Map(names.map((name, place) => [name, place]));
  const edges = new Map<number, Steps<number>>();
  for (const [from, to, step] of ties) {
    const [a, b] = [places.get(from), places.get(to)];
    if (a !== undefined && b !== undefined) fileUnder(edges, a * most + b, step);
  }
  return {
    nodes: names.map((name) => ({ name, groups: groups.placesOf(name) })),
    edges: [...edges].map(([key, steps]) => [Math.floor(key / most), key % most, steps]),
    agents: totals.size,
  };
}

/** Over the whole run. */
export function replyGraph({ replies }: History, groups: Groups): Graph {
  const counts = new Map<string, number>();
  for (const { author, parentAuthor } of replies) addTo(counts, JSON.stringify([author, parentAuthor].sort()));
  const ties = [...counts].map(([pair, count]): Tie => [...(JSON.parse(pair) as [string, string]), [-1, count]]);
  return graphOf(ties, MOST_NODES.replies, groups);
}

export function followGraph({ follows, lives }: Chronicle, groups: Groups): Graph {
  const ties = [...follows].flatMap(([from, all]) =>
    all.filter(({ target }) => lives.has(target)).map(({ target, step }): Tie => [from, target, step]),
  );
  return graphOf(ties, MOST_NODES.follows, groups);
}
