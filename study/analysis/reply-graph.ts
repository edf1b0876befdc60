import { createRequire } from 'node:module';
import type { UndirectedGraph } from 'graphology';
import type { DetailedLouvainOutput, LouvainOptions } from 'graphology-communities-louvain';
import type { Comment } from '../../features/content/index.js';
import { Random } from '../../runtime/random.js';
import { ratio, type Value } from './statistics.js';

// Loaded on first use, so that importing the library does not pay for it.
const require = createRequire(import.meta.url);

type Louvain = { detailed(graph: UndirectedGraph, options: LouvainOptions): DetailedLouvainOutput };

/** `weight` counts the replies both ways. `opener` is the one who replied first. */
type Tie = { weight: number; opener: number; isMutual: boolean };

/** Who has answered whom. It grows with the list that it is given, and takes each reply once. */
export class ReplyGraph {
  private readonly graph: UndirectedGraph<object, Tie> = new (require('graphology').UndirectedGraph)();
  /** Nodes are numbered, since a name such as `constructor` is no safe key. */
  private readonly nodes = new Map<string, number>();
  private readonly neighbours: number[][] = [];
  private mutualTies = 0;
  private taken = 0;

  update(replies: readonly Comment[]): this {
    for (const { author, parent } of replies.slice(this.taken)) this.add(this.node(author), this.node(parent.author));
    this.taken = replies.length;
    return this;
  }

  /** The share of directed edges whose reverse exists. */
  reciprocity(): Value {
    return ratio(2 * this.mutualTies, this.graph.size + this.mutualTies);
  }

  /** The mean local clustering coefficient, which graphology does not offer. */
  clustering(): Value {
    const degrees = this.neighbours.map((each) => each.length);
    const degree = (node: number) => degrees[node] ?? 0;
    // Each edge points at its busier end. A triangle is then found once, and a hub's long list is never walked.
    const above = this.neighbours.map((each, a) => each.filter((b) => (degree(b) - degree(a) || b - a) > 0));
    const worth = (node: number) => 2 / (degree(node) * (degree(node) - 1));
    const markedBy = new Int32Array(above.length).fill(-1);
    let total = 0;
    above.forEach((others, a) => {
      for (const b of others) markedBy[b] = a;
      for (const b of others)
        for (const c of above[b] ?? []) if (markedBy[c] === a) total += worth(a) + worth(b) + worth(c);
    });
    return ratio(total, above.length);
  }

  /** Of the partition that the Louvain method finds. */
  modularity(seed: string): Value {
    if (this.graph.size === 0) return null;
    const louvain: Louvain = require('graphology-communities-louvain');
    return louvain.detailed(this.graph, { rng: new Random(seed, 'modularity').next }).modularity;
  }

  private node(name: string): number {
    let node = this.nodes.get(name);
    if (node === undefined) {
      node = this.nodes.size;
      this.nodes.set(name, node);
      this.graph.addNode(node);
      this.neighbours.push([]);
    }
    return node;
  }

  private add(from: number, to: number): void {
    const edge = this.graph.edge(from, to);
    if (edge === undefined) {
      this.graph.addEdge(from, to, { weight: 1, opener: from, isMutual: false });
      this.neighbours[from]?.push(to);
      this.neighbours[to]?.push(from);
      return;
    }
    const tie = this.graph.getEdgeAttributes(edge);
    tie.weight++;
    if (tie.isMutual || tie.opener === from) return;
    tie.isMutual = true;
    this.mutualTies++;
  }
}
