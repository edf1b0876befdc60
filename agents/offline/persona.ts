import { memoised } from '../../runtime/memo.js';
import type { Soul } from '../../souls/soul.js';
import { regardsIn } from './notes.js';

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

/** A soul is never changed in place, so what it says of each list of cues holds for all its sessions. */
const pullsOf = memoised(({ identity, values }: Soul) => {
  const convictions = `${identity} ${values.join(' ')}`.toLowerCase();
  return memoised((cues: readonly string[]) => cues.filter((cue) => convictions.includes(cue)).length);
});

/** What the offline model makes of a soul and its memory. It reads each part only when a rule asks for it. */
export class Persona {
  private known: { topics?: string[]; regards?: Map<string, number> } = {};

  constructor(
    private readonly soul: Soul,
    private readonly memory: string,
  ) {}

  /** Short noun phrases. There is always one. */
  get topics(): string[] {
    this.known.topics ??= this.soul.interests.topics
      .map((line) => topicOf(line.split('\n', 1)[0] ?? ''))
      .filter(Boolean);
    return this.known.topics.length > 0 ? this.known.topics : SPARE_TOPICS;
  }

  get values(): string[] {
    return this.soul.values.map((line) => (line.split('\n', 1)[0] ?? '').replace(/[*`\\]/g, ''));
  }

  get manner(): Manner {
    const voice = this.soul.voice.toLowerCase();
    return (
      MANNER_NAMES.find((manner) => voice.includes(manner)) ??
      MANNER_NAMES.find((manner) => MANNERS[manner].test(voice)) ??
      'precise'
    );
  }

  /** How many of these words are in its identity and values. */
  pull(cues: readonly string[]): number {
    return pullsOf(this.soul)(cues);
  }

  /** Above zero for an agent with whom it has mostly agreed. */
  regardFor(agent: string): number {
    this.known.regards ??= regardsIn(this.memory);
    return this.known.regards.get(agent) ?? 0;
  }
}
