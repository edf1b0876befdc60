import { cpSync, existsSync, readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { join, sep } from 'node:path';
import { JSONFileSync } from 'lowdb/node';
import { z } from 'zod';
import { InputError } from '../../runtime/errors.js';
import { sha256 } from '../../runtime/hash.js';
import { priceSchema } from '../../runtime/model/prices.js';
import { byCodeUnit } from '../../runtime/text.js';
import { BEHAVIOUR, VERSION } from '../release.js';
import { checked } from '../scenarios/issues.js';
import { type Scenario, withDefaults } from '../scenarios/scenario.js';
import { scenarioSchema } from '../scenarios/schema.js';
import { scenarioAt, storeStage } from '../store/inputs.js';
import { checkNoLinks, layoutOf, makeFolder, scratchFolder } from '../store/layout.js';
import { lockFolder } from '../store/lock.js';
import { readDocument, readRows } from '../store/records.js';
import { ARM_NAME, type Design, type Seed, seedField } from './design.js';

const FORMAT = 1;

const NAMES = {
  manifest: 'experiment.json',
  inputs: 'inputs',
  runs: 'runs',
  results: 'results.ndjson',
  ledger: 'ledger.ndjson',
  /** The replies of the seed in progress. */
  pending: 'pending',
} as const;

export function pathIn(dir: string, part: keyof typeof NAMES): string {
  return join(dir, NAMES[part]);
}

/** A seed may be any text, so only a number stands in a name as it is. */
export function seedName(seed: Seed): string {
  return `seed-${typeof seed === 'number' ? seed : `x${sha256(seed).slice(0, 12)}`}`;
}

export function runFolder(dir: string, arm: string, seed: Seed): string {
  return join(pathIn(dir, 'runs'), arm, seedName(seed));
}

const designSchema = z.object({
  name: z.string(),
  /** Of the seeds, metrics, arms and plugins, with the contents of every file that they name. */
  hash: z.string(),
  seeds: z.array(seedField).min(1),
  metrics: z.array(z.string()).min(1),
  arms: z
    .array(
      z.object({
        name: z.string().regex(ARM_NAME),
        /** What the experiment's file said of it. */
        changes: z.record(z.string(), z.unknown()),
        /** Its paths are relative to the experiment's folder. */
        scenario: scenarioSchema.transform((scenario) => withDefaults(scenario, NAMES.manifest)),
        hash: z.string(),
      }),
    )
    .min(1),
  plugins: z.array(z.string()),
});

const manifestSchema = z.object({
  format: z.literal(FORMAT),
  release: z.string(),
  behaviour: z.string(),
  design: designSchema,
  budgetUsd: z.number().min(0).optional(),
  prices: z.record(z.string(), priceSchema),
  pause: z.object({ kind: z.string(), message: z.string() }).optional(),
  costUsd: z.number(),
  unconfirmedUsd: z.number(),
});

export type StoredDesign = z.output<typeof designSchema>;
export type ExperimentManifest = z.output<typeof manifestSchema>;

const count = z.int().min(0);

const runSchema = z.object({
  arm: z.string(),
  digest: z.string(),
  costUsd: z.number(),
  sessions: count,
  failedSessions: count,
  modelCalls: count,
  unusableReplies: count,
  /** `null` for the offline model without transcripts, since its replies are not taped. */
  refusals: count.nullable(),
  cutOff: count.nullable(),
  metrics: z.record(z.string(), z.number().nullable()),
});

/** A line of `results.ndjson`. It is written once all of a seed's arms are done, so no half of a pair is analysed. */
const seedSchema = z.object({ seed: seedField, spentUsd: z.number().min(0), runs: z.array(runSchema) });

export type RunRecord = z.output<typeof runSchema>;
export type SeedRecord = z.output<typeof seedSchema>;

export function isExperiment(dir: string): boolean {
  return existsSync(pathIn(dir, 'manifest'));
}

export function readExperimentManifest(dir: string): ExperimentManifest {
  const path = pathIn(dir, 'manifest');
  if (!existsSync(path))
    throw new InputError(`${dir}: there is no experiment here (no ${NAMES.manifest}). Give the folder of one.`);
  const data = readDocument(path);
  if (Object(data).format > FORMAT) throw new InputError(`${path}: it is from a later release. Update stoa-sim.`);
  return checked(manifestSchema, data, () => path);
}

export function writeExperimentManifest(dir: string, manifest: ExperimentManifest): void {
  new JSONFileSync(pathIn(dir, 'manifest')).write(manifest);
}

/** The whole seeds, in the order of the design. */
export function readSeeds(dir: string, { seeds }: StoredDesign): SeedRecord[] {
  const found = new Map(readRows(pathIn(dir, 'results'), seedSchema).map((record) => [record.seed, record]));
  return seeds.flatMap((seed) => found.get(seed) ?? []);
}

/** An arm's scenario for one seed, pointing at the experiment's own copies of its files. */
export function scenarioOf(dir: string, { scenario }: StoredDesign['arms'][number], seed: Seed): Scenario {
  const layout = { ...layoutOf(dir), manifest: pathIn(dir, 'manifest') };
  return { ...scenarioAt(layout, { from: 0, scenario, constitutionHash: '' }), seed };
}

/** The files under a folder, by their relative paths with `/`, in an order that no system changes. */
export function filesUnder(dir: string): string[] {
  return readdirSync(dir, { recursive: true, encoding: 'utf8' })
    .filter((name) => statSync(join(dir, name)).isFile())
    .map((name) => name.split(sep).join('/'))
    .sort(byCodeUnit);
}

function hashOf(value: unknown): string {
  const sorted = (_: string, each: unknown) =>
    each?.constructor === Object ? Object.fromEntries(Object.entries(each).sort(([a], [b]) => byCodeUnit(a, b))) : each;
  return sha256(JSON.stringify(value, sorted));
}

/** Copies the design's files under `dir`. Runs are made from the copies, so an edit half way reaches none of them. */
function storeDesign(dir: string, { name, seeds, metrics, arms: given, extensions }: Design): StoredDesign {
  const arms = given.map(({ name, changes, scenario: original, cast }) => {
    const folder = `${NAMES.inputs}/${name}`;
    const stored = storeStage(layoutOf(dir), folder, original, cast).scenario;
    // The default communities follow from the souls, and generated souls from the seed.
    const scenario = { ...stored, communities: original.communities };
    const files = filesUnder(join(dir, folder)).map((file) => [file, sha256(readFileSync(join(dir, folder, file)))]);
    return { name, changes, scenario, hash: hashOf([{ ...scenario, seed: undefined }, files]) };
  });
  const { hashes: plugins } = extensions;
  const hash = hashOf([seeds, metrics, arms.map((arm) => [arm.name, arm.hash]), plugins]);
  return { name, hash, seeds, metrics, arms, plugins };
}

function changeBetween(was: StoredDesign, now: StoredDesign): string {
  const differ = (of: (design: StoredDesign) => unknown) => hashOf(of(was)) !== hashOf(of(now));
  if (differ(({ seeds }) => seeds)) return 'other seeds';
  if (differ(({ metrics }) => metrics)) return 'other metrics';
  if (differ(({ plugins }) => plugins)) return 'other plugins';
  if (differ(({ arms }) => arms.map(({ name }) => name))) return 'other arms';
  const arm = now.arms.find(({ hash }, index) => hash !== was.arms[index]?.hash);
  return `another scenario, model or file in the arm "${arm?.name}"`;
}

/** Throws unless an experiment could be written here, or go on here, without harm to what is there. */
export function checkPlace(dir: string): void {
  const taken = ['run.json', ...Object.values(NAMES)].find((name) => existsSync(join(dir, name)));
  if (taken && !isExperiment(dir))
    throw new InputError(`${dir}: this folder already holds "${taken}". Choose another folder.`);
}

function takeOver(dir: string, design: StoredDesign): ExperimentManifest {
  const manifest = readExperimentManifest(dir);
  if (manifest.design.hash !== design.hash) {
    throw new InputError(
      `${dir}: the design has changed. This experiment was begun with ${changeBetween(manifest.design, design)}. ` +
        'Undo the change to go on, or choose another --out.',
    );
  }
  if (manifest.behaviour !== BEHAVIOUR && readSeeds(dir, design).length < design.seeds.length) {
    throw new InputError(
      `${dir}: it was begun with release ${manifest.release}, whose prompts or rules differ. Finish it with that release.`,
    );
  }
  // The ledger and the inputs have the same names as in a run folder.
  checkNoLinks({
    ...layoutOf(dir),
    manifest: pathIn(dir, 'manifest'),
    journal: pathIn(dir, 'results'),
    tape: pathIn(dir, 'pending'),
    agents: pathIn(dir, 'runs'),
    inputLog: join(dir, `.${NAMES.manifest}.tmp`),
  });
  return { ...manifest, design };
}

/** Locks the folder, and pins the design in it or checks it against the one that is pinned. */
export function openExperiment(
  dir: string,
  design: Design,
  money: Pick<ExperimentManifest, 'budgetUsd' | 'prices'>,
): { manifest: ExperimentManifest; unlock(): void } {
  makeFolder(dir);
  const unlock = lockFolder(dir);
  const scratch = scratchFolder();
  try {
    checkPlace(dir);
    const stored = storeDesign(scratch, design);
    const begun = isExperiment(dir)
      ? takeOver(dir, stored)
      : ({ format: FORMAT, release: VERSION, behaviour: BEHAVIOUR, costUsd: 0, unconfirmedUsd: 0 } as const);
    const manifest = { ...begun, ...money, design: stored, pause: undefined };
    writeExperimentManifest(dir, manifest);
    // Afresh each time: what was just hashed is what runs, whatever has become of the last copy.
    rmSync(pathIn(dir, 'inputs'), { recursive: true, force: true });
    cpSync(pathIn(scratch, 'inputs'), pathIn(dir, 'inputs'), { recursive: true });
    return { manifest, unlock };
  } catch (error) {
    unlock();
    throw error;
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}
