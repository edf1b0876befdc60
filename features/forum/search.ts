import MiniSearch from 'minisearch';
import { perObject } from '../../runtime/memo.js';
import type { Post } from './records.js';
import type { ForumState } from './state.js';

const RESULTS = 10;
const INDEXED_CHARACTERS = 2000;
/** Posts to an index. A search goes from the newest index back, and most end in the first. */
const SEGMENT = 1000;

/** Each is built when a search first reaches it, so that a run that never searches pays nothing. */
const segmentsOf = perObject((_: Readonly<ForumState>): MiniSearch<Post>[] => []);

function segmentOf(forum: Readonly<ForumState>, number: number): MiniSearch<Post> {
  const all = segmentsOf(forum);
  all[number] ??= new MiniSearch<Post>({
    idField: 'index',
    fields: ['title', 'body'],
    stringifyField: (text: string) => text.slice(0, INDEXED_CHARACTERS),
  });
  const index = all[number];
  index.addAll(forum.posts.slice(number * SEGMENT + index.documentCount, (number + 1) * SEGMENT));
  return index;
}

/** The posts that hold most of the query's words, newest first. */
export function search(forum: Readonly<ForumState>, query: string, isWanted: (post: Post) => boolean): Post[] {
  const words: string[] = MiniSearch.getDefault('tokenize')(query.toLowerCase());
  const wanted = new Set(words.filter(Boolean)).size;
  let best: { post: Post; words: number }[] = [];
  for (let number = Math.ceil(forum.posts.length / SEGMENT) - 1; number >= 0; number--) {
    // The library's own score takes logarithms, which may differ in the last bit from one machine to another.
    for (const { id, queryTerms } of segmentOf(forum, number).search(query)) {
      const post = forum.posts[id];
      if (post && isWanted(post)) best.push({ post, words: queryTerms.length });
    }
    best = best.sort((a, b) => b.words - a.words || b.post.index - a.post.index).slice(0, RESULTS);
    if (best[RESULTS - 1]?.words === wanted) break;
  }
  return best.map(({ post }) => post);
}
