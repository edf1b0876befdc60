import { frequencies } from '../../runtime/grouping.js';
import { mean, ratio, type Value } from '../../runtime/statistics.js';

export interface Agreement {
  /** The items that have both a reference label and one from the model. */
  items: number;
  /** Krippendorff's: at the interval level for a scale, and the nominal level for choices. */
  alpha: Value;
  /** The share on which the two are the same. */
  same: Value;
}

/** Of two coders who both coded every item. There is no alpha if all their values are one and the same. */
export function agreementOf(pairs: [number, number][], isInterval: boolean): Agreement {
  const distance = (a: number, b: number) => (isInterval ? (a - b) ** 2 : Number(a !== b));
  const counts = [...frequencies(pairs.flat())];
  const total = 2 * pairs.length;
  let expected = 0;
  for (const [a, ofA] of counts) for (const [b, ofB] of counts) expected += ofA * ofB * distance(a, b);
  const share = ratio(mean(pairs.map(([a, b]) => distance(a, b))) ?? 0, expected / (total * (total - 1)));
  return {
    items: pairs.length,
    alpha: share === null ? null : 1 - share,
    same: mean(pairs.map(([a, b]) => Number(a === b))),
  };
}
