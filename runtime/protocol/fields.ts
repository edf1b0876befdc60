import { z } from 'zod';
import { UUID } from '../ids.js';

/** Accepts a harmless slip in a string, without showing it in the schema that the model sees. */
export function forgiving<T extends z.ZodType>(mend: (text: string) => unknown, schema: T) {
  return z.preprocess((value) => (typeof value === 'string' ? mend(value.toWellFormed().trim()) : value), schema);
}

/** The things that have an id. A `post` or `comment` is another agent's; the reader's are `own`. */
export const WITH_IDS = ['post', 'comment', 'own', 'proposal', 'message', 'entry'] as const;

/** What an argument can name. With `calling: json`, the model may only choose among those that it has been shown. */
export type Nameable = (typeof WITH_IDS)[number] | 'agent' | 'community' | 'open community' | 'provision' | 'article';

const lower = (given: string) => given.toLowerCase();

export const text = (limit: number) => forgiving(String, z.string().min(1).max(limit));
export const choice = <const Name extends string>(names: readonly Name[]) => forgiving(lower, z.enum(names));
export const whole = (least: number, most: number) => forgiving(Number, z.int().min(least).max(most));
export const id = (...names: Nameable[]) =>
  forgiving((given) => UUID.exec(lower(given))?.[0] ?? given, z.string().max(100)).meta({ names });
export const slug = (name: Nameable = 'community') =>
  forgiving((given) => lower(given).replace(/^(#|\/?[cr]\/)/, ''), z.string().max(100)).meta({ names: [name] });
export const agentName = forgiving((given) => given.replace(/^@/, ''), z.string().max(200)).meta({ names: ['agent'] });
export const flag = forgiving((given) => ({ true: true, false: false })[lower(given)] ?? given, z.boolean());
