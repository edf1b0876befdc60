import { spawnSync } from 'node:child_process';
import { cpus, loadavg } from 'node:os';

export const machine = () =>
  `Node ${process.version}, ${cpus().length} x ${cpus()[0].model}, load ${loadavg()[0].toFixed(1)}`;

export const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

/** The names on the command line, each a key of `table`, or else `defaults`. */
export function chosen(table, defaults = Object.keys(table)) {
  const names = process.argv.slice(2);
  const unknown = names.find((name) => !Object.hasOwn(table, name));
  if (unknown) throw new Error(`There is no "${unknown}". There are: ${Object.keys(table).join(', ')}.`);
  return names.length > 0 ? names : defaults;
}

/** Runs a program to its end, and gives its output and the seconds that it took. */
export function timed([program, ...args], options) {
  const start = performance.now();
  const result = spawnSync(program, args, { encoding: 'utf8', maxBuffer: 1 << 30, ...options });
  if (result.status !== 0) throw result.error ?? new Error(`${program} failed. ${result.stderr?.slice(-4000) ?? ''}`);
  return { ...result, seconds: (performance.now() - start) / 1000 };
}
