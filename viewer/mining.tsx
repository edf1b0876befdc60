import { dot, line, ruleY } from '@observablehq/plot';
import type { MiningData } from '../study/report/data.js';
import { Chart } from './chart.js';
import { colourOf, type Drawing, LABEL_BELOW } from './drawing.js';
import { counted, figure, timeText } from './format.js';
import { wholeTicks } from './over-time.js';
import { Choice, Empty, Paged, PagedTable, Stats, Tag } from './parts.js';
import { linkTo, param } from './route.js';
import { Marked, matcher, Search } from './search.js';

/** A source may give only a day, or a time in no zone. */
function dateText(ts: string): string {
  const at = /T.*(Z|[+-]\d\d:?\d\d)$/.test(ts) ? Date.parse(ts) : Number.NaN;
  return Number.isNaN(at) ? ts.slice(0, 16).replace('T', ' ') : timeText(at);
}

function scores({ runs }: MiningData, width: number): Drawing {
  const points = runs.map((run, index) => ({
    ...run,
    number: index + 1,
    kind: run.primary_issue ? 'Partial' : 'Whole',
  }));
  const place = { x: 'number', y: 'score' };
  return {
    legend: ['Whole', 'Partial'],
    rows: points.map(({ number, ts, score, kind }) => ({ run: number, time: ts, score, result: kind })),
    x: {
      label: 'Run, in order of time',
      ...LABEL_BELOW,
      tickFormat: 'd',
      domain: [0.5, runs.length + 0.5],
      ticks: wholeTicks(runs.length, width / 60).slice(1),
    },
    y: { label: 'Score', labelArrow: 'none', domain: [0, 1], grid: true, ticks: 5 },
    marks: [
      ruleY([0], { strokeOpacity: 0.4 }),
      line(points, { ...place, stroke: colourOf(0), strokeOpacity: 0.5 }),
      dot(points, { ...place, fill: 'kind', r: 5, title: ({ ts, score }) => `${dateText(ts)}: ${figure(score)}` }),
    ],
  };
}

export function Scores({ data }: { data: MiningData }) {
  const { runs } = data;
  const sum = (stage: 'raw' | 'cited' | 'kept') => runs.reduce((all, run) => all + run[`atom_count_${stage}`], 0);
  const rows = runs.map((run, index) => [
    <a key={run.run_id} href={linkTo('atoms', { run: run.run_id })}>
      Run {index + 1}
    </a>,
    <span key="time" class="whole">
      {dateText(run.ts)}
    </span>,
    run.subject,
    run.score.toFixed(2),
    ...[run.atom_count_raw, run.atom_count_cited, run.atom_count_kept].map(figure),
    run.primary_issue ?? run.reason,
  ]);
  return (
    <>
      <h1>Scores</h1>
      <Stats
        of={[
          ['Runs', runs.length],
          ['Proposed', sum('raw')],
          ['Cited', sum('cited')],
          ['Kept', sum('kept')],
        ]}
      />
      {runs.length === 0 ? (
        <Empty>No run of "stoa mine" has finished here.</Empty>
      ) : (
        <>
          <Chart
            title="Score over time"
            note="The score is the share of proposed atoms that were kept. A partial result scores 0.5, and a run with nothing new scores 1."
            drawing={(width) => scores(data, width)}
          />
          <PagedTable
            label="Runs"
            head={['Run', 'Time', 'Subject', '#Score', '#Proposed', '#Cited', '#Kept', 'Note']}
            of={rows.reverse()}
            row={(row) => row}
          />
        </>
      )}
    </>
  );
}

/** With the lines that the source had. */
function InContext({ context }: { context: NonNullable<MiningData['runs'][number]['atoms'][number]['context']> }) {
  const { before, span, after, breaks } = context;
  const whole = (before + span + after).replace(/ /g, (space, at) => (breaks?.includes(at) ? '\n' : space));
  const end = before.length + span.length;
  return (
    <blockquote>
      {whole.slice(0, before.length)}
      <mark>{whole.slice(before.length, end)}</mark>
      {whole.slice(end)}
    </blockquote>
  );
}

export function Atoms({ data: { runs } }: { data: MiningData }) {
  const [matches, run] = [matcher(), param('run')];
  const found = runs
    .filter(({ run_id }) => run_id === (run ?? run_id))
    .flatMap(({ atoms }) => atoms)
    .filter(({ text, source_ref }) => matches(`${text} ${source_ref}`));
  const options = runs.map(({ run_id, ts }, index): [string, string] => [run_id, `Run ${index + 1}, ${dateText(ts)}`]);
  return (
    <div class="column">
      <h1>Atoms</h1>
      <div class="controls">
        <Search label="Search atoms and sources" />
        <Choice label="Run" name="run" options={[['', 'All runs'], ...options]} />
      </div>
      <p class="note" role="status">
        {counted(found.length, 'atom')}
      </p>
      <Paged of={found}>
        {(shown) =>
          shown.map(({ text, source_ref, ts, signal, context }, index) => (
            <article key={index} class="card">
              <div class="meta">
                {context && <Tag>{context.kind}</Tag>}
                {context?.speaker && <strong>{context.speaker}</strong>}
                <code>{source_ref}</code>
                {ts && <span>{dateText(ts)}</span>}
                {signal !== undefined && <span>signal {signal.toFixed(2)}</span>}
              </div>
              <p class="prose">
                <Marked text={text} />
              </p>
              {context ? (
                <InContext context={context} />
              ) : (
                <p class="note">It has no context, since it was added or changed by hand.</p>
              )}
            </article>
          ))
        }
      </Paged>
    </div>
  );
}
