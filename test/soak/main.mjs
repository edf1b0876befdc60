// Usage: npm run soak -- --seeds N [--from K]. Vitest runs the seeds, since the crashes and mock servers are its fixtures.
import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { Command, InvalidArgumentError } from 'commander';

const atLeast = (least) => (text) => {
  if (/^\d{1,9}$/.test(text) && Number(text) >= least) return Number(text);
  throw new InvalidArgumentError(`Give a whole number from ${least}.`);
};

const { seeds, from } = new Command('npm run soak --')
  .description('Runs a random scenario for each seed, with faults, crashes and forks, and compares digests.')
  .option('--seeds <count>', 'how many seeds', atLeast(1), 100)
  .option('--from <seed>', 'the first seed', atLeast(0), 1)
  .exitOverride(({ exitCode }) => process.exit(exitCode && 2))
  .parse()
  .opts();

const vitest = ['node_modules/vitest/vitest.mjs', 'run', '--project', 'integration', '--reporter', 'dot'];
const { status } = spawnSync(process.execPath, [...vitest, 'test/integration/soak.test.ts'], {
  cwd: join(import.meta.dirname, '../..'),
  env: { ...process.env, STOA_SOAK_SEEDS: seeds, STOA_SOAK_FROM: from },
  stdio: 'inherit',
});
process.exit(status ?? 1);
