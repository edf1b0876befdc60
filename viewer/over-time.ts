// Lines over a run's ticks, with a marker at each intervention.
import { dot, line, pointer, ruleX, ruleY, type ScaleOptions, text, tip } from '@observablehq/plot';
import type { RunData } from '../study/report/data.js';
import type { Drawing } from './drawing.js';
import { LABEL_BELOW } from './drawing.js';
import { clip, figure } from './format.js';

export type Series = [name: string, points: [tick: number, value: number | null][]];

/** A dashed line, with a short label above it. */
export interface Marker {
  tick: number;
  label: string;
  /** What happened there, for a figure that is saved. */
  summary?: string;
}

/** Ticks for an axis of whole numbers from 0, which must never show a half. */
export function wholeTicks(last: number, most: number): number[] {
  const rough = Math.max(1, last / Math.max(1, most));
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * ([1, 2, 5].find((each) => each * power >= rough) ?? 10);
  return Array.from({ length: Math.floor(last / step) + 1 }, (_, index) => index * step);
}

/** Lines over ticks. `tickLabel` says what a tick on the axis means. */
export function overTime(
  series: Series[],
  y: ScaleOptions,
  markers: Marker[],
  width: number,
  tickLabel = 'Tick',
): Drawing {
  const points = series.flatMap(([name, values]) => values.map(([tick, value]) => ({ name, tick, value })));
  const last = [...points, ...markers].reduce((most, { tick }) => Math.max(most, tick), 1);
  const top = points.reduce((most, { value }) => Math.max(most, value ?? 0), 0);
  const isWhole = points.every(({ value }) => value === null || (Number.isInteger(value) && value >= 0));
  const counts = isWhole &&
    !y.domain && { domain: [0, Math.max(1, top)], ticks: wholeTicks(Math.max(1, top), 6), tickFormat: '~s' };
  const place = { x: 'tick', y: 'value' };
  const title = ({ name, tick, value }: (typeof points)[number]) => `${name}: ${figure(value)}\ntick ${tick}`;
  return {
    legend: series.map(([name]) => name),
    rows: points.map(({ name, tick, value }) => ({ series: name, tick, value })),
    key: markers.flatMap(({ tick, label, summary }) => (summary ? `${label}, at tick ${tick}: ${summary}` : [])),
    marginTop: markers.length > 0 ? 40 : 28,
    x: { label: tickLabel, domain: [0, last], ticks: wholeTicks(last, width / 60), tickFormat: 'd', ...LABEL_BELOW },
    y: { grid: true, ticks: 5, labelArrow: 'none', nice: !counts && !y.domain, ...counts, ...y },
    marks: [
      ruleY([y.domain ? Math.min(...y.domain) : 0], { strokeOpacity: 0.4 }),
      ruleX(markers, { x: 'tick', strokeDasharray: '4 3', strokeOpacity: 0.6 }),
      text(markers, { x: 'tick', text: 'label', frameAnchor: 'top', dy: -15, fontWeight: 600 }),
      line(
        points.filter(({ value }) => value !== null),
        { ...place, z: 'name', stroke: 'name', strokeWidth: last > 100 ? 1.25 : 2 },
      ),
      // A line through a single point would not show.
      series.every(([, values]) => values.filter(([, value]) => value !== null).length < 16)
        ? dot(points, { ...place, fill: 'name', r: 3 })
        : null,
      tip(points, pointer({ ...place, title })),
    ],
  };
}

/** More dashed lines than this would hide a chart. */
const MOST_MARKERS = 20;

/** A run's interventions and the start of a fork, in order. Those of one tick share a marker. */
export function marksOf({ marks, fork }: RunData): { marks: RunData['marks']; markers: Marker[] } {
  const all = [...marks, ...(fork ? [{ tick: fork.at, summary: 'The fork leaves its parent.' }] : [])].sort(
    (a, b) => a.tick - b.tick,
  );
  const markers = [...new Set(all.map(({ tick }) => tick))].slice(0, MOST_MARKERS).map((tick, index) => ({
    tick,
    label: `${index + 1}`,
    summary: clip(all.flatMap((each) => (each.tick === tick ? each.summary : [])).join('; '), 200),
  }));
  return { marks: all, markers };
}

export const GINI_AXIS = { label: 'Gini coefficient, so far', domain: [0, 1] };

export function metricSeries(name: string, metric: string, metrics: RunData['metrics']): Series {
  return [name, metrics.map(({ tick, values }) => [tick, values[metric] ?? null])];
}
