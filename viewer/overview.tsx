import type { ScaleOptions } from '@observablehq/plot';
import type { Activity, RunData } from '../study/report/data.js';
import { Chart } from './chart.js';
import { type Marker, overTime, type Series } from './over-time.js';
import { Empty, Paged, Stats, Table } from './parts.js';
import { ReplyGraph } from './reply-graph.js';
import { linkTo } from './route.js';
import { counted, dollars } from './wording.js';

const GINIS = { activityGini: 'Writing', scoreGini: 'Post scores', karmaGini: 'Karma', followerGini: 'Followers' };
const COUNTS = { sessions: 'Sessions', posts: 'Posts', comments: 'Comments', votes: 'Votes' } as const;
/** More dashed lines than this would hide the chart. The table has them all. */
const MOST_MARKERS = 20;

export function metricSeries(name: string, metric: string, metrics: RunData['metrics']): Series {
  return [name, metrics.map(({ tick, values }) => [tick, values[metric] ?? null])];
}

export function Overview({ run }: { run: RunData }) {
  const { activity, metrics, spend, ruleBased, fork } = run;
  const marks = [...run.marks, ...(fork ? [{ tick: fork.at, summary: 'The fork leaves its parent.' }] : [])];
  const marked = [...new Set(marks.map(({ tick }) => tick))].sort((a, b) => a - b);
  const markers: Marker[] = marked.slice(0, MOST_MARKERS).map((tick, index) => ({ tick, label: `${index + 1}` }));
  const chart = (title: string, series: Series[], y: ScaleOptions, note?: string) => (
    <Chart {...{ title, note, ruleBased }} key={title} drawing={(width) => overTime(series, y, markers, width)} />
  );
  const counts = Object.entries(COUNTS) as [keyof Activity, string][];
  const sum = (key: keyof Activity) => activity.reduce((all, each) => all + each[key], 0);
  let usd = 0;
  const costs = spend.map(({ tick, usd: more }): [number, number] => {
    usd += more;
    return [tick, usd];
  });
  const unpriced = spend.reduce((all, each) => all + each.unpricedCalls, 0);
  const probes = Object.keys(metrics[0]?.values ?? {}).filter((name) => name.startsWith('probe.'));
  return (
    <>
      <h1>Overview</h1>
      <Stats
        of={[
          ['Agents', run.agentCount],
          ['Ticks', run.status === 'done' ? run.ticks : `${run.ticks} of ${run.plannedTicks}`],
          ...counts.map(([key, label]): [string, number] => [label, sum(key)]),
          ['Cost', unpriced > 0 && usd === 0 ? 'unknown' : dollars(usd)],
        ]}
      />
      {run.ticks === 0 && <Empty>No tick of this run has finished, so there is nothing to chart.</Empty>}
      {run.ticks > 0 && sum('sessions') === 0 && <Empty>No agent has woken in this run.</Empty>}
      {marks.length > 0 && (
        <Paged of={marks.toSorted((a, b) => a.tick - b.tick)} step={5}>
          {(shown) => (
            <Table
              label="Interventions"
              head={['Mark', 'From', 'Intervention']}
              rows={shown.map(({ tick, summary }) => [
                markers.find((each) => each.tick === tick)?.label,
                <a key="tick" class="whole" href={linkTo('forum', { tick })}>
                  tick {tick}
                </a>,
                summary,
              ])}
            />
          )}
        </Paged>
      )}
      <div class="grid">
        {sum('sessions') > 0 &&
          chart(
            'Activity',
            counts.map(([key, label]) => [label, activity.map((each) => [each.tick, each[key]])]),
            { label: 'Number in the tick' },
            `A tick is ${counted(run.tickMinutes, 'minute')} of simulated time.`,
          )}
        {sum('sessions') > 0 &&
          metrics.length > 0 &&
          chart(
            'Inequality',
            Object.entries(GINIS).map(([metric, name]) => metricSeries(name, metric, metrics)),
            { label: 'Gini coefficient, so far', domain: [0, 1] },
            'At 0 all have the same, and near 1 one has everything.',
          )}
        {spend.length > 0 &&
          chart(
            'Cost',
            [['Cost', costs]],
            { label: 'US dollars, so far', domain: [0, usd || 1], nice: true },
            unpriced > 0 ? `It leaves out ${counted(unpriced, 'call')} with no known price.` : undefined,
          )}
        {spend.length > 0 &&
          chart(
            'Cache use',
            [
              [
                'Cached',
                spend.map((each) => [
                  each.tick,
                  each.inputTokens ? (100 * each.cachedTokens) / each.inputTokens : null,
                ]),
              ],
            ],
            { label: 'Input tokens read from cache (%)', domain: [0, 100] },
          )}
        {probes.map((metric) =>
          chart(`Probe: ${metric.slice('probe.'.length, -'.mean'.length)}`, [metricSeries('Mean', metric, metrics)], {
            label: 'Mean answer at the latest asking',
          }),
        )}
      </div>
      {run.graph.nodes.length > 0 && <ReplyGraph graph={run.graph} ruleBased={ruleBased} />}
      {run.ticks > 0 && spend.length === 0 && (
        <p class="note">This run paid for no reply, so it has no cost or cache use to chart.</p>
      )}
    </>
  );
}
