import { createRequire } from 'node:module';
import type * as Cron from 'cron-parser';
import type { Instant } from '../../agents/kit/index.js';

/** Loaded on first use, since most runs have no schedule. The seed fixes what `H` stands for. */
function parse(expression: string, after: Instant) {
  const { CronExpressionParser }: typeof Cron = createRequire(import.meta.url)('cron-parser');
  return CronExpressionParser.parse(expression, { currentDate: new Date(after), tz: 'UTC', hashSeed: 'stoa' });
}

export function isSchedule(expression: string): boolean {
  try {
    return /^\s*(@\w+|(\S+\s+){4}\S+)\s*$/.test(expression) && parse(expression, 0).hasNext();
  } catch {
    return false;
  }
}

/** The first `most` instants of a cron schedule from `start` up to, but not including, `end`. */
export function instantsIn(expression: string, start: Instant, end: Instant, most: number): Instant[] {
  const times = parse(expression, start - 1);
  const instants: Instant[] = [];
  while (instants.length < most) {
    const at = times.next().getTime();
    if (at >= end) break;
    instants.push(at);
  }
  return instants;
}
