// What the gates refused, and publishers' drafts, skipped slots and atoms.
import { ruleY, text } from '@observablehq/plot';
import type { Draft, RunData } from '../study/report/data.js';
import { Chart } from './chart.js';
import { colourOf, type Drawing, inRows, LABEL_BELOW } from './drawing.js';
import { Original } from './entry.js';
import { counted, grouped, tickText } from './format.js';
import { AgentLink, Command, folderOf, SessionLink } from './links.js';
import { wholeTicks } from './over-time.js';
import { Choice, Empty, List, Parts, Tag } from './parts.js';
import { linkTo, param } from './route.js';

function byGate(counts: RunData['rejectionsByGate'], width: number): Drawing {
  const rows = counts.map(([gate, rejections]) => ({ gate, rejections }));
  const { marks, ...frame } = inRows(
    rows.map(({ gate }) => gate),
    width,
    26,
  );
  const place = { x: 'rejections', y: (_: unknown, row: number) => row };
  return {
    ...frame,
    rows,
    marginRight: 44,
    x: { label: 'Rejections', ticks: wholeTicks(counts[0]?.[1] ?? 1, width / 100), tickFormat: '~s', ...LABEL_BELOW },
    marks: [
      marks,
      ruleY(rows, { x1: 0, x2: place.x, y: place.y, stroke: colourOf(0), strokeWidth: 16 }),
      text(rows, { ...place, text: place.x, dx: 6, textAnchor: 'start' }),
    ],
  };
}

function Origin({ agent, tick }: { agent: string; tick: number }) {
  return (
    <>
      <AgentLink name={agent} />
      <span>{tickText(tick)}</span>
      <SessionLink agent={agent} tick={tick} />
    </>
  );
}

function Rejections({ run: { rejections, rejectionsByGate, hasTranscripts } }: { run: RunData }) {
  if (rejections.length === 0) return <Empty>No gate has refused anything.</Empty>;
  const gates = rejectionsByGate.map(([gate, count]): [string, string] => [gate, `${gate} (${grouped(count)})`]);
  const missing = hasTranscripts
    ? 'The transcript does not show which text this was.'
    : 'This run kept no transcripts, and so no refused text.';
  return (
    <>
      <Chart title="Rejections by gate" drawing={(width) => byGate(rejectionsByGate, width)} />
      <div class="controls">
        <Choice label="Gate" name="gate" options={[['', 'All gates'], ...gates]} />
      </div>
      <List of={rejections.filter(({ gate }) => gate === (param('gate') ?? gate))}>
        {(each, index) => (
          <article key={index} class="entry">
            <div class="meta">
              <Tag tone="bad">{each.gate}</Tag>
              <Origin {...each} />
            </div>
            {each.draft === undefined ? <p class="note">{missing}</p> : <blockquote>{each.draft}</blockquote>}
            <p class="prose">{each.reason}</p>
            {each.isUntold && <p class="note">This was its last try, so no prompt told it the reason.</p>}
          </article>
        )}
      </List>
    </>
  );
}

const STATUSES = {
  pending_approval: ['waiting', 'warn'],
  decided: ['decided', 'warn'],
  published: ['published', 'good'],
  rejected: ['rejected', 'bad'],
  failed: ['failed', 'bad'],
} as const;

const statusOf = ({ status, decision }: Draft) => (decision ? 'decided' : status);

function Drafts({ run }: { run: RunData }) {
  const { drafts } = run;
  if (drafts.length === 0) return <Empty>No publisher has written a draft.</Empty>;
  const withStatus = (wanted?: string) => drafts.filter((draft) => !wanted || statusOf(draft) === wanted);
  const options = Object.entries(STATUSES).map(([key, [text]]): [string, string] => [
    key,
    `Only ${text} (${withStatus(key).length})`,
  ]);
  const { path, where } = folderOf(run);
  return (
    <>
      <div class="controls">
        <p class="note" role="status">
          {counted(drafts.length, 'draft')}, {grouped(withStatus('pending_approval').length)} waiting for approval.
        </p>
        <Choice label="Status" name="status" options={[['', 'All drafts'], ...options]} />
      </div>
      <List of={withStatus(param('status'))} empty="No draft has this status.">
        {(draft) => (
          <article key={draft.id} class="entry">
            <div class="meta">
              <code>{draft.id.slice(0, 8)}</code>
              <Tag tone={STATUSES[statusOf(draft)][1]}>
                {draft.decision ? `${draft.decision}, once the run goes on` : STATUSES[draft.status][0]}
              </Tag>
              <Origin {...draft} />
              {draft.status === 'published' && <a href={linkTo('thread', { id: draft.id })}>Thread</a>}
            </div>
            <p class="prose">{draft.body}</p>
            <Original of={draft} />
            <p class="note">
              Topic: <bdi>{draft.topic}</bdi>
            </p>
            {draft.reason && <p class="note">{draft.reason}</p>}
            {statusOf(draft) === 'pending_approval' && (
              <p class="note">
                To approve it{where}: <Command words={['drafts', path, '--approve', draft.id.slice(0, 8)]} />
              </p>
            )}
          </article>
        )}
      </List>
    </>
  );
}

function Skips({ run: { skips } }: { run: RunData }) {
  return (
    <List of={skips} empty="No publisher has skipped a slot.">
      {(skip, index) => (
        <article key={index} class="entry">
          <div class="meta">
            <Origin {...skip} />
          </div>
          <p class="prose">
            Topic: <bdi>{skip.topic}</bdi>
          </p>
          {skip.reasons.map((reason, place) => (
            <p key={place} class="note">
              {reason}
            </p>
          ))}
        </article>
      )}
    </List>
  );
}

function Atoms({ run: { atoms } }: { run: RunData }) {
  return (
    <List of={atoms} empty="No publisher was given atoms.">
      {({ text, source_ref, cohort }, index) => (
        <article key={index} class="entry">
          <div class="meta">
            <Tag>{cohort}</Tag>
            <code>{source_ref}</code>
          </div>
          <p class="prose">{text}</p>
        </article>
      )}
    </List>
  );
}

export function Gates({ run }: { run: RunData }) {
  const parts = [
    ['rejections', 'Rejections', run.rejectionsByGate.reduce((sum, [, count]) => sum + count, 0), Rejections],
    ['drafts', 'Drafts', run.drafts.length, Drafts],
    ['skipped', 'Skipped slots', run.skips.length, Skips],
    ['atoms', 'Atoms', run.atoms.length, Atoms],
  ] as const;
  return (
    <div class="column">
      <h1>Gates and drafts</h1>
      <Parts
        label="Parts of gates and drafts"
        view="gates"
        parts={parts
          .filter(([key, , count]) => key !== 'atoms' || count > 0)
          .map(([key, name, count, View]) => [key, `${name} (${grouped(count)})`, <View key={key} run={run} />])}
      />
    </div>
  );
}
