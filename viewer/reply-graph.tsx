import { dot, link, text } from '@observablehq/plot';
import { forceCollide, forceLink, forceManyBody, forceSimulation, forceX, forceY } from 'd3-force';
import type { Graph } from '../study/report/data.js';
import { Chart, type Drawing } from './chart.js';
import { linkTo } from './route.js';
import { clip, counted, grouped } from './wording.js';

/** d3-force is seeded, so a graph always gets the same layout. */
function drawingOf(graph: Graph, width: number): Drawing {
  const height = width < 500 ? 360 : 420;
  const nodes = graph.nodes.map((node) => ({ ...node, x: Number.NaN, y: Number.NaN }));
  type Node = (typeof nodes)[number];
  const edges = graph.edges.map(([a, b, replies]) => ({ source: nodes[a] as Node, target: nodes[b] as Node, replies }));
  const heaviest = Math.max(1, ...edges.map(({ replies }) => replies));
  const pull = forceLink<Node, (typeof edges)[number]>(edges).distance(60);
  forceSimulation(nodes)
    .force(
      'ties',
      pull.strength(({ replies }) => (0.3 * replies) / heaviest),
    )
    .force('apart', forceManyBody().strength(-160))
    .force('room', forceCollide(26))
    .force('x', forceX().strength(0.12))
    .force('y', forceY().strength(0.12))
    .stop()
    .tick(200);
  const weight = ({ replies }: { replies: number }) => replies / heaviest;
  const place = { x: 'x', y: 'y' };
  const radius = ({ replies }: Node) => 3 + (width < 500 ? 5 : 9) * Math.sqrt(replies / (nodes[0]?.replies ?? 1));
  return {
    ...{ height, marginLeft: 44, marginRight: 44, marginTop: 32, marginBottom: 20 },
    ...{ x: { axis: null }, y: { axis: null }, r: { type: 'identity' }, opacity: { type: 'identity' } },
    legend: [...new Set(nodes.map(({ cohort }) => cohort))].sort(),
    marks: [
      link(edges, {
        ...{ x1: ({ source }) => source.x, y1: ({ source }) => source.y },
        ...{ x2: ({ target }) => target.x, y2: ({ target }) => target.y },
        strokeWidth: (edge) => 0.5 + 2.5 * weight(edge),
        strokeOpacity: (edge) => 0.08 + 0.35 * weight(edge),
      }),
      dot(nodes, {
        ...{ ...place, r: radius, fill: 'cohort', stroke: 'var(--card)' },
        href: ({ name }) => linkTo('agent', { name }),
        title: ({ name, replies }) => `${name}: ${counted(replies, 'reply', 'replies')} given or got`,
      }),
      text(nodes.slice(0, width < 500 ? 3 : 24), {
        ...{ ...place, dy: -18, fill: 'currentColor', stroke: 'var(--card)', pointerEvents: 'none' },
        text: ({ name }) => clip(name, 16),
      }),
    ],
  };
}

export function ReplyGraph({ graph, ruleBased }: { graph: Graph; ruleBased: boolean }) {
  const { nodes, agents } = graph;
  const some = nodes.length < agents ? ` It shows the ${nodes.length} with the most, of ${grouped(agents)}.` : '';
  return (
    <Chart
      title="Reply graph"
      note={`A line joins two agents if either answered the other. A dot's size follows its replies, given and got.${some}`}
      ruleBased={ruleBased}
      drawing={(width) => drawingOf(graph, width)}
    />
  );
}
