import { grouped } from '../runtime/text.js';

export { clip, counted, grouped } from '../runtime/text.js';

export function figure(value: number | null | undefined): string {
  if (value === null || value === undefined) return '–';
  return (Number.isInteger(value) ? grouped(value) : value.toFixed(3)).replace('-', '−');
}

export function signed(value: number | null): string {
  return `${(value ?? 0) > 0 ? '+' : ''}${figure(value)}`;
}

export function dollars(usd: number): string {
  return `$${usd.toFixed(usd > 0 && usd < 0.1 ? 4 : 2)}`;
}

export function timeText(at: number): string {
  return `${new Date(at).toISOString().slice(0, 16).replace('T', ' ')} UTC`;
}

export function tickText(tick: number): string {
  return tick < 0 ? 'at the start' : `tick ${tick}`;
}
