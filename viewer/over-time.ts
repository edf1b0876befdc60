import { dot, line, pointer, ruleX, ruleY, type ScaleOptions, text, tip } from '@observablehq/plot';
import type { Drawing } from './chart.js';
import { figure } from './wording.js';

export type Series = [name: string, points: [tick: number, value: number | null][]];

/** A dashed line, with a short label above it. */
export interface Marker {
  tick: number;
  label: string;
}

/** Ticks for an axis of whole numbers from 0, which must never show a half. */
export function wholeTicks(last: number, most: number): number[] {
  const rough = Math.max(1, last / Math.max(1, most));
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * ([1, 2, 5].find((each) => each * power >= rough) ?? 10);
  return Array.from({ length: Math.floor(last / step) + 1 }, (_, index) => index * step);
}

/** Lines over ticks. */
export function overTime(series: Series[], y: ScaleOptions, markers: Marker[], width: number): Drawing {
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
    marginTop: markers.length > 0 ? 40 : 28,
    x: {
      label: 'Tick',
      domain: [0, last],
      ticks: wholeTicks(last, width / 60),
      tickFormat: 'd',
      labelAnchor: 'center',
      labelArrow: 'none',
    },
    y: { grid: true, ticks: 5, labelArrow: 'none', ...counts, ...y },
    marks: [
      ruleY([0], { strokeOpacity: 0.4 }),
      ruleX(markers, { x: 'tick', strokeDasharray: '4 3', strokeOpacity: 0.6 }),
      text(markers, { x: 'tick', text: 'label', frameAnchor: 'top', dy: -15, fontWeight: 600 }),
      line(points, { ...place, z: 'name', stroke: 'name', strokeWidth: last > 100 ? 1.25 : 2 }),
      // A line through a single point would not show.
      series.every(([, values]) => values.filter(([, value]) => value !== null).length < 16)
        ? dot(points, { ...place, fill: 'name', r: 3 })
        : null,
      tip(points, pointer({ ...place, title })),
    ],
  };
}
