import { idTag, quoted, type Reader } from '../../agents/kit/index.js';
import type { CommentView, FeedEntry } from './views.js';
import { say } from './wording.js';

export const TITLE_SHOWN = 80;

/** As much of a reader as rendering needs. */
export type Addressee = Pick<Reader, 'name' | 'wording'>;

/** Agents' names are unique and serve as their ids, so this marks exactly the reader's own content. */
export function byline(author: string, to: Addressee): string {
  return author === to.name ? say.byYou(to, { author }) : say.by(to, { author });
}

export function scoreOf({ tally }: CommentView, to: Addressee): string {
  return tally ? ` · ${say.score(to, { score: tally.up - tally.down })}` : '';
}

export function captionsOf({ captions }: CommentView): string {
  return captions ? ` · ${captions.join(' · ')}` : '';
}

/** One post on one line, as feeds and search results show it. */
export function postLine(post: FeedEntry, to: Addressee): string {
  const notes =
    (post.label ? ` · ${post.label}` : '') +
    captionsOf(post) +
    (post.repostedBy ? ` · ${say.repostedBy(to, { name: post.repostedBy })}` : '') +
    (post.news ? ` · ${post.news === 'post' ? say.newPost(to) : say.newComments(to)}` : '');
  const counts = `${scoreOf(post, to)} · ${say.comments(to, { count: post.comments })}`;
  return `- ${quoted(post.title, TITLE_SHOWN)} ${byline(post.author, to)}${counts}${notes} ${idTag(post.id)}`;
}
