import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import type { Coding } from '../../agents/kit/events.js';
import { priceSchema } from '../../runtime/model/prices.js';
import { label } from '../../sim/scenarios/outcome-fields.js';
import { refuseLinks } from '../../sim/store/layout.js';
import { headSchema, readRows, readSealed } from '../../sim/store/records.js';
import { codingSchema } from '../analysis/unchained.js';

const manifestSchema = z.object({
  format: z.literal(2),
  behaviour: z.string(),
  /** Each names its model, and has the sentences that its coder read where they are not the bundled ones. */
  labels: z.array(z.object({ label, wording: z.record(z.string(), z.string()).optional() })),
  prices: z.record(z.string(), priceSchema),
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
  const { dir, manifest: path } = labelPaths(home);
  refuseLinks(dir);
  return existsSync(path) ? readSealed(path, manifestSchema, manifestSchema.shape.format.value) : undefined;
}

/** Those that the manifest vouches for. A crash may have left more. */
export function addedCodings(home: string, { heads: { codings } }: LabelsManifest): Coding[] {
  return readRows(labelPaths(home).codings, codingSchema, codings).slice(0, codings.lines);
}
