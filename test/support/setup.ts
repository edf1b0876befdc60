import { tmpdir } from 'node:os';
import { join } from 'node:path';
import fc from 'fast-check';

// No test may reach a hosted model through a variable that the machine happens to have.
for (const name of Object.keys(process.env)) {
  if (/^(ANTHROPIC|OPENAI|OPENROUTER)_/.test(name)) delete process.env[name];
}

// Tests sign their folders with a key of their own, and leave the user's settings alone.
process.env.XDG_CONFIG_HOME = join(tmpdir(), 'stoa-test-settings');

fc.configureGlobal({ seed: Number(process.env.STOA_TEST_SEED ?? 2026), numRuns: 100 });
