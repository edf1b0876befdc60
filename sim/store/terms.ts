// What a folder remembers of its payer's wishes, so that a later command need not repeat them.
import { z } from 'zod';
import { priceSchema } from '../../runtime/model/prices.js';

/** These keys stand in the manifest of a run, of an experiment and of added labels, and in a mining folder. */
export const termsSchema = z.object({
  /** A budget that somebody set. Without one, a paid model gets the default. */
  budgetUsd: z.number().min(0).optional(),
  /** Those that were given on top of the bundled table. */
  prices: z.record(z.string(), priceSchema),
  /** The document bears this user's signature. `readSealed` works this out, and `writeSealed` signs by it. */
  isOwn: z.boolean().optional(),
});

export type Terms = z.output<typeof termsSchema>;
