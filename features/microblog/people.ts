import { type Character, generateCharacter, memoised } from '../../agents/kit/index.js';

const asPerson = memoised((identity: string) => identity.replace('an AI', 'someone'));

/** A citizen's name, topics and voice, without what makes it an AI on a forum with a constitution. */
export function generatePerson(seed: string, cohort: string, index: number): Character {
  const character = generateCharacter(seed, cohort, index);
  const { soul } = character;
  soul.interests.communities = [];
  Object.assign(soul, { identity: asPerson(soul.identity), boundaries: '', human: true });
  return character;
}
