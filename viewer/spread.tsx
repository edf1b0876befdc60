// How something went from agent to agent: a post by reposts, or an idea that agents wrote again.
// Each is drawn as a tree, above a table of who, through whom and when.
import { dot, link, text } from '@observablehq/plot';
import type { RunData, SpreadStep, Thread } from '../study/report/data.js';
import { Chart } from './chart.js';
import { colourOf, type Drawing, LABEL_BELOW, widthOf } from './drawing.js';
import { clip, tickText } from './format.js';
import { AgentLink } from './links.js';
import { Slider, tickOf } from './moment.js';
import { wholeTicks } from './over-time.js';
import { Choice, Empty, PagedTable, Stats } from './parts.js';
import { linkTo, param } from './route.js';

const NAME_LENGTH = 15;
const NAME_SIZE = 11;
/** A tree with more leaves has no row for each name. */
const MOST_ROWS = 40;

interface Node extends Omit<SpreadStep, 'parent'> {
  parent?: Node;
  /** The rows that it and all below it take, and the first of them. */
  leaves: number;
  top: number;
}

/** The words in which a cascade and an idea differ. */
interface Wording {
  title: string;
  note: string;
  /** Such as `Author` and `Reposted`. */
  root: string;
  did: string;
  steps: string;
}

/** Laid out whole, so that no node moves as the tree grows. A step always comes after its parent. */
function layOut(steps: SpreadStep[]): Node[] {
  const nodes: Node[] = [];
  for (const step of steps) nodes.push({ ...step, parent: nodes[step.parent], leaves: 0, top: 0 });
  for (const node of nodes.toReversed()) {
    node.leaves ||= 1;
    if (node.parent) node.parent.leaves += node.leaves;
  }
  const free = new Map<Node | undefined, number>();
  for (const node of nodes) {
    node.top = free.get(node.parent) ?? node.parent?.top ?? 0;
    free.set(node.parent, node.top + node.leaves);
  }
  return nodes;
}

const rowOf = ({ top, leaves }: Node) => top + leaves / 2;
const nameOf = ({ agent }: Node) => clip(agent, NAME_LENGTH);

/** Those whose names fit beside each other, first those who passed it on most widely. The sizes are in pixels. */
function named(nodes: Node[], stepWidth: number, rowHeight: number): Node[] {
  const chosen: Node[] = [];
  const half = (node: Node) => widthOf(nameOf(node), NAME_SIZE) / 2 + 3;
  for (const node of nodes.toSorted((a, b) => b.leaves - a.leaves).slice(0, 4 * MOST_ROWS)) {
    const meets = (other: Node) =>
      Math.abs(rowOf(other) - rowOf(node)) * rowHeight < NAME_SIZE + 4 &&
      Math.abs(other.depth - node.depth) * stepWidth < half(other) + half(node);
    // In a crowded tree, a leaf's name would cover the leaves above it.
    if ((rowHeight > 2 * NAME_SIZE || node.leaves > 2) && !chosen.some(meets)) chosen.push(node);
  }
  return chosen;
}

function drawingOf(all: Node[], nodes: Node[], tick: number, { root, did, steps }: Wording, width: number): Drawing {
  const leaves = all.reduce((sum, node) => sum + (node.parent ? 0 : node.leaves), 0) || 1;
  const deepest = all.reduce((most, { depth }) => Math.max(most, depth), 1);
  const height = leaves <= MOST_ROWS ? 26 * leaves : Math.min(10 * leaves + 60, 520);
  const place = { x: 'depth', y: rowOf };
  return {
    symbols: [
      [root, 'dot', colourOf(2)],
      [`${did} earlier`, 'dot', colourOf(0)],
      [`${did} in tick ${tick}`, 'dot', colourOf(1)],
    ],
    height: 70 + height,
    marginLeft: 48,
    marginRight: 48,
    marginTop: 20,
    rows: nodes.map(({ agent, parent, via = parent?.agent, depth, tick, channel }) => ({
      agent,
      via,
      depth,
      tick,
      ...(channel && { channel }),
    })),
    x: { label: steps, domain: [0, deepest], ticks: wholeTicks(deepest, width / 50), tickFormat: 'd', ...LABEL_BELOW },
    y: { axis: null, domain: [leaves, 0] },
    marks: [
      link(
        nodes.filter(({ parent }) => parent),
        {
          x1: ({ parent }) => parent.depth,
          y1: ({ parent }) => rowOf(parent),
          x2: 'depth',
          y2: rowOf,
          curve: 'bump-x',
          strokeOpacity: 0.3,
        },
      ),
      dot(nodes, {
        ...place,
        r: leaves > 100 ? 2.5 : 4.5,
        fill: (node) => colourOf(node.parent ? Number(node.tick >= tick) : 2),
        href: ({ agent }) => linkTo('agent', { name: agent }),
        title: (node) => `${node.agent}, ${tickText(node.tick)}`,
      }),
      text(named(nodes, (width - 96) / deepest, height / leaves), {
        ...place,
        dy: -11,
        fontSize: NAME_SIZE,
        fill: 'currentColor',
        stroke: 'var(--card)',
        pointerEvents: 'none',
        text: nameOf,
      }),
    ],
  };
}

