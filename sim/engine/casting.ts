import { type AnyStateMachine, createActor } from 'xstate';
import { citizen, drawAfterReflection } from '../../agents/citizen/machine.js';
import type { Opening } from '../../agents/conversation.js';
import type { KindName } from '../../agents/kinds.js';
import { evidenceFor, newsFor } from '../../agents/publisher/context.js';
import type { PublisherInput } from '../../agents/publisher/desk.js';
import { publisher } from '../../agents/publisher/machine.js';
import { chooseTopic, type Performance, type Topic } from '../../agents/publisher/topics.js';
import { regular } from '../../agents/regular/machine.js';
import { creationOf, type RegularInput } from '../../agents/regular/routine.js';
import type { SessionActor } from '../../agents/session.js';
import type { Instant } from '../../runtime/clock.js';
import { CLOSED_COMMUNITY } from '../../runtime/protocol/operations.js';
import { drawOf, Random } from '../../runtime/random.js';
import { ifScoresShow, type Lens } from '../network/lens.js';
import { type Cohort, closingOf } from '../scenarios/scenario.js';
import { instantsIn } from '../scenarios/schedule.js';
import type { Inspect, LiveCohort } from './cohorts.js';
import { EARLIER_POSTS, earlierPosts } from './gate-context.js';
import type { Slot } from './waking.js';
import type { WaveContext } from './wave-context.js';
import type { Agent, World } from './world.js';

const SLOTS_A_TICK = 10;

export interface ScheduledAgent {
  agent: Agent;
  cohort: LiveCohort;
  slot: Slot;
  /** What a schedule or a person has asked of it. */
  duties: { topic?: string }[];
}

/** All that the engine must know to run a kind of agent. */
interface Casting {
  machine: AnyStateMachine;
  /** What its machine starts from, beyond its soul, memory and briefing. Its `closing` is what follows the reflection. */
  input(waker: ScheduledAgent, setting: WaveContext, lens: Lens): Pick<Opening, 'closing'>;
  /** For a kind with a schedule: when, in a tick, its agents have a duty. They wake for it whatever their activity. */
  dueIn?(cohort: Cohort, start: Instant, end: Instant): Instant[];
}

function homeOf({ network }: World, { name }: Agent, random?: Random): string {
  const open = (slugs: Iterable<string>) => [...slugs].filter((slug) => slug !== CLOSED_COMMUNITY);
  const own = open(network.member(name).communities);
  return (own.length > 0 ? own[random?.below(own.length) ?? 0] : open(network.communities.keys())[0]) ?? '';
}

function regularInput(
  { agent, cohort, slot }: ScheduledAgent,
  { world, seed, tick, start, end, openMessages }: WaveContext,
): Omit<RegularInput, keyof Agent | 'briefing'> {
  const key = `${seed} ${agent.name} ${tick}`;
  // An article that is known to be taken is not worth a call. One that is taken meanwhile is caught when the post is made.
  const free = world.studio.articles.filter(({ id }) => !world.studio.isReserved(cohort.name, id, start));
  return {
    key,
    openMessages,
    closing: [],
    allowed: cohort.tools,
    timeMs: end - start,
    creation: creationOf({ key, soul: agent.soul }, free),
    isNew: agent.sessions === 0,
    community: homeOf(world, agent, slot.random),
  };
}

function performanceOf({ studio, network }: World, agent: string, lens: Lens): Performance[] {
  const totals = new Map<string, { posts: number; sum: number }>();
  for (const { id, topic } of studio.accountOf(agent).drafts.slice(-EARLIER_POSTS)) {
    const post = network.items.get(id);
    if (post?.kind !== 'post') continue;
    const earned =
      post.comments +
      (post.reposters?.size ?? 0) +
      (post.reactions?.size ?? 0) +
      (ifScoresShow(lens, post.up - post.down) ?? 0);
    const { posts = 0, sum = 0 } = totals.get(topic) ?? {};
    totals.set(topic, { posts: posts + 1, sum: sum + earned });
  }
  return [...totals].map(([topic, { posts, sum }]) => ({ topic, posts, engagement: sum / posts }));
}

function publisherInput(
  { agent, cohort, duties }: ScheduledAgent,
  { world, seed }: WaveContext,
  lens: Lens,
): Omit<PublisherInput, keyof Agent | 'briefing'> {
  const { name, soul } = agent;
  const {
    topics: set,
    strategy = 'weighted',
    community = homeOf(world, agent),
    maxRegen = 2,
    credits,
    tariff,
  } = cohort.publisher ?? {};
  const own = soul.interests.topics.length > 0 ? soul.interests.topics : ['our work'];
  const topics: Topic[] = set ?? own.map((topic) => ({ name: topic, news: true }));
  const account = world.studio.accountOf(name);
  const record = performanceOf(world, name, lens);
  const slots = duties.map((duty, index) => {
    const turn = account.slots + index;
    const random = new Random(seed, 'slot', name, turn);
    const topic = duty.topic
      ? (topics.find((each) => each.name === duty.topic) ?? { name: duty.topic })
      : chooseTopic(topics, strategy, turn, record, random);
    return {
      topic,
      news: newsFor(topic, world.studio.articles, random),
      evidence: evidenceFor(topic, soul, world.studio.atoms.get(cohort.name) ?? [], random),
    };
  });
  return {
    community,
    maxRegen,
    record,
    closing: [],
    slots: cohort.tools.includes('create_post') ? slots : [],
    mayReply: cohort.tools.includes('create_comment'),
    credits: credits === undefined ? undefined : credits - account.spent,
    tariff: { draft: 1, reply: 1, search: 2, reflect: 0, ...tariff },
    recent: earlierPosts(world, name),
  };
}

export const CASTING: Record<KindName, Casting> = {
  citizen: {
    machine: citizen,
    input: ({ slot, cohort }) => ({ closing: drawAfterReflection(slot.random, closingOf(cohort)) }),
  },
  regular: { machine: regular, input: regularInput },
  publisher: {
    machine: publisher,
    input: publisherInput,
    dueIn: ({ publisher: { schedule = '0 */4 * * *' } = {} }, start, end) =>
      schedule ? instantsIn(schedule, start, end, SLOTS_A_TICK) : [],
  },
};

export function startActor(waker: ScheduledAgent, setting: WaveContext, lens: Lens, inspect?: Inspect): SessionActor {
  const {
    agent: { name, soul, memory },
    cohort: { kind, briefing },
  } = waker;
  const { machine, input } = CASTING[kind];
  const own = input(waker, setting, lens);
  const { reflect } = closingOf(waker.cohort);
  const reflects = reflect === 1 || drawOf(setting.seed, 'reflect', name, setting.tick) < reflect;
  const closing = reflects ? ['reflect', ...own.closing] : own.closing;
  const actor = createActor(machine, { input: { name, soul, memory, briefing, ...own, closing }, inspect });
  // With no listener, XState would throw one agent's error at the whole process. The engine reads it from the snapshot.
  actor.subscribe({ error() {} });
  return actor.start();
}
