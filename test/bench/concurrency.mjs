// How busy an experiment keeps --concurrency, with replies that take a second. docs/experiments.md has the result.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { experiment } from '../../dist/study/index.js';

const CONCURRENCY = 32;
let busyMs = 0;

async function complete() {
  const started = performance.now();
  await setTimeout(1000);
  busyMs += performance.now() - started;
  return { reply: { stop: 'end', content: [{ type: 'text', text: 'I only read.' }] }, usage: { input: 1, output: 1 } };
}

const out = mkdtempSync(join(tmpdir(), 'stoa-bench-'));
const started = performance.now();
const { runs } = await experiment('herding', {
  ...{ out, model: 'slow', models: { slow: { complete } }, prices: { slow: { input: 0, output: 0 } } },
  ...{ concurrency: CONCURRENCY, keepGoing: true },
});
const wallMs = performance.now() - started;
rmSync(out, { recursive: true });
console.log(
  `${runs.length} runs in ${(wallMs / 1000).toFixed(0)} s: ${((100 * busyMs) / wallMs / CONCURRENCY).toFixed(1)}% of ${CONCURRENCY} busy`,
);
