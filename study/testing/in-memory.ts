import type { FeatureEvent } from '../../agents/kit/events.js';
import { Replies } from '../../runtime/model/tape.js';
import { Engine, type EngineParts } from '../../sim/engine/engine.js';
import { World } from '../../sim/engine/world.js';
import { installedIn, NO_SOURCE } from '../../sim/run/saved.js';
import type { Cast } from '../../sim/scenarios/cast.js';
import { Platform } from '../../sim/scenarios/platform.js';
import type { Registry } from '../../sim/scenarios/registry.js';
import type { Scenario } from '../../sim/scenarios/scenario.js';

export interface Planned {
  scenario: Scenario;
  cast: Cast;
  registry: Registry;
}

/** An engine whose run is kept in no folder. `events` grows as it steps. */
export function inMemory({ scenario, cast, registry }: Planned, parts: Partial<EngineParts> = {}) {
  const events: FeatureEvent[] = [];
  const engine = new Engine({
    world: new World(installedIn({ scenario, laterStages: [], constitutionHash: '' }, registry)),
    revisions: [{ from: 0, scenario, platform: new Platform(scenario, registry), cast: () => cast }],
    inputs: [],
    tape: new Replies(),
    source: NO_SOURCE,
    journal: { append: (event) => events.push(event) },
    ...parts,
  });
  return { engine, events };
}
