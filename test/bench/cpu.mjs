// The whole of `stoa run` on the offline model, start-up included, with the journal on and no transcripts.
// `npm run bench` measures the quick cases; `npm run bench -- long million` names others.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { chosen, machine, median, timed } from './measure.mjs';

const CASES = {
  awake: { agents: 1000, ticks: 10, activity: 1 },
  sparse: { agents: 100_000, ticks: 10, activity: 0.01 },
  long: { agents: 1000, ticks: 100, activity: 1 },
  microblog: { agents: 100_000, ticks: 10, activity: 0.01, scenario: join(import.meta.dirname, 'microblog.yaml') },
  million: { agents: 1_000_000, ticks: 60, activity: 0.01 },
};

const main = join(import.meta.dirname, '../../dist/cli/main.js');
const reportUsage = `data:text/javascript,process.on('exit',()=>console.error(JSON.stringify(process.resourceUsage())))`;

function measure({ scenario = [], ...settings }) {
  const dir = mkdtempSync(join(tmpdir(), 'stoa-bench-'));
  try {
    const flags = Object.entries({ ...settings, out: dir }).flatMap(([name, value]) => [`--${name}`, String(value)]);
    const { stdout, stderr, seconds } = timed([
      process.execPath,
      '--import',
      reportUsage,
      main,
      'run',
      ...[scenario].flat(),
      '--no-transcripts',
      '--json',
      ...flags,
    ]);
    const { userCPUTime, systemCPUTime, maxRSS } = JSON.parse(stderr.trim().split('\n').at(-1));
    const { modelCalls } = JSON.parse(stdout);
    return { modelCalls, seconds, microseconds: (userCPUTime + systemCPUTime) / modelCalls, mebibytes: maxRSS / 1024 };
  } finally {
    rmSync(dir, { recursive: true });
  }
}

const names = chosen(CASES, ['awake', 'sparse']);
console.log(machine());
const helps = Array.from({ length: 9 }, () => timed([process.execPath, main, '--help']).seconds * 1000);
console.log(`stoa --help: ${median(helps).toFixed(0)} ms (median of 9)`);
for (const name of names) {
  const { agents, ticks, activity } = CASES[name];
  const { modelCalls, seconds, microseconds, mebibytes } = measure(CASES[name]);
  console.log(
    `${agents} agents x ${ticks} ticks, ${activity * 100}% awake: ${microseconds.toFixed(0)} µs of CPU for each model call, ` +
      `${modelCalls} calls in ${seconds.toFixed(1)} s, ${mebibytes.toFixed(0)} MiB`,
  );
}
