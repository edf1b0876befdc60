import { cpSync, existsSync } from 'node:fs';
import { join } from 'node:path';
import { InputError } from '../../runtime/errors.js';
import { makeFolder, remove } from '../../runtime/files.js';
import { BEHAVIOUR, VERSION } from '../../sim/release.js';
import { storeRevision } from '../../sim/store/inputs.js';
import { keepLineBreaks, layoutOf, scratchFolder } from '../../sim/store/layout.js';
import { lockFolder } from '../../sim/store/lock.js';
import type { Design } from './design.js';
import {
  type ExperimentManifest,
  FORMAT,
  isExperiment,
  NAMES,
  outcomesOf,
  pathIn,
  readExperimentManifest,
  readSeeds,
  type StoredDesign,
  writeExperimentManifest,
} from './folder.js';
import { armHash, checkLinks, designHash, hashOf } from './integrity.js';

/** Copies the design's files under `dir`. Runs are made from the copies, so an edit half way reaches none of them. */
function storeDesign(
  dir: string,
  { name, seeds, metrics, definitions, arms: given, factors, published, extensions }: Design,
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
    ...(published && { published }),
    plugins: extensions.hashes,
  };
  return { ...design, hash: designHash(design) };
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
    keepLineBreaks(dir);
    writeExperimentManifest(dir, manifest);
    // Afresh each time: what was just hashed is what runs, whatever has become of the last copy.
    remove(pathIn(dir, 'inputs'));
    cpSync(pathIn(scratch, 'inputs'), pathIn(dir, 'inputs'), { recursive: true });
    return { manifest, unlock };
  } catch (error) {
    unlock();
    throw error;
  } finally {
    remove(scratch);
  }
}