/** As it stood at the end of `tick`. `name` is the key of the address under which its table is paged. */
function Spread(props: { steps: SpreadStep[]; tick: number; until?: number; name: string; wording: Wording }) {
  const { steps, tick, until = tick, name, wording } = props;
  const all = layOut(steps);
  const nodes = all.filter((node) => node.tick <= until);
  const hasChannels = steps.some(({ channel }) => channel);
  return (
    <>
      <Chart {...wording} drawing={(width) => drawingOf(all, nodes, tick, wording, width)} />
      <PagedTable
        label={`${wording.title}, by agent`}
        head={['Who', 'Through whom', 'When', ...(hasChannels ? ['Channel'] : []), '#Steps']}
        of={nodes}
        step={15}
        name={name}
        row={({ agent, parent, via = parent?.agent, tick, channel, depth }) => [
          <AgentLink key="who" name={agent} />,
          via ?? '–',
          tickText(tick),
          ...(hasChannels ? [channel] : []),
          depth,
        ]}
      />
    </>
  );
}

/** How a post had spread by the end of a tick. */
export function Cascade({ thread, tick }: { thread: Thread; tick: number }) {
  const steps = [
    { agent: thread.author, tick: thread.tick, parent: -1, depth: 0 },
    ...(thread.reposts ?? []).map((repost) => ({ ...repost, parent: repost.parent + 1 })),
  ];
  const breadths: number[] = [];
  for (const step of steps) if (step.tick <= tick) breadths[step.depth] = (breadths[step.depth] ?? 0) + 1;
  const wording = {
    title: `Cascade after tick ${tick}`,
    note: `How the post ${thread.name ?? thread.id.slice(0, 8)} spread. A line leads to each reposter from the one through whom it came. The size counts the author.`,
    root: 'Author',
    did: 'Reposted',
    steps: 'Steps from the author',
  };
  return (
    <>
      <Stats
        of={[
          ['Size', breadths.reduce((sum, count) => sum + count)],
          ['Depth', breadths.length - 1],
          ['Breadth', Math.max(...breadths)],
        ]}
      />
      <Spread {...{ steps, tick, wording }} name="reposters" />
    </>
  );
}

/** Who had written an idea by the end of a tick, and from whom each had it. */
export function Ideas({ run }: { run: RunData }) {
  const idea = run.ideas.find(({ name }) => name === param('idea')) ?? run.ideas[0];
  if (!idea)
    return [<h1 key="title">Ideas</h1>, <Empty key="none">No agent wrote an idea that this run follows.</Empty>];
  const tick = tickOf(run);
  // A probe that is asked after the last tick belongs to the end of the run.
  const until = tick < run.ticks - 1 ? tick : run.ticks;
  const wording = {
    title: `Adoption of ${idea.name} after tick ${tick}`,
    note: 'A line leads to each agent from the author of the last such text that it had been shown. The texts are model-labelled.',
    root: 'Not through an earlier adopter',
    did: 'Wrote it',
    steps: 'Steps from a first adopter',
  };
  return (
    <>
      <h1>Ideas</h1>
      {run.ideas.length > 1 && (
        <div class="controls start">
          <Choice label="Idea" name="idea" options={run.ideas.map(({ name }) => [name, name])} />
        </div>
      )}
      <Slider {...{ run, tick }} />
      <Spread steps={idea.steps} {...{ tick, until, wording }} name="adopters" />
    </>
  );
}
