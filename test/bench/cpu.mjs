// CPU for each model call of a whole `stoa run`, start-up included: 1,000 agents, 10 ticks, all awake.
import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { cpus, tmpdir } from 'node:os';
import { join } from 'node:path';

const REPEATS = 3;
const main = join(import.meta.dirname, '../../dist/cli/main.js');
const reportUsage = `data:text/javascript,process.on('exit',()=>console.error(JSON.stringify(process.resourceUsage())))`;

function measure() {
  const dir = mkdtempSync(join(tmpdir(), 'stoa-bench-'));
  const flags = ['--agents', '1000', '--ticks', '10', '--activity', '1', '--no-transcripts', '--json', '--out', dir];
  const { status, stdout, stderr } = spawnSync(process.execPath, ['--import', reportUsage, main, 'run', ...flags], {
    encoding: 'utf8',
  });
  rmSync(dir, { recursive: true });
  if (status !== 0) throw new Error(stderr);
  const { userCPUTime, systemCPUTime, maxRSS } = JSON.parse(stderr.trim().split('\n').at(-1));
  const { modelCalls } = JSON.parse(stdout);
  return { modelCalls, microseconds: (userCPUTime + systemCPUTime) / modelCalls, mebibytes: maxRSS / 1024 };
}

const runs = Array.from({ length: REPEATS }, measure).sort((a, b) => a.microseconds - b.microseconds);
const median = runs[Math.floor(REPEATS / 2)];
console.log(`Node ${process.version}, ${cpus()[0].model}`);
console.log(`1,000 agents x 10 ticks, offline model: ${median.modelCalls} model calls`);
console.log(
  `CPU for each call: ${median.microseconds.toFixed(0)} µs (median of ${runs.map((run) => run.microseconds.toFixed(0)).join(', ')})`,
);
console.log(`Peak memory: ${median.mebibytes.toFixed(0)} MiB`);
