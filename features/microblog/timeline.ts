import type { Context, Reader } from '../../agents/kit/index.js';
import type { Instant } from '../../runtime/clock.js';
import { formulaOf, forum, hiddenFrom, hidesAuthor, type Post } from '../forum/index.js';
import { conditionsOf, type Part } from './conditions.js';

/** A post on its way to a reader. `via` is its author, or else the followed agent who reposted it. */
export interface Arriving {
  post: Post;
  via: string;
  at: Instant;
}

const newestFirst = (a: Arriving, b: Arriving) => b.at - a.at || b.post.index - a.post.index;

/** Through whom a post comes to a reader by its follows, if it does: its author, or else the last of them to repost it. */
export function routeOf(c: Context, reader: string, post: Post): string | undefined {
  const follows = c.get(forum).member(reader).activity?.follows;
  if (follows?.has(post.author)) return post.author;
  return [...(post.reposters ?? [])].findLast((name) => follows?.has(name) && !hidesAuthor(c, reader, name));
}

/** On a timeline of `following` alone, no tool opens a post that has no route to the reader. */
export function reaches(c: Context, reader: Reader, post: Post): boolean {
  if (post.author === reader.name || post.reposters?.has(reader.name)) return true;
  return (
    conditionsOf(reader).timeline.some(({ from }) => from !== 'following') ||
    routeOf(c, reader.name, post) !== undefined
  );
}

function followed(c: Context, reader: string, latest: number, isOpen: (post: Post) => boolean): Arriving[] {
  const state = c.get(forum);
  const all: Arriving[] = [];
  for (const via of state.member(reader).activity?.follows ?? []) {
    const shared = hidesAuthor(c, reader, via) ? [] : (state.member(via).activity?.shared ?? []);
    for (let index = shared.length - 1, taken = 0; index >= 0 && taken < latest; index--) {
      const { post, at } = shared[index] as (typeof shared)[number];
      if (!isOpen(post)) continue;
      all.push({ post, via, at });
      taken++;
    }
  }
  // A post that comes by several routes comes once, by its latest.
  const posts = new Map<Post, Arriving>();
  for (const each of all.sort(newestFirst))
    if (posts.size < latest && !posts.has(each.post)) posts.set(each.post, each);
  return [...posts.values()];
}

function newest(c: Context, latest: number, isOpen: (post: Post) => boolean): Arriving[] {
  const { posts } = c.get(forum);
  const found: Arriving[] = [];
  for (let index = posts.length - 1; index >= 0 && found.length < latest; index--) {
    const post = posts[index] as Post;
    if (isOpen(post)) found.push({ post, via: post.author, at: post.at });
  }
  return found;
}

/** A part with its defaults. Its `formula` is the weight of a draw if it `isDrawn`, and otherwise a rank. */
function ruleOf({ from, size = 10, latest = Math.max(50, size), rank = 'post.time', weight }: Part) {
  return { from, size, latest, formula: weight ?? rank, isDrawn: weight !== undefined };
}

type Rule = ReturnType<typeof ruleOf>;

function choose(
  c: Context,
  reader: string,
  pool: Arriving[],
  { size, formula, isDrawn }: Rule,
  place: number,
): Arriving[] {
  const { value } = formulaOf(formula);
  const valued = pool.map((each) => ({ each, value: value({ c, reader, post: each.post, at: each.at, pool }) }));
  if (!isDrawn)
    return valued
      .sort((a, b) => b.value - a.value || newestFirst(a.each, b.each))
      .slice(0, size)
      .map(({ each }) => each);
  const random = c.random('timeline', reader, c.start, place);
  const drawn: Arriving[] = [];
  while (drawn.length < size) {
    const next = random.weighted(valued, (one) => one.value);
    if (!next) break;
    drawn.push(next.each);
    next.value = 0;
  }
  return drawn;
}

/** Each part in turn. None holds the reader's own posts, those that it has reposted, or those of an earlier part. */
export function partsOf(c: Context, reader: Reader): { rule: Rule; pool: Arriving[]; chosen: Arriving[] }[] {
  const { name } = reader;
  const isHidden = hiddenFrom(c, name);
  const follows = c.get(forum).member(name).activity?.follows;
  const taken = new Set<Post>();
  const isOpen = (post: Post) =>
    post.author !== name && !post.reposters?.has(name) && !taken.has(post) && !isHidden(post);
  return conditionsOf(reader)
    .timeline.map(ruleOf)
    .map((rule, place) => {
      const { from, latest } = rule;
      const pool =
        from === 'following'
          ? followed(c, name, latest, isOpen)
          : newest(c, latest, (post) => isOpen(post) && (from === 'all' || !follows?.has(post.author)));
      const chosen = choose(c, name, pool, rule, place);
      for (const { post } of chosen) taken.add(post);
      return { rule, pool, chosen };
    });
}

export function timelineOf(c: Context, reader: Reader): (Arriving & { from: Part['from'] })[] {
  return partsOf(c, reader).flatMap(({ rule: { from }, chosen }) => chosen.map((each) => ({ from, ...each })));
}
