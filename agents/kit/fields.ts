import { z } from 'zod';
import { UUID } from '../../runtime/ids.js';

/** An argument that accepts a harmless slip in a string, without showing it in the schema that the model sees. */
export function forgiving<T extends z.ZodType>(mend: (text: string) => unknown, schema: T) {
  return z.preprocess((value) => (typeof value === 'string' ? mend(value.toWellFormed().trim()) : value), schema);
}

const lower = (given: string) => given.toLowerCase();

/** An argument that holds an id. With `calling: json`, the model chooses among the `names` of these kinds that it was shown. */
export const idAmong = (...names: string[]) =>
  forgiving((given) => UUID.exec(lower(given))?.[0] ?? given, z.string().max(100)).meta({ names, isId: true });

/** The id of anything that the agent has been shown. */
export const id = idAmong('post', 'comment', 'own', 'item');
export const agentName = forgiving((given) => given.replace(/^@/, ''), z.string().max(200)).meta({ names: ['agent'] });
/** A text of 1 to `limit` characters. */
export const prose = (limit: number) => forgiving(String, z.string().min(1).max(limit));
export const choice = <const Name extends string>(names: readonly Name[]) => forgiving(lower, z.enum(names));
export const whole = (least: number, most: number) => forgiving(Number, z.int().min(least).max(most));
export const flag = forgiving((given) => ({ true: true, false: false })[lower(given)] ?? given, z.boolean());

/** For a scenario's key: one of `names`, in any letter case and with any separator between its words. */
export function oneOf<const Name extends string>(names: readonly Name[]) {
  const plain = (text: string) => text.toLowerCase().replace(/[\s_-]/g, '');
  const lenient = z.preprocess(
    (value) => (typeof value === 'string' && names.find((name) => plain(name) === plain(value))) || value,
    z.enum(names),
  );
  return lenient as z.ZodType as z.ZodType<Name, Name>;
}
