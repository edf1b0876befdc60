// The graphs of follows and of replies.
import { dot, link, text } from '@observablehq/plot';
import { forceCollide, forceLink, forceManyBody, forceSimulation, forceX, forceY } from 'd3-force';
import type { Graph, RunData } from '../study/report/data.js';
import { Chart } from './chart.js';
import { type Drawing, widthOf } from './drawing.js';
import { clip, counted, grouped } from './format.js';
import { Slider, tickOf, valueAt } from './moment.js';
import { Choice, Empty } from './parts.js';
import { linkTo, param } from './route.js';

type Point = { x: number; y: number };

const layouts = new WeakMap<Graph, Point[]>();

/** By every tie that the graph ever has, so that no node moves with the slider. d3-force is seeded, so the layout is always the same. */
function layoutOf(graph: Graph): Point[] {
  const known = layouts.get(graph);
  if (known) return known;
  const points = graph.nodes.map(() => ({ x: Number.NaN, y: Number.NaN }));
  const ties = graph.edges.map(([source, target]) => ({ source, target }));
  forceSimulation(points)
    .force('ties', forceLink(ties).distance(50))
    .force('apart', forceManyBody().strength(-160))
    .force('room', forceCollide(points.length > 60 ? 12 : 26))
    .force('x', forceX().strength(0.12))
    .force('y', forceY().strength(0.12))
    .stop()
    .tick(200);
  layouts.set(graph, points);
  return points;
}

/** The place among a run's groupings of the one that the address asks for. */
const groupingOf = ({ groupings }: RunData) =>
  Math.max(
    0,
    groupings.findIndex(({ by }) => by === param('by')),
  );

function drawingOf(run: RunData, graph: Graph, tick: number, width: number): Drawing {
  const isFollows = graph === run.follows;
  const grouping = groupingOf(run);
  const { by = '', groups = [] } = run.groupings[grouping] ?? {};
  const [points, height, margin] = [layoutOf(graph), width < 500 ? 360 : 480, width < 500 ? 24 : 44];
  const scaled = (axis: keyof Point, length: number) => {
    const [least, most] = [Math.min, Math.max].map((end) => end(...points.map((point) => point[axis]))) as [
      number,
      number,
    ];
    return (index: number) =>
      margin + ((length - 2 * margin) * ((points[index]?.[axis] ?? 0) - least)) / (most - least || 1);
  };
  const [xOf, yOf] = [scaled('x', width), scaled('y', height)];
  const nodes = graph.nodes.map(({ name, groups: places }, index) => ({
    name,
    group: groups[places[grouping] ?? 0],
    x: xOf(index),
    y: yOf(index),
    size: 0,
  }));
  type Node = (typeof nodes)[number];
  const edges = graph.edges
    .map(([a, b, weights]) => ({ from: nodes[a] as Node, to: nodes[b] as Node, weight: valueAt(weights, tick) ?? 0 }))
    .filter(({ weight }) => weight > 0);
  for (const { from, to, weight } of edges) for (const node of isFollows ? [to] : [from, to]) node.size += weight;
  const heaviest = edges.reduce((most, { weight }) => Math.max(most, weight), 1);
  const largest = Math.max(1, ...nodes.map(({ size }) => size));
  const radius = ({ size }: Node) => 3.5 + (width < 500 ? 5 : 9) * Math.sqrt(size / largest);
  const named: Node[] = [];
  const half = ({ name }: Node) => widthOf(clip(name, 18)) / 2 + 3;
  for (const node of nodes.toSorted((a, b) => b.size - a.size).slice(0, width < 500 ? 6 : 20)) {
    const meets = (other: Node) =>
      Math.abs(other.y - node.y) < 18 && Math.abs(other.x - node.x) < half(other) + half(node);
    if (node.x > half(node) && node.x + half(node) < width && !named.some(meets)) named.push(node);
  }
  const place = { x: 'x', y: 'y' };
  const faint = Math.min(0.3, Math.max(0.05, 80 / edges.length));
  return {
    height,
    legend: groups,
    x: { axis: null, type: 'identity' },
    y: { axis: null, type: 'identity' },
    r: { type: 'identity' },
    opacity: { type: 'identity' },
    key: [`Coloured by ${by}.`],
    rows: edges.map(({ from, to, weight }) => ({
      from: from.name,
      to: to.name,
      [`from ${by}`]: from.group,
      [`to ${by}`]: to.group,
      ...(!isFollows && { replies: weight }),
    })),
    marks: [
      link(edges, {
        x1: ({ from }) => from.x,
        y1: ({ from }) => from.y,
        x2: ({ to }) => to.x,
        y2: ({ to }) => to.y,
        strokeWidth: ({ weight }) => (isFollows ? 0.8 : 0.5 + (2.5 * weight) / heaviest),
        strokeOpacity: ({ weight }) => (isFollows ? faint : 0.08 + (0.35 * weight) / heaviest),
      }),
      dot(nodes, {
        ...place,
        r: radius,
        fill: 'group',
        stroke: 'var(--card)',
        href: ({ name }) => linkTo('agent', { name }),
        title: ({ name, group, size }) =>
          `${name} (${group}): ${isFollows ? counted(size, 'follower') : counted(size, 'reply', 'replies')} here`,
      }),
      text(named, {
        x: 'x',
        y: (node) => node.y - radius(node) - 7,
        fill: 'currentColor',
        stroke: 'var(--card)',
        pointerEvents: 'none',
        text: ({ name }) => clip(name, 18),
      }),
    ],
  };
}

function shownOf({ nodes, agents }: Graph): string {
  return nodes.length < agents ? ` It shows the ${nodes.length} agents with the most ties, of ${grouped(agents)}.` : '';
}

export function Network({ run }: { run: RunData }) {
  const tick = tickOf(run);
  const { follows, graph, groupings } = run;
  return (
    <>
      <h1>Network</h1>
      {follows.nodes.length + graph.nodes.length === 0 && <Empty>No agent has followed or answered another.</Empty>}
      {groupings.length > 1 && (
        <div class="controls">
          <Choice label="Colour" name="by" options={groupings.map(({ by }) => [by, `Colour by ${by}`])} />
        </div>
      )}
      {follows.nodes.length > 0 && (
        <div>
          <Slider {...{ run, tick }} />
          <Chart
            title={`Follow graph after tick ${tick}`}
            note={`A line joins two agents if either follows the other. A dot's size follows its followers in the graph.${shownOf(follows)}`}
            drawing={(width) => drawingOf(run, follows, tick, width)}
          />
        </div>
      )}
      {graph.nodes.length > 0 && (
        <Chart
          title="Reply graph"
          note={`A line joins two agents if either answered the other in the whole run. A dot's size follows its replies, given and got.${shownOf(graph)}`}
          drawing={(width) => drawingOf(run, graph, run.ticks, width)}
        />
      )}
    </>
  );
}
