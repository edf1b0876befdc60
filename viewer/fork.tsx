import type { ScaleOptions } from '@observablehq/plot';
import type { RunData, Side } from '../study/report/data.js';
import { Chart } from './chart.js';
import { overTime, type Series } from './over-time.js';
import { metricSeries } from './overview.js';
import { Empty, Table } from './parts.js';
import { linkTo } from './route.js';
import { figure, signed, tickText } from './wording.js';

function Busiest({ side, which }: { side: Side; which: 'Parent' | 'Fork' }) {
  return (
    <Table
      label={`The ${which.toLowerCase()}'s busiest threads`}
      head={[`${which}: ${side.name}`, '#Comments']}
      rows={side.busiest.map(({ id, title, comments }) => [
        which === 'Fork' ? (
          <a key={id} href={linkTo('thread', { id })}>
            {title}
          </a>
        ) : (
          title
        ),
        figure(comments),
      ])}
    />
  );
}

export function ForkView({ run: { fork, ruleBased } }: { run: RunData }) {
  if (!fork?.beside) {
    return (
      <>
        <h1>Fork and parent</h1>
        <Empty>
          {fork
            ? `This run was forked at tick ${fork.at} from the run with digest ${fork.parentDigest.slice(0, 12)}, which could not be read beside it. Give that folder with --parent.`
            : 'This run is no fork.'}
        </Empty>
      </>
    );
  }
  const { at, resampled, beside } = fork;
  const { firstDifference: first, diverged, metrics } = beside.diff;
  const chart = (title: string, series: Series[], y: ScaleOptions) => (
    <Chart {...{ title, ruleBased }} drawing={(width) => overTime(series, y, [{ tick: at, label: 'fork' }], width)} />
  );
  const both = (of: (side: Side, name: string) => Series) => [of(beside.parent, 'Parent'), of(beside.fork, 'Fork')];
  const gini = (metric: string) => both((side, name) => metricSeries(name, metric, side.metrics));
  const giniAxis = { label: 'Gini coefficient, so far', domain: [0, 1] };
  const written = both(({ activity }, name) => [name, activity.map((each) => [each.tick, each.posts + each.comments])]);
  return (
    <>
      <h1>Fork and parent</h1>
      <p class="lead">
        This run shares the past of "{beside.parent.name}" before tick {at}
        {resampled ? ', and asked the model again from there' : ''}.{' '}
        {beside.changes.length > 0 && `What it changed: ${beside.changes.join('; ')}. `}
        {first
          ? 'One pair of runs cannot tell an effect from chance; an experiment can.'
          : 'Their journals are identical.'}
      </p>
      <div class="grid">
        {chart('Writing', written, { label: 'Posts and comments in the tick' })}
        {chart('Divergence', [['Agents', diverged.map(({ tick, agents }) => [tick, agents])]], {
          label: 'Agents who have done anything different',
        })}
        {chart('Inequality of post scores', gini('scoreGini'), giniAxis)}
        {chart('Inequality of karma', gini('karmaGini'), giniAxis)}
      </div>
      {first && (
        <>
          <h2>
            The first difference: {tickText(first.tick ?? -1)}, line {first.line} of the journal
          </h2>
          <div class="grid">
            {first.events.map((event, index) => (
              <section key={index} class="card">
                <h2>{index === 0 ? 'Parent' : 'Fork'}</h2>
                <div class="text">{event}</div>
              </section>
            ))}
          </div>
        </>
      )}
      <h2>The busiest threads from tick {at} on</h2>
      <div class="grid">
        <Busiest side={beside.parent} which="Parent" />
        <Busiest side={beside.fork} which="Fork" />
      </div>
      <h2>Metrics at the end</h2>
      <Table
        label="Metrics at the end"
        head={['Metric', '#Parent', '#Fork', '#Difference']}
        rows={metrics
          .filter(({ values }) => values.some(Boolean))
          .map(({ metric, values: [was, now] }) => [
            metric,
            figure(was),
            figure(now),
            signed(was === null || now === null ? null : now - was),
          ])}
      />
    </>
  );
}
