import type { RunData } from '../study/report/data.js';
import { Chart } from './chart.js';
import { figure } from './format.js';
import { Marks } from './marks.js';
import { marksOf, overTime } from './over-time.js';
import { Table } from './parts.js';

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
