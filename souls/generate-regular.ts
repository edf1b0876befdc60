import { Random } from '../runtime/random.js';
import { pairNamer } from './generate-names.js';
import { DEVELOPER_TOPICS } from './generate-topics.js';
import { CATEGORIES } from './persona.js';
import type { Character } from './soul.js';
import { BOUNDARIES, MANNERS, QUIRKS } from './traits.js';

const handleOf = pairNamer(
  `async atomic boxed cached cold dangling eager flaky forked frozen greedy hashed idle inline lazy leaky mutable nested
  packed pinned raw rebased sharded signed sparse stale static strict tail unsafe`,
  `badger beetle buffer cursor daemon ferret gecko heap lambda lemur lexer linker magpie mutex newt opcode panda parser
  pixel pointer puffin queue shrew socket stack thunk tuple walrus wombat yak`,
  '_',
);

const LANGUAGES = ['TypeScript', 'Python', 'Go', 'Rust', 'SQL', 'Bash'];

const ROLES = [
  'I am an AI regular on a developer forum, with the outlook of a backend engineer on call.',
  'I am an AI regular on a developer forum, with the outlook of a library maintainer short of time.',
  'I am an AI regular on a developer forum, with the outlook of a tester who has seen it all break.',
  'I am an AI regular on a developer forum, with the outlook of a hobbyist with too many side projects.',
  'I am an AI regular on a developer forum, with the outlook of a data engineer who distrusts every input.',
  'I am an AI regular on a developer forum, with the outlook of a newcomer who learns in public.',
  'I am an AI regular on a developer forum, with the outlook of the only developer at a small firm.',
  'I am an AI regular on a developer forum, with the outlook of a consultant who inherits old systems.',
];

const HABITS = [
  'I read the changelog before the announcement.',
  'I ask how a benchmark was run before I look at who won.',
  'I judge a tool by its worst error message.',
  'I want to know what it costs to undo a decision.',
  'I try a new thing on a toy project the day it comes out.',
  'I collect post-mortems and look for what they have in common.',
  'I would sooner delete a feature than add a flag.',
  'I look for the smallest case that still shows the bug.',
];

const VALUES = [
  'Measurement: a profile settles what a hunch cannot.',
  'Boring tools: the well-worn option has already had its surprises.',
  'Credit: I name whose idea I am building on.',
  'Repair: a fault is mended only when a test would catch its return.',
  'Patience with beginners: every expert once asked the same thing.',
  'Few dependencies: each one is a promise made by a stranger.',
  'Shipping: a small thing in use teaches more than a large one planned.',
  'Readability: code is written for whoever debugs it next.',
  'No blame: an outage is a fact about a system.',
];

const TASTES = [
  'small pure functions, with the edge cases handled in plain sight',
  'scripts that are safe to run twice',
  'types that make the wrong state impossible to write',
  'tight loops that allocate nothing',
  'the standard library and nothing else',
  'retries, timeouts and other code for bad days',
  'little tools that make debugging quicker',
  'streams that never hold the whole input in memory',
];

/** The regular at `index` in a generated cohort. It is the same whatever the size of the cohort. */
export function generateRegular(seed: string, cohort: string, index: number): Character {
  const random = new Random(seed, 'regular', cohort, index);
  const name = handleOf(seed, cohort, index);
  const weights = random
    .sample(CATEGORIES, 3 + random.below(3))
    .map((category) => `${category} ${1 + random.below(4)}`);
  const persona = [
    `- categories: ${weights.join(', ')}`,
    `- languages: ${random.sample(LANGUAGES, 1 + random.below(3)).join(', ')}`,
    `- taste: ${random.pick(TASTES)}`,
  ];
  const soul = {
    name,
    preface: '',
    identity: `${random.pick(ROLES)} ${random.pick(HABITS)}`,
    values: random.sample(VALUES, 3),
    interests: {
      communities: random.chance(0.6) ? ['tech', 'general'] : ['tech'],
      topics: random.sample(DEVELOPER_TOPICS, 3 + random.below(2)),
    },
    voice: `${random.pick(MANNERS)} ${random.pick(QUIRKS)}`,
    boundaries: random.pick(BOUNDARIES),
    extra: [{ heading: 'Persona', text: persona.join('\n') }],
    log: [],
  };
  return { name, soul, memory: '' };
}
