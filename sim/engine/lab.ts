import type { FeedName } from '../network/feeds.js';

/** Casts the planted votes. It holds a space, which no agent's name does. */
export const PLANTER = 'the experiment';

export interface Conditions {
  feed?: FeedName;
  hideScores?: boolean;
}

export interface Planting {
  up: number;
  down: number;
  on: 'posts' | 'comments' | 'all';
}

export type LabEvent =
  /** Marks an intervention. Those that last carry their setting; what the others do follows as ordinary events. */
  | {
      type: 'intervention';
      kind: string;
      summary: string;
      set?: Conditions & { cohort?: string };
      planting?: Planting | false;
    }
  /** The group that a new item drew. */
  | { type: 'planted'; target: string; value: 1 | 0 | -1 }
  /** The author of seeded posts, who is on the network but is no agent. */
  | { type: 'account'; agent: string };

/** What interventions have left in force. */
export class Lab {
  planting?: Planting;
  readonly planted = new Map<string, 1 | 0 | -1>();
  plantedVotes = 0;
  /** All of it is still state, so a checkpoint keeps it as it is. */
  readonly events: LabEvent[] = [];
  private readonly settings: (Conditions & { cohort?: string })[] = [];

  /** The later setting wins, whether it is for all or for this cohort. */
  conditionsOf(cohort: string): Conditions {
    return Object.assign({}, ...this.settings.filter((each) => (each.cohort ?? cohort) === cohort));
  }

  hasSet(key: keyof Conditions): boolean {
    return this.settings.some((each) => key in each);
  }

  apply(event: LabEvent): void {
    this.events.push(event);
    if (event.type === 'planted') {
      this.planted.set(event.target, event.value);
      this.plantedVotes += Math.abs(event.value);
    } else if (event.type === 'intervention') {
      if (event.set) this.settings.push(event.set);
      if (event.planting !== undefined) this.planting = event.planting || undefined;
    }
  }
}
