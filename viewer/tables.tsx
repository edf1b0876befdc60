import type { RunData } from '../study/report/data.js';
import { Chart } from './chart.js';
import { placesOf } from './entry.js';
import { Marks } from './marks.js';
import { marksOf, overTime } from './over-time.js';
import { Empty, PagedTable, Table } from './parts.js';
import { linkTo } from './route.js';
import { clip, counted, figure } from './wording.js';

const LONGEST_CELL = 300;

/** The metrics of the scenario, of plugins and of the microblog. */
export function Metrics({ run }: { run: RunData }) {
  const { outcomes } = run;
  const { markers } = marksOf(run);
  const hasFault = outcomes.some(({ fault }) => fault);
  return (
    <>
      <h1>Metrics</h1>
      <Table
        label="Metrics"
        head={['Metric', '#At the end', ...(hasFault ? ['Note'] : [])]}
        rows={outcomes.map(({ name, points, fault }) => [
          name,
          figure(fault ? null : points.at(-1)?.[1]),
          ...(hasFault ? [fault] : []),
        ])}
      />
      {hasFault && <p class="lead">A plugin's metric needs its file: give that with --plugin.</p>}
      <div class="grid">
        {outcomes
          .filter(({ points }) => points.some(([, value]) => value !== null))
          .map(({ name, points }) => (
            <Chart
              key={name}
              title={name}
              drawing={(width) => overTime([[name, points]], { label: 'So far' }, markers, width)}
            />
          ))}
      </div>
      <Marks run={run} />
    </>
  );
}

export function Tables({ run }: { run: RunData }) {
  const { tables } = run;
  const cellOf = (text: string) =>
    placesOf(run).has(text) ? (
      <a class="whole" href={linkTo('thread', { id: text })}>
        {text.slice(0, 8)}
      </a>
    ) : (
      clip(text, LONGEST_CELL)
    );
  return (
    <>
      <h1>Tables</h1>
      {tables.length === 0 && <Empty>No plugin has a table or an event here.</Empty>}
      {tables.map(({ name, columns, rows }, index) => (
        <div key={name}>
          <h2>
            {name} <span class="note">{counted(rows.length, 'row')}</span>
          </h2>
          <PagedTable
            {...{ label: name, of: rows, step: 20, name: `show${index}`, empty: 'It has no rows.' }}
            head={columns.map((column, place) =>
              rows.every((row) => typeof (row[place] ?? 0) === 'number') ? `#${column}` : column,
            )}
            row={(row) => row.map((cell) => cellOf(String(cell ?? '')))}
          />
        </div>
      ))}
    </>
  );
}
