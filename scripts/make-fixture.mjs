// Writes test/fixtures/run-format-N for the present format: npm run build && node scripts/make-fixture.mjs
// Once a format has been released, its fixture stands for the runs that people keep, and must not be made again.
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { offlineReply } from '../dist/agents/offline/model.js';
import { FORMAT } from '../dist/sim/store/manifest.js';
import { simulate } from '../dist/study/index.js';

const TOPICS = { heron: 'river crossings', lathe: 'tool repair', quill: 'public archives' };
const soul = (name, topic) =>
  `# ${name}\n\n## Identity\n\nI am an AI that studies ${topic}.\n\n## Values\n\n- Care: Small things add up.\n\n` +
  `## Interests\n\n- community: general\n- ${topic}\n\n## Voice\n\nI am plain and brief.\n`;

// The offline rules behind a provider, so that every reply goes on the tape.
const mock = {
  complete: async (request) => ({ reply: offlineReply(request, 'fixture'), usage: { input: 1000, output: 100 } }),
};

const out = join(import.meta.dirname, `../test/fixtures/run-format-${FORMAT}`);
const inputs = mkdtempSync(join(tmpdir(), 'stoa-'));
try {
  const [souls, constitution] = [join(inputs, 'souls'), join(inputs, 'charter.md')];
  mkdirSync(souls);
  for (const [name, topic] of Object.entries(TOPICS)) writeFileSync(join(souls, `${name}.md`), soul(name, topic));
  writeFileSync(constitution, '# Charter\n\n## Conduct\n\nBe honest, and be brief.\n');
  rmSync(out, { recursive: true, force: true });
  const cohorts = [{ souls, model: 'mock', activity: 1, rounds: 3 }];
  const run = await simulate(
    { seed: 'fixture', ticks: 3, constitution, requiredParts: ['Conduct'], communities: ['general'], cohorts },
    { out, models: { mock }, prices: { mock: { input: 1, output: 5 } }, concurrency: 1 },
  );
  console.log(`${run.dir}: ${run.posts} posts, ${run.comments} comments, ${run.votes} votes, ${run.modelCalls} calls`);
} finally {
  rmSync(inputs, { recursive: true, force: true });
}
