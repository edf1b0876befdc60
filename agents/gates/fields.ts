import { z } from 'zod';

/** Keys of a cohort that reach a gate through its `GateContext`. */
export const gateFields = {
  gistLines: z
    .int()
    .min(0)
    .max(1000)
    .describe('The fewest lines of code that the trivial-gist gate passes. Default: 6'),
};
