import { join } from 'node:path';
import { defineConfig } from 'vitest/config';

const setupFiles = ['test/support/setup.ts'];
const IMITATION = join(import.meta.dirname, 'test/windows/imitation.cjs');
const UNDER_WINDOWS = [
  ...['resume', 'replay', 'fork', 'checkpoints', 'integrity', 'old-runs'],
  ...['experiment', 'labels', 'exports', 'repl'],
  ...['integration/kill', 'integration/crashes'],
];

export default defineConfig({
  // The examples import the kit by its public name, which would otherwise lead to a second copy of it in dist.
  resolve: { alias: { 'stoa-sim/kit': join(import.meta.dirname, 'features/index.ts') } },
  test: {
    projects: [
      // Loading the product afresh for each file would take a quarter of the time.
      {
        extends: true,
        test: {
          name: 'unit',
          include: ['test/*.test.ts'],
          setupFiles,
          testTimeout: 60_000,
          isolate: false,
          maxWorkers: '100%',
        },
      },
      {
        test: {
          name: 'integration',
          include: ['test/integration/*.test.ts'],
          setupFiles,
          testTimeout: 600_000,
          hookTimeout: 120_000,
          sequence: { groupOrder: 1 },
        },
      },
      // The tests of runs, resume and locks again, in processes where node:fs keeps to Windows' rules.
      {
        extends: true,
        test: {
          name: 'windows',
          include: ['test/windows/*.test.ts', ...UNDER_WINDOWS.map((name) => `test/${name}.test.ts`)],
          setupFiles,
          env: { NODE_OPTIONS: `--require ${JSON.stringify(IMITATION)}` },
          execArgv: ['--require', IMITATION],
          testTimeout: 600_000,
          sequence: { groupOrder: 1 },
        },
      },
      // These come last and one at a time: llama.cpp's threads wait for each other, and crawl on a busy machine.
      {
        test: {
          name: 'integration-models',
          include: ['test/integration/models/*.test.ts'],
          setupFiles,
          testTimeout: 1_800_000,
          maxWorkers: 1,
          sequence: { groupOrder: 2 },
        },
      },
    ],
  },
});
