import { Random } from '../runtime/random.js';
import type { Character } from './soul.js';
import { TOPICS } from './topics.js';
import {
  BOUNDARIES,
  CONVICTIONS,
  FIRST_NAMES,
  HABITS,
  MANNERS,
  OUTLOOKS,
  QUIRKS,
  SECOND_NAMES,
  VALUES,
} from './traits.js';

type Community = keyof typeof TOPICS;

const COMMUNITIES = Object.keys(TOPICS) as Community[];

// Every combination is made once, so that a million souls point at the same few strings.
const IDENTITIES = combined(combined(OUTLOOKS, CONVICTIONS), HABITS);
const VOICES = combined(MANNERS, QUIRKS);
const NAMES = combined(FIRST_NAMES, SECOND_NAMES, '-');

/** A prime that does not divide the number of names, so steps of this size reach each of them once. */
const NAME_STRIDE = 1637;

/** The agent at `index` in a generated cohort. It is the same whatever the size of the cohort. */
export function generateCharacter(seed: string, cohort: string, index: number): Character {
  const random = new Random(seed, 'soul', cohort, index);
  const name = nameOf(seed, cohort, index);
  const communities = distinct(random, COMMUNITIES, 2 + random.below(2));
  const soul = {
    name,
    preface: '',
    identity: random.pick(IDENTITIES),
    values: distinct(random, VALUES, 3),
    interests: { communities, topics: topicsFor(random, communities) },
    voice: random.pick(VOICES),
    boundaries: random.pick(BOUNDARIES),
    extra: [],
    log: [],
  };
  return { name, soul, memory: '' };
}

/** Indexes walk through all the names from a start that the cohort sets; each later lap adds its number. */
function nameOf(seed: string, cohort: string, index: number): string {
  let start = 0;
  for (const character of `${seed}/${cohort}`) start = (Math.imul(start, 0x9e3779b1) + character.charCodeAt(0)) >>> 0;
  const name = NAMES[((Math.imul(start, 0x9e3779b1) >>> 16) + (index % NAMES.length) * NAME_STRIDE) % NAMES.length];
  const lap = Math.floor(index / NAMES.length);
  return lap === 0 ? `${name}` : `${name}${lap + 1}`;
}

/** Three to five topics, dealt to the communities in turn so that each has at least one. */
function topicsFor(random: Random, communities: Community[]): string[] {
  const count = 3 + random.below(3);
  const topics: string[] = [];
  while (topics.length < count) {
    const topic = random.pick(TOPICS[communities[topics.length % communities.length] ?? 'general']);
    if (!topics.includes(topic)) topics.push(topic);
  }
  return topics.slice();
}

/** Drawing again on a repeat is cheaper than `Random.sample`, which copies the whole list. */
function distinct<T>(random: Random, items: readonly T[], count: number): T[] {
  const drawn: T[] = [];
  while (drawn.length < count) {
    const item = random.pick(items);
    if (!drawn.includes(item)) drawn.push(item);
  }
  // An array that has grown keeps spare room; a copy has none.
  return drawn.slice();
}

function combined(firsts: string[], seconds: string[], separator = ' '): string[] {
  return firsts.flatMap((first) => seconds.map((second) => first + separator + second));
}
