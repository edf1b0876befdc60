// What the offline model makes of the pages that it has read, on any platform.
import { drawOf, type Views } from '../../../agents/kit/index.js';
import type { Chain, CommentView, Thread } from '../views.js';
import type { Dispute, Side } from './disputes.js';

export type Page = Thread | Chain;

export const isPage = (view: unknown): view is Page => Object(view).kind === 'thread' || Object(view).kind === 'chain';

export function pagesIn(calls: Views['rounds'][number] = []): Page[] {
  return calls.map(({ view }) => view).filter(isPage);
}

/** The same side in every session, for as long as the soul stays the same. */
export function sideOf({ persona, name }: Views, dispute: Dispute): Side {
  const [first, second] = dispute.sides;
  return (persona.pull(first.cues) - persona.pull(second.cues) || drawOf('side', name, dispute.name) - 0.5) > 0
    ? first
    : second;
}

/** The posts on a timeline. The forum has none: its feed shows only titles. */
export function timelineIn({ sections }: Views): CommentView[] {
  return (sections.timeline ?? []) as CommentView[];
}
