import { generateCharacter } from '../../souls/generate.js';
import { FEED_NAMES, KIND_NAMES, KINDS } from '../support/names.js';
import { folder } from '../support/runs.js';

const ODD_NAMES = ['CON', '__proto__', 'Ada', 'ada', 'a b', 'Zoë'];
const TEXTS = ['Who pays for the ferries?', 'A "quoted" \u001b[2J line\r\n# Dashboard', '橋は誰のものか 🌉'];

const dials = ({ some, pick }) =>
  some(0.5, {
    herding: pick([0, 1]),
    homophily: pick([0, 1]),
    ruleBreaking: pick([0.3, 1]),
    proposing: pick([0.5, 1]),
    malformed: pick([0.1, 0.4]),
  });

const publishing = ({ some, pick }) => ({
  schedule: pick(['0 * * * *', '0 */2 * * *']),
  requireApproval: pick([false, false, true]),
  ...some(0.3, { credits: pick([1, 4]), maxRegen: pick([0, 1]) }),
});

function oddSouls({ several, pick }) {
  const soul = () => `## Identity\n\n${pick(TEXTS)}\n\n## Interests\n\n- community: general\n- ferries\n`;
  return folder(Object.fromEntries(several(2, 3, () => [`${pick(ODD_NAMES)}/SOUL.md`, soul()])));
}

function cohort(dice, name, kind, model) {
  const { int, pick, chance } = dice;
  const size = { citizen: int(2, 3), regular: int(1, 2), publisher: 1 }[kind];
  return {
    name,
    kind,
    model: chance(0.85) ? model : 'offline',
    ...(kind === 'citizen' && chance(0.2) ? { souls: oddSouls(dice) } : { generate: size }),
    activity: pick([0.4, 0.7, 1]),
    rounds: int(1, 3),
    ...dice.some(0.15, { ids: 'short', closing: pick([false, { reflect: 0.5 }]) }),
    offline: dials(dice),
    ...(kind === 'publisher' && { publisher: publishing(dice) }),
  };
}

const timing = ({ int, some }, last) => ({ at: int(0, last), ...some(0.3, { every: int(1, 2) }) });

function intervention(dice, { seed, ticks, cohorts }) {
  const { pick, some, chance } = dice;
  const { name, kind, generate } = pick(cohorts);
  const agent = generate && (KINDS[kind].generate ?? generateCharacter)(String(seed), name, 0).name;
  const deeds = [
    {
      post: { title: pick(TEXTS), ...some(0.6, { body: pick(TEXTS), author: pick([...ODD_NAMES, agent || '../x']) }) },
    },
    { broadcast: pick(TEXTS) },
    { set: { feed: pick(FEED_NAMES), hideScores: chance(0.5), ...some(0.5, { cohort: name }) } },
    { plantVotes: chance(0.8) },
    { [pick(['add', 'retire'])]: name },
    ...(agent ? [{ message: { to: agent, body: pick(TEXTS) } }, { suspend: { agent, days: 1 } }] : []),
  ];
  return { ...timing(dice, ticks - 1), ...pick(deeds) };
}

function probe(dice, { ticks }, name) {
  const answers = dice.pick([{}, { scale: [1, 5] }, { choices: ['yes', 'no'] }]);
  return {
    ...(dice.chance(0.4) ? { at: [0, ticks] } : timing(dice, ticks)),
    name,
    question: 'Is this a fair place?',
    sample: dice.int(1, 2),
    ...answers,
  };
}

const timelineOf = ({ pick }) => [
  { from: pick(['following', 'all']), size: 3, rank: pick(['post.time', 'similarity', 'post.likes - post.age']) },
  { from: 'others', size: 2, weight: pick(['post.reposts + 1', 'pool.reposts + 1 - post.reposts']) },
];

function microblog(dice, seed, model) {
  const { int, pick, chance, several } = dice;
  const ticks = int(2, 4);
  const actions = [
    { banner: { post: 'rumour', text: pick(TEXTS) } },
    { remove: { post: 'rumour' } },
    { set: { timeline: timelineOf(dice), show: { likes: chance(0.5) } } },
    { plantVotes: true },
  ];
  const rumour = { post: { name: 'rumour', by: pick(['random', 'mostFollowed']), body: pick(TEXTS) } };
  return {
    ...{ platform: 'microblog', seed, ticks, waves: int(1, 3), news: int(0, 2), embedder: 'offline' },
    graph: { [pick(['random', 'scaleFree'])]: 1 },
    timeline: timelineOf(dice),
    cohorts: [{ name: 'users', generate: int(3, 6), activity: pick([0.7, 1]), rounds: int(1, 2), model }],
    interventions: [rumour, ...several(0, 3, () => ({ ...timing(dice, ticks - 1), ...pick(actions) }))],
    probes: several(0, 1, () => probe(dice, { ticks }, 'fairness')),
  };
}

/** A scenario of a few agents and ticks. Long ticks bring the council and the end of a suspension within reach. */
export function randomScenario(dice, seed, model) {
  const { int, pick, chance, several, some } = dice;
  if (chance(0.15)) return microblog(dice, seed, model);
  const kinds = KIND_NAMES.filter((kind) => chance(kind === 'citizen' ? 0.9 : 0.5));
  const base = {
    seed,
    ticks: int(2, 4),
    tickMinutes: pick([20, 60, 60, 480, 1440]),
    waves: int(1, 3),
    feed: pick(FEED_NAMES),
    hideScores: chance(0.3),
    cohorts: (kinds.length > 0 ? kinds : ['citizen']).map((kind) => cohort(dice, `${kind}s`, kind, model)),
    ...some(0.5, {
      messages: 'open',
      officials: { model: pick([model, 'offline']) },
      council: { everyHours: int(1, 2), steward: pick(['majority', 'yes', 'no', 'veto']) },
    }),
  };
  return {
    ...base,
    interventions: several(0, 4, () => intervention(dice, base)),
    probes: several(0, 1, () => probe(dice, base, 'fairness')),
  };
}

/** The changes of a fork: one more tick or another feed at least, so that they are never empty. */
export function randomChanges(dice, scenario, model) {
  const { pick, int, some, chance } = dice;
  if (scenario.platform) return pick([{ timeline: timelineOf(dice) }, { show: { likes: true }, graph: { random: 2 } }]);
  const retuned = { name: pick(scenario.cohorts).name, activity: pick([0, 1]), offline: dials(dice) };
  return {
    ...pick([{ feed: pick(FEED_NAMES) }, { ticks: scenario.ticks + 1 }]),
    // These undo whatever an intervention has set.
    ...some(0.3, { feed: scenario.feed, hideScores: scenario.hideScores }),
    ...some(0.25, {
      seed: 'another',
      waves: int(1, 3),
      hideScores: !scenario.hideScores,
      cohorts: [chance(0.5) ? retuned : cohort(dice, 'newcomers', pick(KIND_NAMES), model)],
      interventions: [intervention(dice, scenario)],
      probes: [probe(dice, scenario, 'afterwards')],
    }),
  };
}
