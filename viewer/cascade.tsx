import { dot, link, text } from '@observablehq/plot';
import type { Thread } from '../study/report/data.js';
import { Chart } from './chart.js';
import { colourOf, type Drawing, LABEL_BELOW } from './drawing.js';
import { clip, tickText } from './format.js';
import { wholeTicks } from './over-time.js';
import { Stats } from './parts.js';
import { linkTo } from './route.js';

/** In a tree with more leaves, names would overlap. */
const MOST_NAMED = 40;

interface Node {
  agent: string;
  tick: number;
  depth: number;
  parent?: Node;
  /** The rows that it and all below it take, and the first of them. */
  leaves: number;
  top: number;
}

/** Laid out whole, so that no node moves as the tree grows. A node always comes after its parent. */
function treeOf({ author, tick, reposts = [] }: Thread): Node[] {
  const nodes: Node[] = [{ agent: author, tick, depth: 0, leaves: 0, top: 0 }];
  for (const each of reposts) nodes.push({ ...each, parent: nodes[each.parent + 1], leaves: 0, top: 0 });
  for (const node of nodes.toReversed()) {
    node.leaves ||= 1;
    if (node.parent) node.parent.leaves += node.leaves;
  }
  const free = new Map<Node, number>();
  for (const node of nodes) {
    if (!node.parent) continue;
    node.top = free.get(node.parent) ?? node.parent.top;
    free.set(node.parent, node.top + node.leaves);
  }
  return nodes;
}

function drawingOf(all: Node[], tick: number, width: number): Drawing {
  const nodes = all.filter((node) => node.tick <= tick);
  const [leaves, deepest] = [all[0]?.leaves ?? 1, all.reduce((most, { depth }) => Math.max(most, depth), 1)];
  const room = Math.floor((width - 80) / deepest / 7);
  const isNamed = leaves <= MOST_NAMED && room >= 12;
  const y = ({ top, leaves: rows }: Node) => top + rows / 2;
  const place = { x: 'depth', y };
  const symbols: Drawing['symbols'] = [
    ['Author', 'dot', colourOf(2)],
    ['Reposted earlier', 'dot', colourOf(0)],
    [`Reposted in tick ${tick}`, 'dot', colourOf(1)],
  ];
  return {
    symbols,
    height: 70 + Math.min(isNamed ? 26 * leaves : 10 * leaves + 60, isNamed ? 1100 : 520),
    marginLeft: 48,
    marginRight: 48,
    marginTop: 20,
    rows: nodes.map(({ agent, parent, depth, tick }) => ({ agent, via: parent?.agent, depth, tick })),
    x: {
      label: 'Steps from the author',
      domain: [0, deepest],
      ticks: wholeTicks(deepest, width / 50),
      tickFormat: 'd',
      ...LABEL_BELOW,
    },
    y: { axis: null, domain: [leaves, 0] },
    marks: [
      link(nodes.slice(1), {
        x1: ({ parent }) => parent.depth,
        y1: ({ parent }) => y(parent),
        x2: 'depth',
        y2: y,
        curve: 'bump-x',
        strokeOpacity: 0.3,
      }),
      dot(nodes, {
        ...place,
        r: leaves > 100 ? 2.5 : 4.5,
        fill: (node) => colourOf(node.parent ? Number(node.tick === tick) : 2),
        href: ({ agent }) => linkTo('agent', { name: agent }),
        title: (node) => `${node.agent}, ${tickText(node.tick)}`,
      }),
      text(isNamed ? nodes : nodes.slice(0, 1), {
        ...place,
        dy: -11,
        fontSize: 11,
        fill: 'currentColor',
        stroke: 'var(--card)',
        pointerEvents: 'none',
        text: ({ agent }) => clip(agent, Math.max(12, Math.min(room, 15))),
      }),
    ],
  };
}

/** How a post had spread by the end of a tick. */
export function Cascade({ thread, tick }: { thread: Thread; tick: number }) {
  const all = treeOf(thread);
  const breadths: number[] = [];
  for (const node of all) if (node.tick <= tick) breadths[node.depth] = (breadths[node.depth] ?? 0) + 1;
  return (
    <>
      <Stats
        of={[
          ['Size', breadths.reduce((sum, count) => sum + count)],
          ['Depth', breadths.length - 1],
          ['Breadth', Math.max(...breadths)],
        ]}
      />
      <Chart
        title={`Cascade after tick ${tick}`}
        note={`How the post ${thread.name ?? thread.id.slice(0, 8)} spread. A line leads to each reposter from the one through whom it came. The size counts the author.`}
        drawing={(width) => drawingOf(all, tick, width)}
      />
    </>
  );
}
