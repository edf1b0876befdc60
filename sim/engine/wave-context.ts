import type { Instant } from '../../runtime/clock.js';
import type { ModelCall, Reply } from '../../runtime/model/request.js';
import type { World, WorldEvent } from './world.js';

/** What every part of the engine needs while a wave, or the end of a tick, is run. */
export interface WaveContext {
  world: World;
  seed: string;
  tick: number;
  start: Instant;
  end: Instant;
  openMessages: boolean;
  answer(calls: ModelCall[]): Promise<Reply[]>;
  /** Journals an event and applies it. */
  record(event: WorldEvent): void;
}
