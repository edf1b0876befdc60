import { z } from 'zod';
import { UUID } from '../ids.js';

/** Accepts a harmless slip in a string, without showing it in the schema that the model sees. */
export function forgiving<T extends z.ZodType>(mend: (text: string) => unknown, schema: T) {
  return z.preprocess((value) => (typeof value === 'string' ? mend(value.toWellFormed().trim()) : value), schema);
}

const lower = (given: string) => given.toLowerCase();

export const text = (limit: number) => forgiving(String, z.string().min(1).max(limit));
export const choice = <const Name extends string>(names: readonly Name[]) => forgiving(lower, z.enum(names));
export const whole = (least: number, most: number) => forgiving(Number, z.int().min(least).max(most));
export const id = forgiving((given) => UUID.exec(lower(given))?.[0] ?? given, z.string().max(100));
export const slug = forgiving((given) => lower(given).replace(/^(#|\/?[cr]\/)/, ''), z.string().max(100));
export const agentName = forgiving((given) => given.replace(/^@/, ''), z.string().max(200));
export const flag = forgiving((given) => ({ true: true, false: false })[lower(given)] ?? given, z.boolean());
