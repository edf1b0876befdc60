// The keys that a scenario has on the microblog: `timeline`, `news` and `show`.
import { oneOf, type Reader, z } from '../../agents/kit/index.js';
import { formula } from '../content/index.js';

const part = z
  .strictObject({
    from: oneOf(['following', 'others', 'all']).describe(
      'The pool: posts by or through those whom the reader follows, by anyone else, or both',
    ),
    size: z.int().min(1).max(100).optional().describe('How many posts it shows. Default: 10'),
    latest: z.int().min(1).max(5000).optional().describe('How many of the newest posts it chooses among. Default: 50'),
    rank: formula
      .optional()
      .describe(
        'A formula. The highest come first, and of two alike the newer. Default: the "feed", or else post.time',
      ),
    weight: formula
      .optional()
      .describe('In place of "rank": a formula that weights a seeded draw. A post at 0 or less is never drawn'),
  })
  .refine(({ rank, weight }) => rank === undefined || weight === undefined, {
    path: ['weight'],
    message: 'cannot stand beside "rank". Keep one',
  })
  .refine(({ size = 0, latest = size }) => size <= latest, { path: ['size'], message: 'cannot be more than "latest"' });

export type Part = z.output<typeof part>;

export const CONDITIONS = {
  timeline: z
    .array(part)
    .min(1)
    .max(10)
    .describe(
      'On the microblog, the parts of a timeline in order. Default: the 5 newest from following, and the 5 newest from others',
    ),
  news: z
    .int()
    .min(0)
    .max(100)
    .describe('On the microblog, how many headlines from "articles" are drawn for each session. Default: 0'),
  show: z
    .strictObject({ reposts: z.boolean(), likes: z.boolean(), followers: z.boolean(), bio: z.boolean() })
    .partial()
    .describe('On the microblog, false hides one of these from agents. Default: all are shown'),
};

type Values = { [Key in keyof typeof CONDITIONS]?: z.output<(typeof CONDITIONS)[Key]> };

const NEWEST: Part[] = [
  { from: 'following', size: 5 },
  { from: 'others', size: 5 },
];

/** `hideScores` hides likes and reposts, whatever `show` says. */
export function conditionsOf({ conditions, hideScores }: Pick<Reader, 'conditions' | 'hideScores'>) {
  const {
    timeline = NEWEST,
    news = 0,
    show: { reposts = true, likes = true, followers = true, bio = true } = {},
  } = conditions as Values;
  return { timeline, news, show: { reposts: reposts && !hideScores, likes: likes && !hideScores, followers, bio } };
}
