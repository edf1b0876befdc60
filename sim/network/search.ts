import MiniSearch from 'minisearch';
import type { Network } from './network.js';
import type { Post } from './records.js';

const RESULTS = 10;
const INDEXED_CHARACTERS = 2000;

/** Built on the first search and caught up on each later one, so that a run that never searches pays nothing. */
const indexes = new WeakMap<Network, MiniSearch<Post>>();

function indexOf(network: Network): MiniSearch<Post> {
  const index =
    indexes.get(network) ??
    new MiniSearch<Post>({
      idField: 'index',
      fields: ['title', 'body'],
      stringifyField: (text: string) => text.slice(0, INDEXED_CHARACTERS),
    });
  indexes.set(network, index);
  index.addAll(network.posts.slice(index.documentCount));
  return index;
}

/** The posts that hold most of the query's words, newest first. */
export function search(network: Network, query: string, isWanted: (post: Post) => boolean): Post[] {
  // The library's own score takes logarithms, which may differ in the last bit from one machine to another.
  return indexOf(network)
    .search(query)
    .flatMap(({ id, queryTerms }) => {
      const post = network.posts[id];
      return post && isWanted(post) ? { post, words: queryTerms.length } : [];
    })
    .sort((a, b) => b.words - a.words || b.post.index - a.post.index)
    .slice(0, RESULTS)
    .map(({ post }) => post);
}
