import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import type { Coding } from '../../agents/kit/events.js';
import { InputError } from '../../runtime/errors.js';
import { fileSize } from '../../runtime/files.js';
import { label } from '../../sim/scenarios/outcome-fields.js';
import { refuseLinks } from '../../sim/store/layout.js';
import { headSchema, readRows, readSealed } from '../../sim/store/records.js';
import { termsSchema } from '../../sim/store/terms.js';
import { codingSchema } from './side-files.js';

const manifestSchema = z.object({
  format: z.literal(2),
  behaviour: z.string(),
  labels: z.array(
    z.object({
      /** It names its model. */
      label,
      /** The sentences that its coder read, where they are not the bundled ones. */
      wording: z.record(z.string(), z.string()).optional(),
      /** How many ticks the run had when it was coded. A resume may have added more since. */
      ticks: z.int().min(0).optional(),
    }),
  ),
  ...termsSchema.shape,
  costUsd: z.number(),
  heads: z.object({ tape: headSchema, ledger: headSchema, codings: headSchema }),
});

export type LabelsManifest = z.output<typeof manifestSchema>;

/** Where `stoa label` keeps its work, in the folder of a run or an experiment. No digest covers it. */
export function labelPaths(home: string) {
  const dir = join(home, 'labels');
  const log = (name: string) => join(dir, `${name}.ndjson`);
  return { dir, manifest: join(dir, 'labels.json'), tape: log('tape'), ledger: log('ledger'), codings: log('codings') };
}

export function readLabelsManifest(home: string): LabelsManifest | undefined {
  const { dir, manifest: path, codings } = labelPaths(home);
  refuseLinks(dir);
  if (existsSync(path)) return readSealed(path, manifestSchema, manifestSchema.shape.format.value);
  if (fileSize(codings) === 0) return undefined;
  throw new InputError(
    `${path}: it is missing, and the codings beside it cannot be read without it. Restore it from a copy. Or delete ${codings} and give "stoa label" the same labels again, which takes them from the tape at no cost.`,
  );
}

/** Those that the manifest vouches for. A crash may have left more. */
export function addedCodings(home: string, { heads: { codings } }: LabelsManifest): Coding[] {
  return readRows(labelPaths(home).codings, codingSchema, codings).slice(0, codings.lines);
}
