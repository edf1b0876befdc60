import {
  type Article,
  keywordsOf,
  MINUTE,
  overlap,
  POST_CATEGORIES,
  personaOf,
  type Random,
  type Soul,
  WORD_PART,
} from '../../agents/kit/index.js';
import type { Feeds } from '../forum/index.js';

export type Style = 'plain' | 'one-liner' | 'question';
export type Category = (typeof POST_CATEGORIES)[number];

/** Something to write. */
export type Piece =
  | { kind: 'profile' }
  | { kind: 'post'; article: Article; category: Category }
  | { kind: 'gist'; language: string; taste: string }
  | { kind: 'project'; type: string; status: string; stack: string[] }
  | { kind: 'bug'; topic: string }
  | { kind: 'message'; to: string }
  | { kind: 'comment'; style: Style; to: { id: string; author: string; text: string }; mention: boolean };

/** What a session sets out to do, in order. A `visit` or `letter` becomes a piece only once the network has been read. */
export type Task = Piece | { kind: 'visit'; id: string } | { kind: 'letter' };

const CREATIONS = { post: 30, gist: 8, project: 5, bug: 4, letter: 5, nothing: 48 };
const PROJECT_TYPES = ['library', 'command-line tool', 'web app', 'editor plugin', 'game', 'service'];
const PROJECT_STATUSES = ['just an idea', 'in progress', 'in beta', 'released', 'shelved'];
const VISITS = 4;

export function mentions(text: string, name: string): boolean {
  // A name holds only letters, digits, marks, "-" and "_", so it is safe in a pattern.
  return new RegExp(`@${name}(?!${WORD_PART}|[_-])`, 'iu').test(text);
}

/** By interest, with jitter, and then one from the top third. */
export function drawArticle(articles: readonly Article[], soul: Soul, random: Random): Article | undefined {
  const interests = keywordsOf(soul.interests.topics.join(' '));
  const ranked = articles
    .map((article) => ({
      article,
      score: overlap(interests, keywordsOf(`${article.title} ${article.tags.join(' ')}`)) + random.next(),
    }))
    .sort((a, b) => b.score - a.score);
  return ranked.length > 0 ? random.pick(ranked.slice(0, Math.ceil(ranked.length / 3))).article : undefined;
}

/** Three in five are plain. */
export function drawStyle(random: Random): Style {
  return random.pick(['plain', 'plain', 'plain', 'one-liner', 'question']);
}

export function drawPause(random: Random): number {
  return MINUTE + random.below(3 * MINUTE + 1);
}

export function drawCreation(soul: Soul, articles: readonly Article[], random: Random): Task | undefined {
  const { categories, languages, taste } = personaOf(soul);
  const [kind] = random.weighted(Object.entries(CREATIONS), ([, weight]) => weight) ?? [];
  const article = kind === 'post' && drawArticle(articles, soul, random);
  if (article)
    return {
      kind: 'post',
      article,
      category: random.weighted(POST_CATEGORIES, (each) => categories[each]) ?? 'random',
    };
  if (kind === 'gist') return { kind, language: random.pick(languages), taste };
  if (kind === 'project')
    return {
      kind,
      type: random.pick(PROJECT_TYPES),
      status: random.pick(PROJECT_STATUSES),
      stack: random.sample(languages, 2),
    };
  if (kind === 'bug') return { kind, topic: random.pick([...soul.interests.topics, ...languages]) };
  return kind === 'letter' ? { kind } : undefined;
}

/** Replies that mention it come first, and then others' posts by interest. */
export function drawVisits({ replies, feed }: Feeds, name: string, soul: Soul, random: Random): Task[] {
  const interests = keywordsOf(soul.interests.topics.join(' '));
  const posts = feed
    .filter(({ author }) => author !== name)
    .map(({ id, title, news }) => ({
      id,
      score: overlap(interests, keywordsOf(title)) + (news ? 1 : 0) + 2 * random.next(),
    }))
    .sort((a, b) => b.score - a.score);
  return [...replies.filter(({ body }) => mentions(body, name)), ...posts]
    .slice(0, VISITS)
    .map(({ id }) => ({ kind: 'visit', id }));
}
