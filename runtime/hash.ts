import { hash } from 'node:crypto';
import { memoised } from './memo.js';
import { byCodeUnit } from './text.js';

export function sha256(data: string | Uint8Array): string {
  return hash('sha256', data);
}

/** A replacer for `JSON.stringify`, with which the order of keys does not count. */
export function sortedKeys(_: string, value: unknown): unknown {
  if (value?.constructor !== Object) return value;
  return Object.fromEntries(Object.entries(value).sort(([a], [b]) => byCodeUnit(a, b)));
}

/** What stands for a text in a journal. */
export const textHash = memoised((text: string) => sha256(text).slice(0, 20), 50_000);
