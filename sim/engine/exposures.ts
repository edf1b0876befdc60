import type { Shown } from '../../agents/kit/tool.js';

/** One showing of an item. `rank` counts from 1 on its surface; the shown score is `null` where it was hidden. */
export type Exposure = [
  item: string,
  round: number,
  surface: string,
  rank: number,
  shownScore: number | null,
  trueScore: number,
];

/** What one session was shown, and which showing each of its votes followed. */
export class Exposures {
  readonly exposures: Exposure[] = [];
  readonly votes: [target: string, exposure: number | null][] = [];

  /** Call it before the network changes again, or the true scores are not those of the showing. `source` names the section or tool. */
  saw(round: number, source: string, { items = [] }: Shown): void {
    let [last, rank] = ['', 0];
    for (const item of items) {
      const { id, surface, shownScore, trueScore } =
        typeof item === 'string' ? { id: item, surface: source, shownScore: null, trueScore: 0 } : item;
      rank = surface === last ? rank + 1 : 1;
      last = surface;
      this.exposures.push([id, round, surface, rank, shownScore, trueScore]);
    }
  }

  /** A showing in the same round came too late to have caused the vote. */
  voted(round: number, target: string): void {
    const index = this.exposures.findLastIndex(([item, seenIn]) => item === target && seenIn < round);
    this.votes.push([target, index < 0 ? null : index]);
  }
}
