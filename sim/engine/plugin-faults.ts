import { inspect } from 'node:util';
import { codeOf, InputError, Pause } from '../../runtime/errors.js';
import type { Registry } from '../scenarios/registry.js';
import type { World } from './world.js';

/** In a run with a plugin's code, an exception becomes a pause with its stack, so that the run can go on once that is mended. */
export function blamed(error: unknown, { fromPlugins }: Registry): unknown {
  const isKnown =
    error instanceof Pause || error instanceof InputError || (codeOf(error) && 'syscall' in Object(error));
  if (isKnown || fromPlugins.size === 0) return error;
  return new Pause(
    'plugin',
    `A plugin failed. Mend it, and resume.\n${error instanceof Error ? error.stack : inspect(error)}`,
  );
}

const inFull = (state: unknown) => inspect(state, { depth: null, maxArrayLength: null, maxStringLength: null });

/** Throws if a checkpoint would not give a plugin's feature its state back. A resumed run would then differ from a whole one. */
export function checkRestorable(world: World, registry: Registry): void {
  for (const part of world.parts.values()) {
    const { feature, state } = part;
    if (!registry.fromPlugins.has(feature)) continue;
    try {
      const restored = part.restored();
      // As text, since the order of a Map counts too, and two functions are never equal.
      if (inFull(restored) === inFull(state)) continue;
    } catch (error) {
      throw blamed(error, registry);
    }
    const cause = feature.compact ? '"compact" forgets a part of it or its order, or it is' : 'it is';
    throw new Pause(
      'plugin',
      `The events of the feature "${feature.name}" do not rebuild its state: ${cause} changed outside "apply". Mend it, and resume.`,
    );
  }
}
