import type { Post } from '../../features/content/index.js';
import { addTo, frequencies } from '../../runtime/grouping.js';
import type { Focus } from './focus.js';
import type { History } from './history.js';
import type { Measure } from './measures.js';
import { correlation, gini, ratio, type Value } from './statistics.js';
import { showingsOf } from './unchained.js';

const repostsOf = (post: Post) => post.reposters?.size ?? 0;

/** The post that is named, or else the first of the most reposted. */
function postIn({ postIds, forum }: History, { post: named }: Focus): Post | undefined {
  if (named !== undefined) return forum.posts.find(({ id }) => id === (postIds.get(named) ?? named));
  return forum.posts.reduce<Post | undefined>(
    (best, post) => (repostsOf(post) > (best ? repostsOf(best) : 0) ? post : best),
    undefined,
  );
}

interface Node {
  parent?: Node;
  depth: number;
  /** Itself and all below it. */
  size: number;
}

/** The author, and then each reposter after the one through whom the post came. */
export function treeOf(history: History, post: Post): Node[] {
  const root: Node = { depth: 0, size: 1 };
  const reposters = new Map<string | undefined, Node>();
  for (const { agent, via } of history.reposts.get(post.id) ?? []) {
    const parent = reposters.get(via) ?? root;
    reposters.set(agent, { parent, depth: parent.depth + 1, size: 1 });
  }
  const nodes = [root, ...reposters.values()];
  for (const { parent, size } of [...nodes].reverse()) if (parent) parent.size += size;
  return nodes;
}

function ofCascade(measure: (nodes: Node[]) => Value): Measure {
  return ({ history }, focus) => {
    const post = postIn(history, focus);
    return post ? measure(treeOf(history, post)) : null;
  };
}

const most = (values: Iterable<number>) => [...values].reduce((a, b) => Math.max(a, b), 0);

function correlationWith({ picked, amountOf }: Focus, countOf: (name: string) => number): Value {
  return correlation(
    [...picked.values()].flatMap((person): [number, number][] => {
      const amount = Number(amountOf(person));
      return Number.isFinite(amount) ? [[amount, countOf(person.name)]] : [];
    }),
  );
}

/** How attention and posts spread. docs/metrics.md defines each of these. */
export const SPREAD = {
  followEiIndex({ history: { world, forum } }, { picked, groupOf }) {
    const groups = new Map([...world.agents].map(([name, agent]) => [name, groupOf(agent)]));
    if (new Set([...groups.values()].filter((group) => group !== undefined)).size < 2) return null;
    let [across, all] = [0, 0];
    for (const name of picked.keys()) {
      for (const other of forum.member(name).activity?.follows ?? []) {
        if (groups.get(name) === undefined || groups.get(other) === undefined) continue;
        all++;
        across += Number(groups.get(name) !== groups.get(other));
      }
    }
    return ratio(2 * across - all, all);
  },
  repostGini: ({ history }, { includes }) =>
    gini(history.forum.posts.filter(({ author }) => includes(author)).map(repostsOf)),
  followerCorrelation: ({ history }, focus) =>
    correlationWith(focus, (name) => history.forum.member(name).activity?.followers ?? 0),
  repostCorrelation({ history }, focus) {
    const received = new Map<string, number>();
    for (const post of history.forum.posts) addTo(received, post.author, repostsOf(post));
    return correlationWith(focus, (name) => received.get(name) ?? 0);
  },
  reach({ history }, focus) {
    const post = postIn(history, focus);
    if (!post || !history.manifest.transcripts) return null;
    const readers = new Set<string>();
    for (let tick = 0; tick < history.world.totals.ticks; tick++) {
      for (const { agent, exposures } of showingsOf(history.layout, tick))
        if (focus.picked.has(agent) && agent !== post.author && exposures.some(([id]) => id === post.id))
          readers.add(agent);
    }
    return readers.size;
  },
  cascadeSize: ofCascade((nodes) => nodes.length),
  cascadeDepth: ofCascade((nodes) => most(nodes.map(({ depth }) => depth))),
  cascadeBreadth: ofCascade((nodes) => most(frequencies(nodes.map(({ depth }) => depth)).values())),
  // The edge above a node lies on the path of each pair with one end at or below it.
  structuralVirality: ofCascade((nodes) => {
    const count = nodes.length;
    const distances = nodes.reduce((sum, { size }) => sum + size * (count - size), 0);
    return ratio(distances, (count * (count - 1)) / 2);
  }),
} satisfies Record<string, Measure>;
