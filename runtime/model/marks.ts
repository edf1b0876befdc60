import type { CacheMark, ModelRequest } from './request.js';

/** A write costs 1.25 or 2 times plain input and a read 0.1, so a turn must come back this often to be worth marking. */
const BREAK_EVEN: Record<CacheMark, number> = { '5m': 1, '1h': 2 };

/**
 * Adds up to two marks after those of the assembled prompt: the earlier one reads what the last request wrote,
 * and the later one writes for the next.
 */
export function withRollingMarks(request: ModelRequest, mark: CacheMark): ModelRequest {
  const turns = [...request.turns];
  for (let index = turns.length - 1, left = 2; left > 0; index--) {
    const turn = turns[index];
    if (!turn || (turn.role === 'user' && turn.mark)) break;
    if (turn.role === 'user' && (turn.reuse ?? 0) >= BREAK_EVEN[mark]) {
      turns[index] = { ...turn, mark };
      left--;
    }
  }
  return { ...request, turns };
}
