import { test, vi } from 'vitest';
import { trial } from '../soak/trial.js';

// Backoff and polling keep their turns of the event loop, and lose their waits.
vi.mock('node:timers/promises', async (original) => {
  const timers = await original();
  return { ...timers, setTimeout: (_, value, options) => timers.setImmediate(value, options) };
});

const from = Number(process.env.STOA_SOAK_FROM ?? 1);
const seeds = Array.from({ length: Number(process.env.STOA_SOAK_SEEDS ?? 12) }, (_, index) => from + index);

for (const seed of seeds) {
  const repeat = `npm run soak -- --seeds 1 --from ${seed}`;
  test(`seed ${seed} keeps its digests through faults, crashes and forks (${repeat})`, () => trial(seed), 120_000);
}
