import type { Answer } from '../../agents/session.js';
import type { CommentView, Outcome, ReplyView } from '../../runtime/protocol/views.js';
import type { Network } from '../network/network.js';

/** One showing of a post or comment. `rank` counts from 1 on its surface; the shown score is `null` where it was hidden. */
export type Exposure = [
  item: string,
  round: number,
  surface: string,
  rank: number,
  shownScore: number | null,
  trueScore: number,
];

function surfacesOf(outcome: Outcome): [string, CommentView[]][] {
  if ('post' in outcome) return [[outcome.kind, [outcome.post, ...outcome.comments]]];
  return 'posts' in outcome ? [[outcome.kind === 'found' ? 'search' : outcome.kind, outcome.posts]] : [];
}

/** What one session was shown, and which showing each of its votes followed. */
export class Exposures {
  readonly exposures: Exposure[] = [];
  readonly votes: [target: string, exposure: number | null][] = [];

  constructor(private readonly network: Network) {}

  /** Call it before the network changes again, or the true scores are not those of the showing. */
  saw(round: number, shown: Extract<Answer, { type: 'perceived' }> | Outcome): void {
    const surfaces =
      'kind' in shown
        ? surfacesOf(shown)
        : Object.entries({
            replies: shown.dashboard.replies.toSorted((a, b) => depthOf(a) - depthOf(b)),
            feed: inShownOrder(shown.dashboard.feed),
            own: shown.ownPosts,
          });
    for (const [surface, items] of surfaces) {
      for (const [index, { id, tally }] of items.entries()) {
        const { up = 0, down = 0 } = this.network.items.get(id) ?? {};
        this.exposures.push([id, round, surface, index + 1, tally ? tally.up - tally.down : null, up - down]);
      }
    }
  }

  /** A showing in the same round came too late to have caused the vote. */
  voted(round: number, target: string): void {
    const index = this.exposures.findLastIndex(([item, seenIn]) => item === target && seenIn < round);
    this.votes.push([target, index < 0 ? null : index]);
  }
}

/** The dashboard shows replies to posts before replies to comments. */
function depthOf({ parent, post }: ReplyView): number {
  return parent === post.id ? 0 : 1;
}

/** The dashboard groups its posts by community, in the order in which the communities first appear. */
function inShownOrder<Post extends { community: string }>(feed: Post[]): Post[] {
  const order = feed.map(({ community }) => community);
  return feed.toSorted((a, b) => order.indexOf(a.community) - order.indexOf(b.community));
}
