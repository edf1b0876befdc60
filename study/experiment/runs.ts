import { isExperiment, readExperimentManifest, readSeeds, runFolder, type Seed } from './folder.js';

export interface RunPlace {
  dir: string;
  arm?: string;
  seed?: Seed;
}

/** The runs of an experiment's whole seeds, or the one run that a folder holds. */
export function runsIn(dir: string): RunPlace[] {
  if (!isExperiment(dir)) return [{ dir }];
  const manifest = readExperimentManifest(dir);
  return readSeeds(dir, manifest).flatMap(({ seed }) =>
    manifest.design.arms.map(({ name: arm }) => ({ dir: runFolder(dir, arm, seed), arm, seed })),
  );
}
