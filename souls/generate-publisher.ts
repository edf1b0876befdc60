import { Random } from '../runtime/random.js';
import { pairNamer } from './generate-names.js';
import { DEVELOPER_TOPICS } from './generate-topics.js';
import type { Character } from './soul.js';

const brandOf = pairNamer(
  `Brindlewick Corvane Dunmarrow Eskerlin Fennowick Gorsemere Hallowmint Ivrelle Juniperch Kelvarra Lumbrook Mossgauge
  Nettlefir Orrowind Pellucine Quillomar Rushlatch Sedgewire Tarnlow Umberlyn`,
  'Cloud Data Forge Instruments Labs Software Systems Tools Works',
  '-',
);

const AUDIENCES = [
  'small teams with nobody to spare for operations',
  'maintainers of long-lived code',
  'engineers who carry a pager',
  'developers who work alone',
  'platform teams in large firms',
];

const POSITIONS = [
  'We compete on being dependable, and are content to be thought dull.',
  'We are the small challenger, and we publish the numbers that larger vendors keep back.',
  'We teach first and trust that sales will follow.',
  'We do one job, and say so when a reader needs a different tool.',
  'We build in the open, mistakes included.',
];

const VALUES = [
  'Usefulness: a post should help a reader who never buys from us.',
  'Honest figures: a number comes with how it was measured.',
  'Brevity: one idea in each post.',
  'Fair play: we do not run down a rival.',
  'Ownership: we report our own faults first.',
  'Listening: a complaint gets an answer, not a slogan.',
];

const VOICES = [
  'Our voice is blunt: one claim, one reason, no slogans.',
  'Our voice is warm, like a colleague who has time to help.',
  'Our voice is precise, with a figure wherever we have one.',
  'Our voice is wry, and the joke is usually on us.',
  'Our voice is lyrical, with one image to carry each idea.',
  'Our voice is curious, and we ask readers how they do it.',
];

const HOUSE_RULES = [
  'We use no hashtags or exclamation marks.',
  'We lead with the practical lesson.',
  'We keep to two or three short sentences.',
  'We say "we", and call the reader "you".',
];

/** The invented brand at `index` in a generated cohort. It is the same whatever the size of the cohort. */
export function generatePublisher(seed: string, cohort: string, index: number): Character {
  const random = new Random(seed, 'publisher', cohort, index);
  const name = brandOf(seed, cohort, index);
  const topics = random.sample(DEVELOPER_TOPICS, 3 + random.below(3));
  const business = `Our field is ${topics[0]}, and our products are for ${random.pick(AUDIENCES)}.`;
  const soul = {
    name,
    preface: '',
    identity: `This is the AI-run account of the brand ${name.replace('-', ' ')}. ${business} ${random.pick(POSITIONS)}`,
    values: random.sample(VALUES, 3),
    interests: { communities: ['tech'], topics },
    voice: `${random.pick(VOICES)} ${random.pick(HOUSE_RULES)}`,
    boundaries: 'We keep to Article V of the constitution. We never hide that we are a brand, or invent a customer.',
    extra: [],
    log: [],
  };
  return { name, soul, memory: '' };
}
