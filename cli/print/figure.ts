import { grouped } from '../../runtime/text.js';

/** The value of a metric: a count in full, anything else to three decimals, and a dash for none. */
export function figure(value: number | null): string {
  if (value === null) return '-';
  return Number.isInteger(value) ? grouped(value) : value.toFixed(3);
}
