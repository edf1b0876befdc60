import { memoised } from '../runtime/memo.js';

export interface LogEntry {
  /** `YYYY-MM-DD`, or empty where the file gave no usable date. */
  date: string;
  note: string;
}

/** Who an agent is. Every text is trimmed, and its line breaks are `\n`. */
export interface Soul {
  /** The title of the file. An agent's name on the network comes from its folder. */
  name: string;
  /** Text between the title and the first section. */
  preface: string;
  identity: string;
  values: string[];
  /** Communities are kept as they were written, remarks and all; `communitiesOf` gives their slugs. */
  interests: { communities: string[]; topics: string[] };
  voice: string;
  boundaries: string;
  /** Sections that Stoa does not know, in the order of the file. */
  extra: { heading: string; text: string }[];
  log: LogEntry[];
  /** Whether it describes a person. Only an imported soul says, and its cohort's role text follows from it. */
  human?: boolean;
}

export type Attributes = Record<string, string | number | boolean>;

/** What is known of an agent apart from its soul. Of these, only `bio` ever reaches a prompt from here. */
export interface Particulars {
  /** For formulas and exports. Those that are shown also stand in the soul. */
  attributes?: Attributes;
  /** What others see on its profile. */
  bio?: string;
  /** Its own chance of waking in a tick, or 24 of them by hour, in place of its cohort's. */
  activity?: number | number[];
}

/** A soul and its memory, under the agent's name on the network. */
export interface Character extends Particulars {
  name: string;
  soul: Soul;
  memory: string;
  /** The agents that it follows when it joins. */
  follows?: string[];
  /** What it has posted before it joins, oldest first. */
  posts?: string[];
}

const firstCopy = memoised((text: string) => text, 50_000);

/** Has a soul point at the texts that other souls have too. Parsed from JSON, each would keep a copy of its own. */
export function shareTexts(soul: Soul): Soul {
  for (const key of ['identity', 'voice', 'boundaries'] as const) soul[key] = firstCopy(soul[key]);
  for (const list of [soul.values, soul.interests.topics])
    for (const [at, text] of list.entries()) list[at] = firstCopy(text);
  return soul;
}
