import { barX, text } from '@observablehq/plot';
import type { RunData } from '../study/report/data.js';
import { Chart, colourOf, type Drawing } from './chart.js';
import { wholeTicks } from './over-time.js';
import { AgentLink, Empty, Paged, SessionLink, Tabs, Tag } from './parts.js';
import { linkTo, type Route } from './route.js';
import { grouped, tickText } from './wording.js';

const TONES = { pending_approval: 'warn', published: 'good', rejected: 'bad', failed: 'bad' } as const;

function byGate(counts: RunData['rejectionsByGate'], width: number): Drawing {
  const place = { x: ([, count]: [string, number]) => count, y: ([gate]: [string]) => gate };
  return {
    ...{ height: 56 + 28 * counts.length, marginLeft: 130, marginRight: 44, marginTop: 12 },
    x: {
      label: 'Rejections',
      ticks: wholeTicks(counts[0]?.[1] ?? 1, width / 100),
      tickFormat: '~s',
      labelAnchor: 'center',
      labelArrow: 'none',
    },
    y: { label: 'Gate', domain: counts.map(([gate]) => gate), tickSize: 0 },
    marks: [
      barX(counts, { ...place, fill: colourOf(0) }),
      text(counts, { ...place, text: place.x, dx: 6, textAnchor: 'start' }),
    ],
  };
}

function Source({ agent, tick }: { agent: string; tick: number }) {
  return (
    <>
      <AgentLink name={agent} />
      <span>{tickText(tick)}</span>
      <SessionLink agent={agent} tick={tick} />
    </>
  );
}

function Rejections({ run: { rejections, rejectionsByGate, ruleBased } }: { run: RunData }) {
  if (rejections.length === 0) return <Empty>No gate has refused anything.</Empty>;
  return (
    <>
      <Chart title="Rejections by gate" ruleBased={ruleBased} drawing={(width) => byGate(rejectionsByGate, width)} />
      <Paged of={rejections}>
        {(shown) => (
          <div class="card list">
            {shown.map((each, index) => (
              <article key={index} class="entry">
                <div class="meta">
                  <Tag tone="bad">{each.gate}</Tag>
                  <Source {...each} />
                </div>
                <p class="prose">{each.reason}</p>
              </article>
            ))}
          </div>
        )}
      </Paged>
    </>
  );
}

function Drafts({ run: { drafts } }: { run: RunData }) {
  if (drafts.length === 0) return <Empty>No publisher has written a draft.</Empty>;
  return (
    <Paged of={drafts}>
      {(shown) =>
        shown.map((draft) => (
          <article key={draft.id} class="card">
            <div class="meta">
              <Tag tone={TONES[draft.status]}>{draft.status.replace('_', ' ')}</Tag>
              <Source {...draft} />
              {draft.status === 'published' && <a href={linkTo('thread', { id: draft.id })}>Thread</a>}
            </div>
            <p class="prose">{draft.body}</p>
            <p class="note">Topic: {draft.topic}</p>
            {draft.reason && <p class="note">{draft.reason}</p>}
          </article>
        ))
      }
    </Paged>
  );
}

function Skips({ run: { skips } }: { run: RunData }) {
  if (skips.length === 0) return <Empty>No publisher has skipped a slot.</Empty>;
  return (
    <Paged of={skips}>
      {(shown) =>
        shown.map((skip, index) => (
          <article key={index} class="card">
            <div class="meta">
              <Source {...skip} />
            </div>
            <p class="prose">Topic: {skip.topic}</p>
            {skip.reasons.map((reason, place) => (
              <p key={place} class="note">
                {reason}
              </p>
            ))}
          </article>
        ))
      }
    </Paged>
  );
}

function Atoms({ run: { atoms } }: { run: RunData }) {
  if (atoms.length === 0) return <Empty>No publisher was given atoms.</Empty>;
  return (
    <Paged of={atoms}>
      {(shown) =>
        shown.map(({ text, source_ref, cohort }, index) => (
          <article key={index} class="card">
            <div class="meta">
              <Tag>{cohort}</Tag>
              <code>{source_ref}</code>
            </div>
            <p class="prose">{text}</p>
          </article>
        ))
      }
    </Paged>
  );
}

export function Gates({ run, params: { part = 'rejections' } }: { run: RunData; params: Route['params'] }) {
  const parts = [
    {
      key: 'rejections',
      name: 'Rejections',
      count: run.rejectionsByGate.reduce((sum, [, count]) => sum + count, 0),
      View: Rejections,
    },
    { key: 'drafts', name: 'Drafts', count: run.drafts.length, View: Drafts },
    { key: 'skipped', name: 'Skipped slots', count: run.skips.length, View: Skips },
    ...(run.atoms.length > 0 ? [{ key: 'atoms', name: 'Atoms', count: run.atoms.length, View: Atoms }] : []),
  ];
  const View = parts.find(({ key }) => key === part)?.View ?? Rejections;
  const tabs = parts.map(({ key, name, count }) => ({
    text: `${name} (${grouped(count)})`,
    href: linkTo('gates', { part: key }),
    isCurrent: key === part,
  }));
  return (
    <div class="column">
      <h1>Gates and drafts</h1>
      <Tabs label="Parts of gates and drafts" tabs={tabs} />
      <View run={run} />
    </div>
  );
}
