import type { Value } from '../../runtime/statistics.js';
import { cellName, combinations, type Factor } from './arms.js';
import { corrected, type Paired, paired } from './statistics.js';

/** A main effect or an interaction, on one metric. */
export interface Effect extends Paired {
  /** `feed`, or `feed:scores` for an interaction. With more than two levels, `feed[top]` names the one that is compared. */
  term: string;
  metric: string;
  /** Holm-corrected, over all the effects of the experiment. */
  p: Value;
  /** As for a contrast. */
  exploratory?: true;
}

interface Term {
  term: string;
  order: number;
  /** The arms that count for it and against it, each with the weight `share`. */
  sides: [string[], string[]];
  share: number;
}

/** `compared` has a level for each factor: 0 to average over the factor, or else the level to compare with its first. */
function termOf(factors: Factor[], compared: number[]): Term {
  const names = factors.flatMap(({ name, levels }, index) => {
    const level = compared[index];
    return level ? (levels.length > 2 ? `${name}[${levels[level]}]` : name) : [];
  });
  const weighted = factors.map(({ levels }, index) =>
    levels.flatMap((name, level) => {
      if (!compared[index]) return { name, weight: 1 / levels.length };
      return level === 0 || level === compared[index] ? { name, weight: level === 0 ? -1 : 1 } : [];
    }),
  );
  const cells = combinations(weighted).map((levels) => ({
    arm: cellName(levels.map(({ name }) => name)),
    weight: levels.reduce((product, { weight }) => product * weight, 1),
  }));
  const side = (sign: number) => cells.filter(({ weight }) => Math.sign(weight) === sign).map(({ arm }) => arm);
  return {
    term: names.join(':'),
    order: names.length,
    sides: [side(1), side(-1)],
    share: Math.abs(cells[0]?.weight ?? 0),
  };
}

/** Main effects first, and then interactions of two factors, of three, and so on. */
function termsOf(factors: Factor[]): Term[] {
  const choices = factors.map(({ levels }) => levels.map((_, level) => level));
  return combinations(choices.toReversed())
    .slice(1)
    .map((compared) => termOf(factors, compared.toReversed()))
    .sort((a, b) => a.order - b.order);
}

/** Summed in order of size, so that the same values in other arms give the same bits, and no effect is exactly 0. */
function sumsBySeed(arms: Value[][], share: number): Value[] {
  return (arms[0] ?? []).map((_, seed) => {
    const values = arms.flatMap((arm) => arm[seed] ?? []);
    return values.length < arms.length ? null : share * values.sort((a, b) => a - b).reduce((a, b) => a + b);
  });
}

/** Each term as a contrast within seeds. `valuesOf` gives an arm's value in each seed. */
export function effectsOf(
  factors: Factor[],
  metrics: string[],
  valuesOf: (arm: string, metric: string) => Value[],
): Effect[] {
  const terms = termsOf(factors);
  const tests = metrics.flatMap((metric) =>
    terms.map(({ term, sides: [plus, minus], share }) => {
      const sums = (arms: string[]) =>
        sumsBySeed(
          arms.map((arm) => valuesOf(arm, metric)),
          share,
        );
      return { term, metric, ...paired(sums(plus), sums(minus)) };
    }),
  );
  return corrected(tests);
}
