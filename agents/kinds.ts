import { generateCharacter } from '../souls/generate.js';
import { generatePublisher } from '../souls/generate-publisher.js';
import { generateRegular } from '../souls/generate-regular.js';
import type { Character } from '../souls/soul.js';
import * as citizen from './citizen/brief.js';
import type { Guideline } from './prompt/guidelines.js';
import * as publisher from './publisher/brief.js';
import { ON_REFLECTION } from './reflection.js';
import * as regular from './regular/brief.js';

interface Kind {
  role: string;
  /** It follows the role, in a cohort that reflects. */
  onReflection: string;
  guidelines: Record<string, Guideline>;
  /** What changes for souls that describe people, where `role` would not fit them. */
  human?: { all: string; some: string; guidelines: Record<string, Guideline> };
  /** The model chooses what to do. For the other kinds the machine chooses, and the model only writes. */
  callsTools?: true;
  generate(seed: string, cohort: string, index: number): Character;
}

export const KIND_NAMES = ['citizen', 'regular', 'publisher'] as const;
export type KindName = (typeof KIND_NAMES)[number];

export const KINDS: Record<KindName, Kind> = {
  citizen: {
    role: citizen.ROLE,
    onReflection: citizen.ON_REFLECTION,
    guidelines: citizen.GUIDELINES,
    human: citizen.HUMAN,
    callsTools: true,
    generate: generateCharacter,
  },
  regular: {
    role: regular.ROLE,
    onReflection: ON_REFLECTION,
    guidelines: regular.GUIDELINES,
    generate: generateRegular,
  },
  publisher: {
    role: publisher.ROLE,
    onReflection: ON_REFLECTION,
    guidelines: publisher.GUIDELINES,
    generate: generatePublisher,
  },
};
