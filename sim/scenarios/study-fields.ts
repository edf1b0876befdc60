import { z } from 'zod';
import { QUESTION_LIMIT } from '../../agents/interview.js';
import { BODY_LIMIT, TITLE_LIMIT } from '../../runtime/protocol/operations.js';
import { oneLine } from '../../runtime/text.js';
import { slugOf } from '../../souls/slug.js';
import { FEED_NAMES } from '../network/feeds.js';
import { chance, oneOf, path } from './fields.js';

const tick = z.int().min(0);
const name = z.string().trim().min(1).max(100);
const text = (limit: number) =>
  z
    .string()
    .trim()
    .min(1)
    .max(limit)
    .transform((given) => given.toWellFormed());

const timing = {
  at: z
    .union([tick, z.array(tick).min(1).max(10_000)], { error: 'must be a tick, or a list of ticks' })
    .describe('Before this tick, or each of these. Default: 0'),
  every: z.int().min(1).describe('And again every so many ticks'),
  until: tick.describe('With every: the last tick at which it may happen'),
};

export type Timing = Partial<z.output<z.ZodObject<typeof timing>>>;

const endsARepeat = ({ at = 0, every, until }: Timing) =>
  until === undefined || (every !== undefined && [at].flat().every((first) => first <= until));
const UNTIL = { path: ['until'], message: 'ends a repeat, so it needs "every" and cannot come before "at"' };

export function isDue({ at = 0, every, until = Number.POSITIVE_INFINITY }: Timing, now: number): boolean {
  return [at]
    .flat()
    .some(
      (first) => now === first || (every !== undefined && now > first && now <= until && (now - first) % every === 0),
    );
}

export const seedPost = z.strictObject({
  title: text(TITLE_LIMIT).transform(oneLine),
  body: text(BODY_LIMIT).optional(),
  community: z.string().transform(slugOf).optional(),
  author: name.optional(),
  /** In a file: ticks after the intervention. */
  tick: tick.optional(),
});

export type SeedPost = z.output<typeof seedPost>;

const deeds = {
  post: seedPost.omit({ tick: true }),
  posts: path.describe('A CSV, JSON or YAML file of posts'),
  broadcast: text(4096),
  message: z.strictObject({ to: name, body: text(4096) }),
  set: z
    .strictObject({ feed: oneOf(FEED_NAMES), hideScores: z.boolean(), cohort: name })
    .partial()
    .refine(({ feed, hideScores }) => (feed ?? hideScores) !== undefined, 'must give "feed" or "hideScores"'),
  suspend: z.strictObject({ agent: name, days: z.int().min(1).max(30), reason: text(1000).optional() }),
  add: name.describe('A cohort of the scenario, which sleeps until now'),
  retire: name.describe('A cohort, which never wakes again'),
  constitution: path.describe('A file that replaces the constitution'),
  plantVotes: z
    .union(
      [z.boolean(), z.strictObject({ up: chance, down: chance, on: oneOf(['posts', 'comments', 'all']) }).partial()],
      {
        error: 'must be true, false, or up, down and on',
      },
    )
    .refine(
      (given) => typeof given === 'boolean' || (given.up ?? 1 / 3) + (given.down ?? 1 / 3) <= 1,
      'must have chances that sum to 1 at most',
    )
    .describe('From now on each new item draws its first vote. Default: a third up, a third down, on all'),
};

export const DEEDS = Object.keys(deeds) as (keyof typeof deeds)[];

export const intervention = z
  .strictObject({ ...timing, ...deeds })
  .partial()
  .refine(
    (given) => DEEDS.filter((deed) => given[deed] !== undefined).length === 1,
    `must do exactly one of: ${DEEDS.join(', ')}`,
  )
  .refine(endsARepeat, UNTIL);

export type Intervention = z.output<typeof intervention>;

export const probe = z
  .strictObject({
    ...z.object(timing).partial().shape,
    name: z.string().regex(/^[\w-]{1,40}$/, 'must be a short word of letters, digits, "-" and "_"'),
    question: text(QUESTION_LIMIT),
    scale: z
      .tuple([z.int(), z.int()])
      .refine(([least, most]) => least < most, 'must go from a lower number to a higher')
      .optional(),
    choices: z
      .array(name)
      .min(2)
      .max(20)
      .refine((all) => new Set(all).size === all.length, 'must not hold a choice twice')
      .optional(),
    sample: z.int().min(1).optional().describe('How many agents, the same ones each time. Default: all'),
    cohort: name.optional(),
  })
  .refine(({ scale, choices }) => !(scale && choices), {
    path: ['choices'],
    message: 'cannot stand beside "scale". Keep one',
  })
  .refine(endsARepeat, UNTIL);

export type Probe = z.output<typeof probe>;

/** The names of the probes whose answers are numbers. */
export function numericProbes(probes: readonly Probe[] = []): string[] {
  return probes.filter(({ scale, choices }) => scale ?? choices).map(({ name }) => name);
}
