import seedrandom from 'seedrandom';

export function diceFor(seed: number, purpose: string) {
  const next = seedrandom.alea(`soak ${seed} ${purpose}`);
  const int = (least, most) => least + Math.floor(next() * (most - least + 1));
  const chance = (share) => next() < share;
  return {
    int,
    chance,
    pick: (list) => list[int(0, list.length - 1)],
    /** Each key of `values` is kept with the chance `share`. */
    some: (share, values) => Object.fromEntries(Object.entries(values).filter(() => chance(share))),
    several: (least, most, make) => Array.from({ length: int(least, most) }, (_, index) => make(index)),
  };
}
