import { counted, grouped } from '../runtime/text.js';
import type { PageData } from '../study/report/data.js';

export { asSheetText, clip, counted, dollars, grouped } from '../runtime/text.js';

export function figure(value: number | null | undefined): string {
  if (value === null || value === undefined) return '–';
  return (Number.isInteger(value) ? grouped(value) : value.toFixed(3)).replace('-', '−');
}

export function signed(value: number | null): string {
  return `${(value ?? 0) > 0 ? '+' : ''}${figure(value)}`;
}

export function timeText(at: number): string {
  return `${new Date(at).toISOString().slice(0, 16).replace('T', ' ')} UTC`;
}

export function tickText(tick: number): string {
  return tick < 0 ? 'at the start' : `tick ${tick}`;
}

export function percent(share: number | null): string {
  return share === null ? '–' : `${(100 * share).toFixed(1).replace(/\.0$/, '')}%`;
}

/** Where a page or a figure comes from. A digest is cut to `digits`. */
export function provenanceOf(data: PageData, digits?: number): string {
  if (data.kind === 'experiment')
    return `Design ${data.hash.slice(0, 16)} · ${counted(data.wholeSeeds, 'seed')} · ${data.models.join(', ')}`;
  if (data.kind !== 'run') return '';
  const digest = data.digest.slice(0, digits) || 'none';
  return `Seed ${data.seed} · ${data.models.join(', ')} · stoa-sim ${data.release} · digest ${digest}`;
}
