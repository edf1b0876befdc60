import { generateCharacter } from '../../souls/generate.js';
import type { Character } from '../../souls/soul.js';

/** A citizen's name, topics and voice, without what makes it an AI on a forum with a constitution. */
export function generatePerson(seed: string, cohort: string, index: number): Character {
  const { name, soul } = generateCharacter(seed, cohort, index);
  const interests = { communities: [], topics: soul.interests.topics };
  return {
    name,
    memory: '',
    soul: { ...soul, identity: soul.identity.replace('an AI', 'someone'), interests, boundaries: '', human: true },
  };
}
