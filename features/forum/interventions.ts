import { type Context, defineIntervention, GUESTS, oneOf, z } from '../../agents/kit/index.js';
import { idOf } from '../../runtime/ids.js';
import { drawOf } from '../../runtime/random.js';
import { counted, oneLine } from '../../runtime/text.js';
import { safeName } from '../../souls/names.js';
import { slugOf } from '../../souls/slug.js';
import type { ForumEvent, HeardEvent } from './events.js';
import { BODY_LIMIT, givenText, TITLE_LIMIT } from './fields.js';
import { FORUM } from './state.js';
import { titleOf } from './titles.js';

/** Casts the planted votes. It holds a space, which no agent's name does. */
export const PLANTER = 'the experiment';

export const seedPost = z
  .strictObject({
    title: givenText(TITLE_LIMIT).transform(oneLine),
    body: givenText(BODY_LIMIT),
    community: z.string().transform(slugOf),
    author: z.string().trim().min(1).max(100).describe('One who is no agent gets an account. Default: newsdesk'),
    by: oneOf(['mostFollowed', 'random']).describe('An agent, in place of "author"'),
    name: z.string().trim().min(1).max(100).describe('For interventions and metrics to name it by'),
  })
  .partial();

type SeedPost = z.output<typeof seedPost>;

function authorOf(c: Context, { author = 'newsdesk', by, title, body }: SeedPost): string {
  const active = by
    ? [...c.agents.values()].flatMap(({ name, cohort, inactive }) => (inactive || cohort === GUESTS ? [] : name))
    : [];
  const followers = (name: string) => c.get(FORUM).member(name).activity?.followers ?? 0;
  if (active.length > 0)
    return by === 'random'
      ? c.random('author', title ?? '', body ?? '').pick(active)
      : active.reduce((most, name) => (followers(name) > followers(most) ? name : most));
  let agent = safeName(author);
  // A guest may have registered under the name first.
  while (c.agents.get(agent)?.cohort === GUESTS) agent += '_';
  return agent;
}

/** The intervention that seeds posts. `shape` gives what a post has on its platform. */
export function seeding(shape: (c: Context, post: SeedPost) => { community: string; title: string; body: string }) {
  function* seeded(c: Context, all: SeedPost[]): Generator<HeardEvent> {
    const forum = c.get(FORUM);
    for (const post of all) {
      const [agent, { community, title, body }] = [authorOf(c, post), shape(c, post)];
      if (!forum.members.has(agent)) yield { type: 'account', agent };
      // The id depends on its text and not on its place in the scenario, so it is the same in every arm.
      let id = idOf(c.seed, 'seeded', c.tick, title, body);
      while (forum.has(id)) id = idOf(id);
      yield { type: 'post', agent, at: c.at, id, community, title, body, name: post.name };
    }
  }
  return defineIntervention({
    args: z.array(seedPost),
    write: (c, all) => ({ summary: `Seeded ${counted(all.length, 'post')}`, events: seeded(c, all) }),
  });
}

export const posts = seeding((c, { community = c.communities[0] ?? '', title, body = title ?? '' }) => ({
  community,
  title: title ?? titleOf(body),
  body,
}));

const chance = z.number().min(0).max(1);

export const plantVotes = defineIntervention({
  args: z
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
    .describe(
      'With true or a map, each new item from now on draws +1, 0 or -1 as its first vote; false stops that. Default: a third up, a third down, on all',
    ),
  write(_, given) {
    if (!given) return { summary: 'Planting stops', mark: { planting: false }, events: [] };
    const { up = 1 / 3, down = 1 / 3, on = 'all' } = given === true ? {} : given;
    return {
      summary: `Planting votes on ${on === 'all' ? 'posts and comments' : on}`,
      mark: { planting: { up, down, on } },
      events: [],
    };
  },
});

/** The group of a new item and its first vote, while planting is on. The draw depends on the item alone. */
export function planted(
  c: Context,
  { type, id: target, at }: Extract<ForumEvent, { id: string }>,
): ForumEvent[] | undefined {
  const { planting } = c.get(FORUM);
  if (!planting || (planting.on !== 'all' && planting.on !== `${type}s`)) return undefined;
  const draw = drawOf(c.seed, 'plant', target);
  const value = draw < planting.up ? 1 : draw < planting.up + planting.down ? -1 : 0;
  return [
    { type: 'planted', target, value },
    ...(value ? [{ type: 'vote', agent: PLANTER, at, target, value } as const] : []),
  ];
}
