import { cpSync, existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { InputError } from '../../runtime/errors.js';
import { makeFolder } from '../../runtime/files.js';
import { sha256, sortedKeys } from '../../runtime/hash.js';
import { BEHAVIOUR, VERSION } from '../../sim/release.js';
import type { Scenario } from '../../sim/scenarios/scenario.js';
import { storeRevision } from '../../sim/store/inputs.js';
import { checkNoLinks, filesUnder, layoutOf, scratchFolder } from '../../sim/store/layout.js';
import { lockFolder } from '../../sim/store/lock.js';
import type { Design } from './design.js';
import {
  type ExperimentManifest,
  FORMAT,
  isExperiment,
  NAMES,
  pathIn,
  readExperimentManifest,
  readSeeds,
  type StoredDesign,
  writeExperimentManifest,
} from './folder.js';
import { outcomesOf } from './outcomes.js';

function hashOf(value: unknown): string {
  return sha256(JSON.stringify(value, sortedKeys));
}

/** Copies the design's files under `dir`. Runs are made from the copies, so an edit half way reaches none of them. */
function storeDesign(
  dir: string,
  { name, seeds, metrics, definitions, arms: given, factors, extensions }: Design,
): StoredDesign {
  const arms = given.map(({ name, changes, scenario: original, cast }) => {
    const folder = `${NAMES.inputs}/${name}`;
    // Each seed draws its own sample, so the whole pool is kept.
    const whole = { ...cast, characters: new Map([...cast.characters, ...cast.pools]) };
    const stored = storeRevision(layoutOf(dir), folder, original, whole).scenario;
    // The default communities follow from the souls, and generated souls from the seed.
    const scenario = { ...stored, communities: original.communities };
    return { name, changes, scenario, hash: armHash(dir, { name, scenario }) };
  });
  const design = {
    name,
    seeds,
    metrics,
    ...(definitions && { definitions }),
    arms,
    ...(factors && { factors }),
    plugins: extensions.hashes,
  };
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

function designHash({ seeds, metrics, definitions, arms, factors, plugins }: Omit<StoredDesign, 'hash'>): string {
  return hashOf([
    seeds,
    metrics,
    arms.map((arm) => [arm.name, arm.hash]),
    plugins,
    ...(factors ?? []),
    ...(definitions ?? []),
  ]);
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
  if (differ(outcomesOf)) return 'other metrics';
  if (differ(({ plugins }) => plugins)) return 'other plugins';
  if (differ(({ factors = [] }) => factors)) return 'other factors';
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
