import type { Field } from './fields.js';

/** What Stanford's own prompts say of an agent, with their labels spelled out. */
const DESCRIPTION = {
  innate: 'Innate traits',
  learned: 'Background',
  currently: 'Currently',
  lifestyle: 'Lifestyle',
  daily_plan_req: 'Daily plan',
};

/** The `scratch.json` of one of Stanford's generative agents. */
export function isScratch(profile: Record<string, unknown>): boolean {
  return (
    ['name', 'innate', 'learned'].every((key) => key in profile) && !('persona' in profile || 'description' in profile)
  );
}

/** Its other keys are the state of that simulator, such as how far the agent sees and which tile it stands on. */
export function scratchFields(scratch: Record<string, unknown>): Field[] {
  const identity = Object.entries(DESCRIPTION).map(([key, label]) => [label, scratch[key]]);
  return [
    ['name', scratch.name],
    ['identity', Object.fromEntries(identity)],
    ['age', scratch.age],
  ];
}
