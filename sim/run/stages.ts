import { type Manifest, type StoredStage, stagesOf } from '../store/manifest.js';

/** The stage under which `tick` runs. */
export function stageAt(manifest: Manifest, tick: number): StoredStage {
  const stages = stagesOf(manifest);
  return stages.findLast(({ from }) => from <= tick) ?? stages[0];
}

/** A run with a change from `tick` on: in a new stage there, and in every stage that was to follow. */
export function restaged(manifest: Manifest, tick: number, change: (stage: StoredStage) => StoredStage): Manifest {
  const { laterStages } = manifest;
  const ahead = [{ ...stageAt(manifest, tick), from: tick }, ...laterStages.filter(({ from }) => from > tick)];
  return { ...manifest, laterStages: [...laterStages.filter(({ from }) => from <= tick), ...ahead.map(change)] };
}
