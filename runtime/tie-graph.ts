// The statistics of a directed graph, such as that of who has answered whom.
import { createRequire } from 'node:module';
import type { UndirectedGraph } from 'graphology';
import type { DetailedLouvainOutput, LouvainOptions } from 'graphology-communities-louvain';
import { Random } from './random.js';
import { ratio, type Value } from './statistics.js';

// Loaded on first use, so that importing the library does not pay for it.
const require = createRequire(import.meta.url);

type Louvain = { detailed(graph: UndirectedGraph, options: LouvainOptions): DetailedLouvainOutput };

/** `weight` counts the ties both ways. `opener` is the one from whom the first came. */
type Tie = { weight: number; opener: number; isMutual: boolean };

/** A graph that only grows. A tie that is added again weighs more. */
export class TieGraph {
  private readonly graph: UndirectedGraph<object, Tie> = new (require('graphology').UndirectedGraph)();
  /** Nodes are numbered, since a name such as `constructor` is no safe key. */
  private readonly nodes = new Map<string, number>();
  private readonly neighbours: number[][] = [];
  private mutualTies = 0;

  add(from: string, to: string): void {
    this.tie(this.node(from), this.node(to));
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

  private tie(from: number, to: number): void {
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
