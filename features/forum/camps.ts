import { addTo } from '../../runtime/grouping.js';
import type { Post } from './records.js';

const ITERATIONS = 12;

/**
 * Splits the voters on these posts along the line on which they most disagree: the sign of the leading factor of
 * the vote matrix, with each post's mean taken out. It is found by power iteration, from the first vote of each.
 */
export function campsOf(posts: Post[]): Map<string, boolean> {
  const rows = posts.flatMap(({ votes, up, down }) => {
    const mean = (up - down) / (up + down);
    return up > 0 && down > 0 ? [[...(votes ?? [])].map(([voter, value]) => ({ voter, value: value - mean }))] : [];
  });
  let leanings = new Map<string, number>();
  for (const { voter, value } of rows.flat()) if (!leanings.has(voter)) leanings.set(voter, value);
  for (let iteration = 0; iteration < ITERATIONS; iteration++) {
    const next = new Map<string, number>();
    for (const row of rows) {
      const slant = row.reduce((sum, { voter, value }) => sum + value * (leanings.get(voter) ?? 0), 0) / row.length;
      for (const { voter, value } of row) addTo(next, voter, value * slant);
    }
    leanings = next;
  }
  return new Map([...leanings].map(([voter, leaning]) => [voter, leaning > 0]));
}
