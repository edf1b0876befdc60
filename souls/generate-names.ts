import { drawOf } from '../runtime/random.js';

/** A prime longer than any list of words, so steps of this size reach each pair once. */
const STRIDE = 7919;

/** Names of two words, a different one for each index of a cohort. Once all pairs are used, a number is added. */
export function pairNamer(firsts: string, seconds: string, separator: string) {
  const names = firsts.split(/\s+/).flatMap((first) => seconds.split(/\s+/).map((last) => first + separator + last));
  return (seed: string, cohort: string, index: number): string => {
    const start = Math.floor(drawOf(seed, 'names', cohort) * names.length);
    const lap = Math.floor(index / names.length);
    return `${names[(start + index * STRIDE) % names.length]}${lap === 0 ? '' : lap + 1}`;
  };
}
