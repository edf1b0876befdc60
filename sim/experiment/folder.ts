import { cpSync, existsSync, lstatSync, readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { InputError } from '../../runtime/errors.js';
import { makeFolder } from '../../runtime/files.js';
import { sha256, sortedKeys } from '../../runtime/hash.js';
import { priceSchema } from '../../runtime/model/prices.js';
import { BEHAVIOUR, VERSION } from '../release.js';
import { checked } from '../scenarios/issues.js';
import { type Scenario, withDefaults } from '../scenarios/scenario.js';
import { scenarioSchema } from '../scenarios/schema.js';
import { scenarioAt, storeStage } from '../store/inputs.js';
import { checkNoLinks, filesUnder, layoutOf, scratchFolder } from '../store/layout.js';
import { lockFolder } from '../store/lock.js';
import { headSchema, readDocument, readRows, sealFault, writeSealed } from '../store/records.js';
import { ARM_NAME, type Design, type Seed, seedField } from './design.js';

const FORMAT = 2;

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
  format: z.literal([1, FORMAT]),
  release: z.string(),
  behaviour: z.string(),
  design: designSchema,
  budgetUsd: z.number().min(0).optional(),
  prices: z.record(z.string(), priceSchema),
  pause: z.object({ kind: z.string(), message: z.string() }).optional(),
  costUsd: z.number(),
  unconfirmedUsd: z.number(),
  /** How far these files went when this was written. They must still reach that far. */
  heads: z.object({ results: headSchema, ledger: headSchema }).optional(),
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
  // Each run is checked when it is opened, so only the way to it is checked here.
  const arms =
    existsSync(pathIn(dir, 'runs')) && lstatSync(pathIn(dir, 'runs')).isDirectory()
      ? readdirSync(pathIn(dir, 'runs'))
      : [];
  const folders = arms
    .map((arm) => join(pathIn(dir, 'runs'), arm))
    .filter((each) => !statSync(each, { throwIfNoEntry: false })?.isFile());
  const runs = folders.flatMap((arm) =>
    lstatSync(arm).isDirectory() ? readdirSync(arm).map((seed) => join(arm, seed)) : [],
  );
  const link = [...Object.values(NAMES).map((name) => join(dir, name)), ...folders, ...runs].find((each) =>
    lstatSync(each, { throwIfNoEntry: false })?.isSymbolicLink(),
  );
  if (link) throw new InputError(`${link}: an experiment's folder must not hold links. Copy the file itself there.`);
  const data = readDocument(path);
  if (Object(data).format > FORMAT) throw new InputError(`${path}: it is from a later release. Update stoa-sim.`);
  const fault = sealFault(path, data);
  if (fault) throw new InputError(fault);
  return checked(manifestSchema, data, () => path);
}

export function writeExperimentManifest(dir: string, manifest: ExperimentManifest): void {
  writeSealed(pathIn(dir, 'manifest'), { ...manifest, format: FORMAT });
}

/** The whole seeds, in the order of the design. */
export function readSeeds(dir: string, { design, heads }: Pick<ExperimentManifest, 'design' | 'heads'>): SeedRecord[] {
  const found = new Map(
    readRows(pathIn(dir, 'results'), seedSchema, heads?.results).map((record) => [record.seed, record]),
  );
  return design.seeds.flatMap((seed) => found.get(seed) ?? []);
}

/** An arm's scenario for one seed, pointing at the experiment's own copies of its files. */
export function scenarioOf(dir: string, { scenario }: StoredDesign['arms'][number], seed: Seed): Scenario {
  const layout = { ...layoutOf(dir), manifest: pathIn(dir, 'manifest') };
  return { ...scenarioAt(layout, { scenario }), seed };
}

function hashOf(value: unknown): string {
  return sha256(JSON.stringify(value, sortedKeys));
}

/** Copies the design's files under `dir`. Runs are made from the copies, so an edit half way reaches none of them. */
function storeDesign(dir: string, { name, seeds, metrics, arms: given, extensions }: Design): StoredDesign {
  const arms = given.map(({ name, changes, scenario: original, cast }) => {
    const folder = `${NAMES.inputs}/${name}`;
    const stored = storeStage(layoutOf(dir), folder, original, cast).scenario;
    // The default communities follow from the souls, and generated souls from the seed.
    const scenario = { ...stored, communities: original.communities };
    return { name, changes, scenario, hash: armHash(dir, { name, scenario }) };
  });
  const design = { name, seeds, metrics, arms, plugins: extensions.hashes };
  return { ...design, hash: designHash(design) };
}

function armHash(dir: string, { name, scenario }: { name: string; scenario: Scenario }): string {
  const folder = join(pathIn(dir, 'inputs'), name);
  const names = existsSync(folder) ? filesUnder(folder) : [];
  return hashOf([
    { ...scenario, seed: undefined },
    names.map((file) => [file, sha256(readFileSync(join(folder, file)))]),
  ]);
}

function designHash({ seeds, metrics, arms, plugins }: Omit<StoredDesign, 'hash'>): string {
  return hashOf([seeds, metrics, arms.map((arm) => [arm.name, arm.hash]), plugins]);
}

/** Throws unless the stored design and its copies of files are those that were pinned, with no link among its parts. */
export function checkDesign(dir: string, design: StoredDesign): void {
  checkLinks(dir);
  if (designHash(design) !== design.hash)
    throw new InputError(`${pathIn(dir, 'manifest')}: its design does not match its hash.`);
  const arm = design.arms.find((each) => armHash(dir, each) !== each.hash);
  if (arm)
    throw new InputError(
      `${dir}: the scenario or a file of the arm "${arm.name}" has changed. Restore it from a copy.`,
    );
}

function checkLinks(dir: string): void {
  // The ledger and the inputs have the same names as in a run folder.
  checkNoLinks({
    ...layoutOf(dir),
    manifest: pathIn(dir, 'manifest'),
    journal: pathIn(dir, 'results'),
    tape: pathIn(dir, 'pending'),
    agents: pathIn(dir, 'runs'),
    inputLog: join(dir, `.${NAMES.manifest}.tmp`),
  });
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

export function takeOver(dir: string, design: StoredDesign): ExperimentManifest {
  const manifest = readExperimentManifest(dir);
  if (manifest.design.hash !== design.hash) {
    throw new InputError(
      `${dir}: the design has changed. This experiment was begun with ${changeBetween(manifest.design, design)}. ` +
        'Undo the change to go on, or choose another --out.',
    );
  }
  if (manifest.behaviour !== BEHAVIOUR && readSeeds(dir, manifest).length < design.seeds.length) {
    throw new InputError(
      `${dir}: it was begun with release ${manifest.release}, whose prompts or rules differ. Finish it with that release.`,
    );
  }
  checkLinks(dir);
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
