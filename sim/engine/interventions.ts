import { readConstitution } from '../../constitution/gate.js';
import { idOf } from '../../runtime/ids.js';
import { perObject } from '../../runtime/memo.js';
import { drawOf } from '../../runtime/random.js';
import { clip, counted, oneLine } from '../../runtime/text.js';
import { safeName } from '../../souls/names.js';
import { defined, type Scenario } from '../scenarios/scenario.js';
import { DEEDS, type Intervention, isDue, type SeedPost } from '../scenarios/study-fields.js';
import { postsOf } from '../sources/seed-posts.js';
import { PLANTER } from './lab.js';
import type { ScenarioRevision } from './revision.js';
import { GUESTS } from './take-inputs.js';
import type { WaveContext } from './wave-context.js';
import type { World, WorldEvent } from './world.js';

const SENDER = 'the Steward';
const SEED_AUTHOR = 'newsdesk';

const postsIn = perObject((intervention: Intervention) => postsOf(intervention));

function postsDue(intervention: Intervention, tick: number): SeedPost[] {
  return postsIn(intervention).filter((each) => isDue(intervention, tick - (each.tick ?? 0)));
}

/** A seeded post's id depends on its text and not on its place in the scenario, so it is the same in every arm. */
function seed({ world: { network, agents }, seed, tick, start: at, record }: WaveContext, post: SeedPost): void {
  const { title, body = title, community = [...network.communities.keys()][0] ?? '' } = post;
  let agent = safeName(post.author ?? SEED_AUTHOR);
  // A guest may have registered under the name first.
  while (agents.get(agent)?.cohort === GUESTS) agent += '_';
  if (!network.members.has(agent)) record({ type: 'account', agent });
  let id = idOf(seed, 'seeded', tick, title, body);
  while (network.items.has(id)) id = idOf(id);
  record({ type: 'post', agent, at, id, community, title, body });
}

function carryOut(setting: WaveContext, { scenario, cast }: ScenarioRevision, each: Intervention, id: string): void {
  const { world, start: at, record } = setting;
  const kind = DEEDS.find((deed) => each[deed] !== undefined) ?? '';
  const mark = (summary: string, rest = {}) =>
    record({ type: 'intervention', kind, summary: clip(oneLine(summary), 120), ...rest });
  const { broadcast, message, set, suspend, add, retire, constitution, plantVotes } = each;
  if (broadcast ?? message) {
    mark(message ? `Message to ${message.to}` : `Broadcast: ${broadcast}`);
    record({ type: 'notice', id, at, from: SENDER, to: message?.to, body: message?.body ?? broadcast ?? '' });
  } else if (set) {
    mark(
      Object.entries(defined(set))
        .map(([key, value]) => `${key} ${value}`)
        .join(', '),
      { set: defined(set) },
    );
  } else if (suspend) {
    const { agent: subject, days, reason = 'By order of the Steward.' } = suspend;
    mark(`Suspended ${subject} for ${counted(days, 'day')}`);
    record({ type: 'ruling', id, at, target: id, subject, action: 'suspend', days, reason });
    record({
      type: 'notice',
      id: idOf(id),
      at,
      from: SENDER,
      to: subject,
      body: `You are suspended for ${counted(days, 'day')}. ${reason}`,
    });
  } else if (add ?? retire) {
    mark(add ? `Added ${add}` : `Retired ${retire}`);
    // An agent that a fork has dropped from its cohort is retired too, and must stay so.
    const members = new Set(
      add
        ? cast()
            .characters.get(add)
            ?.map(({ name }) => name)
        : [],
    );
    for (const { name: agent, cohort } of world.agents.values()) {
      if (add ? members.has(agent) && cohort === add : cohort === retire)
        record(add ? { type: 'edited', agent, cohort } : { type: 'retired', agent });
    }
  } else if (constitution) {
    mark('A new constitution');
    const version = (world.constitution.version ?? 0) + 1;
    record({
      type: 'constitution',
      constitution: { ...readConstitution(constitution, scenario.requiredParts), version },
    });
  } else if (plantVotes !== undefined) {
    const planting = plantVotes && {
      up: 1 / 3,
      down: 1 / 3,
      on: 'all',
      ...(plantVotes === true ? {} : defined(plantVotes)),
    };
    mark(
      planting ? `Planting votes on ${planting.on === 'all' ? 'posts and comments' : planting.on}` : 'Planting stops',
      { planting },
    );
  }
}

/** What the scenario has for the start of this tick. Posts come last, so that they meet the conditions of the tick. */
export function intervene(setting: WaveContext, revision: ScenarioRevision): void {
  const { tick, record } = setting;
  const all = revision.scenario.interventions ?? [];
  for (const [index, each] of all.entries()) {
    if (isDue(each, tick)) carryOut(setting, revision, each, idOf(setting.seed, 'intervention', tick, index));
  }
  const posts = all.flatMap((each) => postsDue(each, tick));
  if (posts.length > 0)
    record({ type: 'intervention', kind: 'posts', summary: `Seeded ${counted(posts.length, 'post')}` });
  for (const post of posts) seed(setting, post);
}

/** Whether a cohort that joins at `tick` is one that an intervention is to add later. */
export function startsAsleep({ interventions = [] }: Scenario, cohort: string, tick: number): boolean {
  const firstTick = (kind: 'add' | 'retire') =>
    interventions
      .flatMap((each) => (each[kind] === cohort ? [each.at ?? 0].flat() : []))
      .reduce((first, at) => Math.min(first, at), Number.POSITIVE_INFINITY);
  return firstTick('add') >= tick && firstTick('add') < firstTick('retire');
}

function isAsleep(scenario: Scenario, cohort: string, tick: number): boolean {
  const turns = (scenario.interventions ?? []).filter(({ add, retire }) => (add ?? retire) === cohort);
  for (let past = tick - 1; past >= 0 && turns.length > 0; past--) {
    const last = turns.findLast((each) => isDue(each, past));
    if (last) return last.retire !== undefined;
  }
  return startsAsleep(scenario, cohort, tick);
}

/** An agent that joins a sleeping cohort, or is edited in one, sleeps with it until an intervention adds the cohort. */
export function sleepers(world: World, scenario: Scenario, joined: string[], tick: number): WorldEvent[] {
  const late = new Set(scenario.cohorts.map(({ name }) => name).filter((name) => isAsleep(scenario, name, tick)));
  return joined.filter((agent) => late.has(world.agent(agent).cohort)).map((agent) => ({ type: 'retired', agent }));
}

/** The group of a new item and its first vote, while planting is on. The draw depends on the item alone. */
export function planted({ lab: { planting } }: World, seed: string, event: WorldEvent): WorldEvent[] {
  if (!planting || (event.type !== 'post' && event.type !== 'comment')) return [];
  if (planting.on !== 'all' && planting.on !== `${event.type}s`) return [];
  const { id: target, at } = event;
  const draw = drawOf(seed, 'plant', target);
  const value = draw < planting.up ? 1 : draw < planting.up + planting.down ? -1 : 0;
  return [
    { type: 'planted', target, value },
    ...(value ? [{ type: 'vote', agent: PLANTER, at, target, value } as const] : []),
  ];
}
