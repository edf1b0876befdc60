// A fork beside its parent.
import type { ScaleOptions } from '@observablehq/plot';
import type { Change, EventInWords, ParentComparison, RunData, Side } from '../study/report/data.js';
import { Chart } from './chart.js';
import { placesOf } from './entry.js';
import { counted, figure, signed, tickText } from './format.js';
import { AgentLink, SessionLink } from './links.js';
import { GINI_AXIS, metricSeries, overTime, type Series } from './over-time.js';
import { Empty, Paged, PagedTable, Table } from './parts.js';
import { linkTo } from './route.js';
import { Changes } from './versions.js';

/** The page holds only the fork, so it links to what the fork has. */
function EventCard({
  run,
  event: { agent, did, item, text, detail },
  tick,
  isFork,
}: {
  run: RunData;
  event: EventInWords;
  tick: number;
  isFork: boolean;
}) {
  const isHeld = item && placesOf(run).has(item.id) && (isFork || did !== 'posted');
  const excerpt = (
    <>
      “<bdi>{item?.excerpt}</bdi>”
    </>
  );
  return (
    <section class="card deed">
      <h2>{isFork ? 'Fork' : 'Parent'}</h2>
      <p>
        {agent && <AgentLink name={agent} />} {did}{' '}
        {item && (isHeld ? <a href={linkTo('thread', { id: item.id })}>{excerpt}</a> : excerpt)}
      </p>
      {text && <blockquote>{text}</blockquote>}
      {detail && <p class="note">{detail}</p>}
      {isFork && agent && tick >= 0 && <SessionLink {...{ agent, tick }} />}
    </section>
  );
}

const sideOf = ({ isOfParent }: Pick<Change, 'isOfParent'>) => (isOfParent ? 'Parent' : 'Fork');

function WhatChanged({ beside: { changes, texts } }: { beside: ParentComparison }) {
  return (
    <>
      <h2>What was changed</h2>
      {changes.length + texts.length === 0 && <p class="lead">No setting, agent, soul or memory.</p>}
      <PagedTable
        label="Changes"
        head={['When', 'Run', 'Change', 'From', 'To']}
        of={changes}
        name="changes"
        row={(change) => [
          <span key="tick" class="whole">
            {tickText(change.tick)}
          </span>,
          sideOf(change),
          ...[change.what, change.from, change.to].map(
            (text, index) =>
              text && (
                <div key={index} class="cell">
                  {text}
                </div>
              ),
          ),
        ]}
      />
      <Paged of={texts} step={3} name="texts">
        {(shown) =>
          shown.map((change, index) => (
            <section key={index} class="card">
              <h2>
                {change.what}, in the {sideOf(change).toLowerCase()}, {tickText(change.tick)}
              </h2>
              <Changes {...change} />
            </section>
          ))
        }
      </Paged>
    </>
  );
}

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

export function ForkView({ run }: { run: RunData }) {
  const { fork } = run;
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
  const { first, diverged, metrics, unmeasured } = beside;
  const shared = Math.min(beside.parent.ticks, beside.fork.ticks);
  const chart = (title: string, series: Series[], y: ScaleOptions) => (
    <Chart title={title} drawing={(width) => overTime(series, y, [{ tick: at, label: 'fork' }], width)} />
  );
  const both = (of: (side: Side, name: string) => Series) => [of(beside.parent, 'Parent'), of(beside.fork, 'Fork')];
  const gini = (metric: string) => both((side, name) => metricSeries(name, metric, side.metrics));
  const written = both(({ activity }, name) => [name, activity.map((each) => [each.tick, each.posts + each.comments])]);
  return (
    <>
      <h1>Fork and parent</h1>
      <p class="lead">
        This run shares the past of "{beside.parent.name}" before tick {at}
        {resampled ? ', and asked the model again from there' : ''}.{' '}
        {beside.parent.ticks !== beside.fork.ticks &&
          `The parent has ${counted(beside.parent.ticks, 'tick')} and the fork ${beside.fork.ticks}, so they are compared over the first ${shared}. `}
        {first
          ? 'One pair of runs cannot tell an effect from chance; an experiment can.'
          : 'In the ticks that both have, their journals are identical.'}
      </p>
      <WhatChanged beside={beside} />
      <div class="grid">
        {chart('Writing', written, { label: 'Posts and comments in the tick' })}
        {chart('Divergence', [['Agents', diverged.map(({ tick, agents }) => [tick, agents])]], {
          label: 'Agents who have done anything different',
        })}
        {chart('Inequality of post scores', gini('scoreGini'), GINI_AXIS)}
        {chart('Inequality of karma', gini('karmaGini'), GINI_AXIS)}
      </div>
      {first && (
        <>
          <h2>
            The first difference: {tickText(first.tick)}, line {first.line} of the journal
          </h2>
          <div class="grid">
            {first.events.map((event, index) => (
              <EventCard key={index} {...{ run, event }} tick={first.tick} isFork={index === 1} />
            ))}
          </div>
        </>
      )}
      <h2>The busiest threads from tick {at} on</h2>
      <div class="grid">
        <Busiest side={beside.parent} which="Parent" />
        <Busiest side={beside.fork} which="Fork" />
      </div>
      <h2>Metrics after {counted(shared, 'tick')}</h2>
      <Table
        label="Metrics"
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
      {unmeasured.map(({ metric, reason }) => (
        <p key={metric} class="note">
          {metric} is not compared. {reason}
        </p>
      ))}
    </>
  );
}
