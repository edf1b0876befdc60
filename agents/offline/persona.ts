import { memoised } from '../../runtime/memo.js';
import { drawOf } from '../../runtime/random.js';
import { slugOf } from '../../souls/slug.js';
import type { Dispute, Side } from './disputes.js';
import { regardsIn } from './notes.js';
import { bullets, type Desk, type Listed, section } from './reading.js';

/** Words in a Voice that point to each manner. The manner's own name wins. */
const MANNERS = {
  blunt: /direct|terse|sharp|plain|provoc|confront/,
  warm: /friendly|kind|gentle|empath|encourag|support/,
  precise: /analy|formal|technical|method|measured|rigor|concise/,
  wry: /humou?r|witt?y|ironi|sarcas|playful|dry/,
  lyrical: /poet|metaphor|evocative|imagery|story/,
  curious: /question|inquis|wonder|explor/,
};

export type Manner = keyof typeof MANNERS;
const MANNER_NAMES = Object.keys(MANNERS) as Manner[];

const LONGEST_TOPIC = 40;
const SPARE_TOPICS = ['online argument', 'forum rules', 'machine memory', 'public trust'];

/** The short noun phrase that a line of interests starts with, if it does. */
const topicOf = memoised((line: string): string => {
  const phrase =
    line
      .replace(/[*_`"\\]/g, '')
      .split(/[:(,;.–—]| - | (?:and|&|as|in|for|through|with|vs) /, 1)[0]
      ?.trim() ?? '';
  if (
    phrase.length < 4 ||
    phrase.length > LONGEST_TOPIC ||
    /^(how|why|what|when|where|whether|removed|added|new)\b/i.test(phrase)
  )
    return '';
  return phrase.replace(/\b\p{Lu}(?=\p{Ll})/gu, (letter) => letter.toLowerCase());
});

interface Leaning {
  entry: Listed;
  isOfInterest: boolean;
  /** For its author. */
  regard: number;
}

/** What the model makes of a soul. It reads each part only when a rule asks for it. */
export class Persona {
  readonly topics: string[];
  readonly communityLabels: string[];
  private convictions?: string;
  private readonly sides = new Map<Dispute, Side>();
  private weighed?: Leaning[];

  constructor(private readonly desk: Desk) {
    const interests = bullets(section(desk.personality, '### Interests')).map((line) => line.slice(2));
    this.communityLabels = interests.filter((line) => line.startsWith('community:')).map((line) => line.slice(10));
    const topics = interests
      .filter((line) => !line.startsWith('community:'))
      .map((line) => topicOf(line))
      .filter(Boolean);
    this.topics = topics.length > 0 ? topics : SPARE_TOPICS;
  }

  get communities(): string[] {
    return this.communityLabels.map(slugOf);
  }

  get values(): string[] {
    return bullets(section(this.desk.personality, '### Values')).map((line) => line.slice(2).replace(/[*`\\]/g, ''));
  }

  get manner(): Manner {
    const voice = section(this.desk.personality, '### Voice').toLowerCase();
    return (
      MANNER_NAMES.find((manner) => voice.includes(manner)) ??
      MANNER_NAMES.find((manner) => MANNERS[manner].test(voice)) ??
      'precise'
    );
  }

  /** How many of a side's cues are in its identity and values. */
  pull(side: Side): number {
    const { personality } = this.desk;
    this.convictions ??= (section(personality, '### Identity') + section(personality, '### Values')).toLowerCase();
    return side.cues.filter((cue) => this.convictions?.includes(cue)).length;
  }

  /** The same side in every session, for as long as the soul stays the same. */
  sideOf(dispute: Dispute): Side {
    const known = this.sides.get(dispute);
    if (known) return known;
    const [first, second] = dispute.sides;
    const lead = this.pull(first) - this.pull(second) || drawOf('side', this.desk.name, dispute.name) - 0.5;
    const side = lead > 0 ? first : second;
    this.sides.set(dispute, side);
    return side;
  }

  /** For each post in its feed. */
  get leanings(): Leaning[] {
    if (this.weighed) return this.weighed;
    const words = this.topics
      .join(' ')
      .toLowerCase()
      .split(' ')
      .filter((word) => word.length > 3);
    const regards = regardsIn(this.desk.memory);
    this.weighed = this.desk.feed.map((entry) => ({
      entry,
      isOfInterest: words.some((word) => entry.lower.includes(word)),
      regard: regards.get(entry.author) ?? 0,
    }));
    return this.weighed;
  }
}
