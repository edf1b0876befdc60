import { z } from 'zod';

/** One of `names`, in any letter case and with any separator between its words. */
export function oneOf<const Name extends string>(names: readonly Name[]) {
  const plain = (text: string) => text.toLowerCase().replace(/[\s_-]/g, '');
  const lenient = z.preprocess(
    (value) => (typeof value === 'string' && names.find((name) => plain(name) === plain(value))) || value,
    z.enum(names),
  );
  return lenient as z.ZodType as z.ZodType<Name, Name>;
}

export const chance = z.number().min(0).max(1);
export const path = z.string().min(1);
