// The names that a ranking formula can use, such as `post.likes`, and the checks of a formula in a scenario.
import {
  type Context,
  compileFormula,
  FormulaError,
  type FormulaNames,
  type FormulaTerm,
  type FormulaValue,
  HOUR,
  type Instant,
  memoised,
  perObject,
  type Reader,
  renderSoul,
  type Setup,
  wholeText,
  z,
} from '../../agents/kit/index.js';
import type { Post } from './records.js';
import { CONTENT, type ContentState } from './state.js';

/** One post, for one reader. */
export interface Scope {
  c: Context;
  reader: string;
  post: Post;
  /** When it reached the reader: that of a repost, if it came by one. */
  at: Instant;
  /** All that it is ranked among. */
  pool: readonly { post: Post }[];
}

type Counts<Of> = Record<string, (of: Of) => number>;

const repostsOf = (post: Post) => post.reposters?.size ?? 0;
const activityOf = (c: Context, name: string) => c.get(CONTENT).member(name).activity;
const sumOver = (count: (post: Post) => number) => {
  const sum = perObject((pool: Scope['pool']) => pool.reduce((total, { post }) => total + count(post), 0));
  return ({ pool }: Scope) => sum(pool);
};

const textOfPost = perObject<Post, string>(wholeText);
const textOfSoul = (c: Context, name: string) => renderSoul(c.agent(name).soul);

const NUMBERS: Counts<Scope> = {
  'post.time': ({ c, at }) => (at - c.began) / HOUR,
  'post.age': ({ c, at }) => Math.max(0, c.at - at) / HOUR,
  'post.likes': ({ post }) => post.up,
  'post.dislikes': ({ post }) => post.down,
  'post.score': ({ post }) => post.up - post.down,
  'post.reposts': ({ post }) => repostsOf(post),
  'post.comments': ({ post }) => post.comments,
  'post.length': ({ post }) => post.body.length,
  'pool.size': ({ pool }) => pool.length,
  'pool.likes': sumOver((post) => post.up),
  'pool.reposts': sumOver(repostsOf),
  'author.followed': ({ c, reader, post }) => Number(activityOf(c, reader)?.follows.has(post.author) ?? 0),
  similarity: ({ c, reader, post }) => c.similarity(textOfPost(post), textOfSoul(c, reader)),
};

const OF_MEMBER: Counts<ReturnType<typeof activityOf>> = {
  followers: (activity) => activity?.followers ?? 0,
  following: (activity) => activity?.follows.size ?? 0,
  posts: (activity) => activity?.posts.length ?? 0,
};

type Known = Partial<Pick<Setup, 'attributes' | 'labels'>>;

/** With nothing known, any name may be an attribute or a label. */
function namesWith({ attributes, labels }: Known = {}): FormulaNames<Scope> {
  function ofMember(key: string, who: (scope: Scope) => string): FormulaTerm<Scope> | undefined {
    if (key === 'name') return { type: 'string', read: who };
    if (key === 'cohort') return { type: 'string', read: (scope) => scope.c.agents.get(who(scope))?.cohort ?? '' };
    const count = Object.hasOwn(OF_MEMBER, key) && OF_MEMBER[key];
    if (count) return { type: 'number', read: (scope) => count(activityOf(scope.c, who(scope))) };
    const type = attributes ? attributes.get(key) : 'any';
    return (
      type && {
        type,
        read(scope) {
          const own = scope.c.agents.get(who(scope))?.attributes;
          // As a number, an empty text is 0.
          return own && Object.hasOwn(own, key) ? (own[key] ?? '') : '';
        },
      }
    );
  }
  return {
    find(name) {
      if (Object.hasOwn(NUMBERS, name)) return { type: 'number', read: NUMBERS[name] as FormulaTerm<Scope>['read'] };
      if (name === 'post.community') return { type: 'string', read: ({ post }) => post.community };
      const [, label] = /^post\.label\.(.+)$/s.exec(name) ?? [];
      const type = label && (labels ? labels.get(label) : 'any');
      if (type) return { type, read: ({ c, post }) => c.label(label, textOfPost(post)) ?? '' };
      const [, who, key = ''] = /^(author|reader)\.(.+)$/s.exec(name) ?? [];
      return who ? ofMember(key, who === 'author' ? ({ post }) => post.author : ({ reader }) => reader) : undefined;
    },
    list() {
      const keys = ['name', 'cohort', ...Object.keys(OF_MEMBER), ...(attributes?.keys() ?? [])];
      return [
        ...Object.keys(NUMBERS),
        'post.community',
        ...[...(labels?.keys() ?? [])].map((label) => `post.label.${label}`),
        ...['author', 'reader'].flatMap((who) => keys.map((key) => `${who}.${key}`)),
      ];
    },
  };
}

function faultIn(text: string, known?: Known): string | undefined {
  try {
    return compileFormula(text, namesWith(known)).type === 'string'
      ? 'gives a text, where a number is needed'
      : undefined;
  } catch (error) {
    if (error instanceof FormulaError) return error.message;
    throw error;
  }
}

/** For a scenario's key. Its attributes are checked by `formulaFaults`, once the souls have been read. */
export const formula = z
  .union([z.string().trim().min(1), z.number().transform(String)], {
    error: 'must be a formula, such as post.reposts + 1',
  })
  .superRefine((text, context) => {
    const message = faultIn(text);
    if (message) context.addIssue({ code: 'custom', message });
  });

/** A rank, or a part of one, for a person to read. */
export function valueText(value?: FormulaValue): string {
  if (value === -Number.MAX_VALUE) return 'no number';
  return typeof value === 'number' && !Number.isInteger(value)
    ? String(Number(value.toPrecision(4)))
    : JSON.stringify(value);
}

export const formulaOf = memoised((text: string) => {
  const names = namesWith();
  const { read, used } = compileFormula(text, names);
  return {
    /** A result that is no finite number, as of a division by 0, counts as the lowest. */
    value(scope: Scope): number {
      const value = Number(read(scope));
      return Number.isFinite(value) ? value : -Number.MAX_VALUE;
    },
    /** What each name in it stands for, as `post.likes = 3`, unless it is only that name. */
    terms: (scope: Scope) =>
      [...used].filter((name) => name !== text).map((name) => `${name} = ${valueText(names.find(name)?.read(scope))}`),
    isPersonal: [...used].some((name) => /^(reader\.|similarity$|author\.followed$)/.test(name)),
    embeds: used.has('similarity'),
  };
});

export function* formulaFaults(text: string, place: string, setup: Setup): Generator<string> {
  const fault = faultIn(text, setup);
  if (fault) yield `${place} ${fault.replace(/(?<![.?])$/, '.')}`;
  else if (formulaOf(text).embeds && !setup.hasEmbedder)
    yield `${place} names "similarity", which needs an embedding model. Add "embedder", such as openai/text-embedding-3-small.`;
}

/** How many posts have been named to the engine. It only saves time: the engine skips what it has embedded. */
const progressOf = perObject((_: Readonly<ContentState>) => ({ named: 0 }));

/** The texts behind `similarity`, for the readers whose formulas name it. */
export function* textsFor(
  c: Context,
  readers: readonly Reader[],
  formulasOf: (reader: Reader) => string[],
): Generator<string> {
  const users = readers.filter((reader) => formulasOf(reader).some((text) => formulaOf(text).embeds));
  if (users.length === 0) return;
  for (const { name } of users) yield textOfSoul(c, name);
  const state = c.get(CONTENT);
  for (const progress = progressOf(state); progress.named < state.posts.length; progress.named++)
    yield textOfPost(state.posts[progress.named] as Post);
}
