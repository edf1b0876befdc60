import { dot, line, ruleX, ruleY, tickY } from '@observablehq/plot';
import type { ExperimentData } from '../study/report/data.js';
import { Chart, colourOf, type Drawing } from './chart.js';
import { Empty, Stats, Table } from './parts.js';
import { clip, counted, dollars, figure, signed } from './wording.js';

type Contrast = ExperimentData['contrasts'][number];

const HEIGHT = 220;

function effects(contrasts: Contrast[], baseline: string, width: number): Drawing {
  const reach = Math.max(
    ...contrasts.flatMap(({ low, high, difference }) => [low, high, difference].map((each) => Math.abs(each ?? 0))),
  );
  const longest = Math.max(...contrasts.map(({ arm }) => Math.min(arm.length, 18)));
  const colour = colourOf(0);
  return {
    ...{ height: Math.max(HEIGHT, 60 + 32 * contrasts.length), marginLeft: 24 + 7 * longest, marginRight: 24 },
    x: {
      ...{ label: `Difference from ${clip(baseline, 16)} (95% interval)`, labelAnchor: 'center', labelArrow: 'none' },
      ...{ domain: [-(reach || 1), reach || 1], nice: true, grid: true, ticks: Math.floor(width / 110) },
    },
    y: {
      label: 'Arm',
      labelAnchor: 'top',
      domain: contrasts.map(({ arm }) => arm),
      tickSize: 0,
      tickFormat: (arm) => clip(arm, 16),
    },
    marks: [
      ruleX([0], { strokeOpacity: 0.7 }),
      ruleY(contrasts, { y: 'arm', x1: 'low', x2: 'high', stroke: colour, strokeWidth: 2.5 }),
      dot(contrasts, { y: 'arm', x: 'difference', fill: colour, r: 5, title: ({ difference }) => signed(difference) }),
    ],
  };
}

function bySeed({ runs, arms }: ExperimentData, metric: string): Drawing {
  const points = runs.map(({ arm, seed, metrics }) => ({ arm, seed: `${seed}`, value: metrics[metric] }));
  const place = { x: 'arm', y: 'value' };
  return {
    height: HEIGHT,
    x: {
      type: 'band',
      label: 'Arm',
      domain: arms.map(({ arm }) => arm),
      padding: 0.5,
      tickFormat: (arm) => clip(arm, 16),
    },
    y: { label: metric, labelArrow: 'none', grid: true, nice: true, ticks: 5 },
    marks: [
      line(points, { ...place, z: 'seed', strokeOpacity: 0.2, strokeWidth: 1 }),
      dot(points, {
        ...place,
        fill: colourOf(0),
        fillOpacity: 0.7,
        title: ({ seed, value }) => `Seed ${seed}: ${figure(value)}`,
      }),
      tickY(arms, { x: 'arm', y: ({ means }) => means[metric], stroke: colourOf(1), strokeWidth: 2.5 }),
    ],
  };
}

function cells({ difference, low, high, p, note }: Omit<Contrast, 'arm'>): string[] {
  const interval = low === null ? '–' : `${figure(low)} to ${figure(high)}`;
  return [signed(difference), interval, p === null ? '–' : p < 0.001 ? '<0.001' : p.toFixed(3), note ?? ''];
}

function Metric({ data, metric }: { data: ExperimentData; metric: string }) {
  const { arms, ruleBased } = data;
  const contrasts = data.contrasts.filter((each) => each.metric === metric);
  const terms = data.effects.filter((each) => each.metric === metric).map((each) => [each.term, ...cells(each)]);
  const rows = arms.map(({ arm, means }) => {
    const contrast = contrasts.find((each) => each.arm === arm);
    return [arm, figure(means[metric]), ...(contrast ? cells(contrast) : ['', '', '', 'baseline'])];
  });
  return (
    <>
      <h2>{metric}</h2>
      <div class="grid">
        {contrasts.some(({ difference }) => difference !== null) && (
          <Chart
            title={`Effect on ${metric}`}
            ruleBased={ruleBased}
            drawing={(width) => effects(contrasts, arms[0]?.arm ?? '', width)}
          />
        )}
        {arms.some(({ means }) => typeof means[metric] === 'number') && (
          <Chart
            title={`${metric} by seed`}
            note="A line joins the runs of one seed. The bar is the arm's mean."
            ruleBased={ruleBased}
            drawing={() => bySeed(data, metric)}
          />
        )}
      </div>
      <Table label={metric} head={['Arm', '#Mean', '#Difference', '#95% interval', '#p', 'Note']} rows={rows} />
      {terms.length > 0 && (
        <Table label={`Factors of ${metric}`} head={['Term', '#Effect', '#95% interval', '#p', 'Note']} rows={terms} />
      )}
      {data.published
        .filter((each) => each.metric === metric)
        .map(({ finding, source, subjects }) => (
          <p key={finding} class="note">
            As context, from another setting: {finding} ({source}; {subjects}).
          </p>
        ))}
    </>
  );
}

export function Effects({ data }: { data: ExperimentData }) {
  const { arms, wholeSeeds, seeds, contrasts, metrics } = data;
  return (
    <>
      <h1>Effects</h1>
      <Stats
        of={[
          ['Arms', arms.length],
          ['Seeds', wholeSeeds < seeds ? `${wholeSeeds} of ${seeds}` : seeds],
          ['Metrics', metrics.length],
          ['Cost', dollars(data.costUsd)],
        ]}
      />
      {wholeSeeds === 0 && <Empty>No seed has finished in every arm, so there is nothing to compare yet.</Empty>}
      {wholeSeeds > 0 && contrasts.length > 0 && (
        <p class="lead">
          Each difference is from "{arms[0]?.arm}", paired by seed. p is Holm-corrected over{' '}
          {counted(contrasts.filter(({ p }) => p !== null).length, 'contrast')}; the intervals are not corrected.
          {data.effects.length > 0 &&
            ' The effects of the factors, each from its first level, are corrected as a family of their own.'}
        </p>
      )}
      {wholeSeeds > 0 && metrics.map((metric) => <Metric key={metric} data={data} metric={metric} />)}
    </>
  );
}

export function Arms({ data: { arms, changes } }: { data: ExperimentData }) {
  return (
    <>
      <h1>Arms</h1>
      <Table
        label="Arms"
        head={['Arm', '#Sessions', '#Failed', '#Replies', '#Refused', '#Cut off', '#Cost']}
        rows={arms.map((each) => [
          each.arm,
          ...[each.sessions, each.failedSessions, each.modelCalls, each.refusals, each.cutOff].map(figure),
          dollars(each.costUsd),
        ])}
      />
      <div class="grid">
        {changes.map(({ arm, text }) => (
          <section key={arm} class="card">
            <h2>{arm}</h2>
            <div class="text">{text || 'The scenario as it is.'}</div>
          </section>
        ))}
      </div>
    </>
  );
}
