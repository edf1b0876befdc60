import { perObject } from '../../runtime/memo.js';
import type { Outcome, Thread } from '../../runtime/protocol/views.js';
import { clip, counted, oneLine } from '../../runtime/text.js';
import { renderCivic } from '../prompt/civic.js';
import { postLine } from '../prompt/dashboard.js';
import { renderProfile } from '../prompt/profile.js';
import { idTag, inert } from '../prompt/quote.js';
import { renderChain, renderThread } from '../prompt/thread.js';

const REFUSAL_LIMIT = 4000;

/** Many readers are given the same thread, and it reads the same to all who wrote none of it. */
const renderForOnlookers = perObject((thread: Thread) => renderThread(thread, ''));

function takesPart(reader: string, { post, comments }: Thread): boolean {
  return post.author === reader || comments.some(({ author }) => author === reader);
}

/** What the model reads as the result of a call. */
export function renderOutcome(outcome: Outcome, reader: string): string {
  switch (outcome.kind) {
    case 'refused':
      // A refusal may repeat a title or an argument, so it is no more trusted than they are.
      return `Refused (${outcome.code}): ${inert(clip(oneLine(outcome.message), REFUSAL_LIMIT))}`;
    case 'created':
      return `${outcome.private ? 'Sent' : 'Published'} (yours) ${idTag(outcome.id)}`;
    case 'done':
      return outcome.note ? `Done. ${outcome.note}` : 'Done.';
    case 'found':
      return [
        `Found ${counted(outcome.posts.length, 'post')}.`,
        ...outcome.posts.map((post) => postLine(post, reader)),
      ].join('\n');
    case 'thread':
      return takesPart(reader, outcome) ? renderThread(outcome, reader) : renderForOnlookers(outcome);
    case 'chain':
      return renderChain(outcome, reader);
    case 'profile':
      return renderProfile(outcome, reader);
    default:
      return renderCivic(outcome, reader);
  }
}

/** The titles that an outcome shows. */
export function titlesIn(outcome: Outcome): string[] {
  if ('posts' in outcome) return outcome.posts.map((post) => post.title);
  return 'post' in outcome ? [outcome.post.title] : [];
}
