import {
  type Arrival,
  type Context,
  defineFeature,
  defineIntervention,
  type Feature,
  quoted,
  type Setup,
  z,
} from '../../agents/kit/index.js';
import { UUID } from '../../runtime/ids.js';
import { didYouMean } from '../../runtime/text.js';
import {
  earlierPosts,
  formulaFaults,
  forum,
  givenFollows,
  givenText,
  planted,
  plantVotes,
  publishedBy,
  seeding,
  textsFor,
} from '../forum/index.js';
import { CONDITIONS, conditionsOf, type Part } from './conditions.js';
import { act } from './offline.js';
import { generatePerson } from './people.js';
import { explain } from './reasons.js';
import { SECTIONS } from './sections.js';
import { apply, compact, MICROBLOG, type MicroblogEvent, type MicroblogState } from './state.js';
import { TOOLS } from './tools.js';
import { ROLE, say, wording } from './wording.js';

export type { Entry } from './entries.js';
export { CONDITIONS, conditionsOf };

const BANNER_LIMIT = 500;
const post = z.string().trim().min(1).max(100).describe('The "name" of a seeded post, or the id of any');

export const banner = defineIntervention({
  args: z
    .strictObject({ post, text: givenText(BANNER_LIMIT) })
    .describe('On the microblog, shows a text with a post, and with any that quotes it'),
  write: (_, args) => ({ summary: `A banner on ${args.post}`, events: [{ type: 'banner', ...args }] }),
});

export const remove = defineIntervention({
  args: z.strictObject({ post }).describe('On the microblog, hides a post from everyone, also where it is quoted'),
  write: (_, args) => ({ summary: `Removed ${args.post}`, events: [{ type: 'removal', ...args }] }),
});

const formulasIn = (timeline: Part[]) => timeline.flatMap(({ rank, weight }) => rank ?? weight ?? []);

function* check(setup: Setup): Generator<string> {
  for (const { place, values } of setup.conditions) {
    for (const [index, { rank, weight }] of ((values.timeline ?? []) as Part[]).entries()) {
      const text = rank ?? weight;
      if (text) yield* formulaFaults(text, `${place}timeline ${index + 1}: "${rank ? 'rank' : 'weight'}"`, setup);
    }
  }
  for (const [index, each] of setup.interventions.entries()) {
    const name: string | undefined = Object(each.banner ?? each.remove).post;
    if (name && !setup.postNames.includes(name) && !UUID.test(name))
      yield `intervention ${index + 1}: no seeded post has the name "${name}".${didYouMean(name, setup.postNames) || ' Give one that "name".'}`;
  }
}

function* welcome(c: Context, arrivals: Arrival[]): Generator<MicroblogEvent> {
  for (const arrival of arrivals) for (const follow of givenFollows(c, arrival)) yield { ...follow, given: true };
  for (const { agent, id, body } of earlierPosts(arrivals))
    yield { type: 'post', agent, at: c.at, id, community: '', title: '', body };
}

/** Posts with no title or community, on timelines. It records the forum's events, so the forum's tables and measures hold. */
export const microblog: Feature<MicroblogState, MicroblogEvent> = defineFeature({
  ...MICROBLOG,
  version: 1,
  conditions: CONDITIONS,
  defaults: {
    constitution: false,
    role: ROLE,
    generate: generatePerson,
    cohort: { ids: 'short', rounds: 1, closing: false },
  },
  readsArticles: ({ news }) => Boolean(news),
  check,
  events: ['post', 'comment', 'repost', 'vote', 'follow', 'planted', 'mute', 'banner', 'removal'],
  apply,
  compact,
  tools: TOOLS,
  interventions: {
    posts: seeding((_, { title, body }) => ({
      community: '',
      title: '',
      body: [title, body].filter(Boolean).join('\n'),
    })),
    plantVotes,
    banner,
    remove,
  },
  sections: SECTIONS,
  explain,
  wording,
  offline: { act },
  hides(c, reader) {
    const state = c.get(MICROBLOG);
    const muted = state.mutes.get(reader);
    return muted || state.removed.size > 0
      ? ({ id, author }) => state.isRemoved(id) || Boolean(muted?.includes(author))
      : undefined;
  },
  caption(c, { id }) {
    const { banners, names } = c.get(MICROBLOG);
    const text = banners.get(id) ?? banners.get(names.get(id) ?? '');
    return text === undefined ? undefined : say.banner(c, { text: quoted(text, BANNER_LIMIT) });
  },
  authored: publishedBy,
  after: (c, event) => (event.type === 'post' || event.type === 'comment' ? planted(c, event) : undefined),
  welcome,
  ranks: (c) => c.get(forum).posts,
  embeds: (c, readers) => textsFor(c, readers, (reader) => formulasIn(conditionsOf(reader).timeline)),
});
