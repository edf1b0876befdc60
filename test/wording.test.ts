import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { slotsOf } from '../runtime/wording.js';
import { BUILT_IN } from '../sim/scenarios/registry.js';
import { wordingOf } from '../sim/scenarios/wording.js';
import { readPrefix, readTranscripts } from '../sim/store/transcripts.js';
import { readMetrics } from '../study/index.js';
import { REFERENCE } from './support/reference.js';
import { run } from './support/runs.js';

const OWN = wordingOf(BUILT_IN);
/** Every sentence as its slots alone, between signs that no English has. */
const WORDLESS = Object.fromEntries(
  Object.entries(OWN).map(([key, sentence]) => [
    key,
    `§${slotsOf(sentence)
      .map((slot) => `{{${slot}}}`)
      .join('§')}§`,
  ]),
);

test('the offline model does the same whatever the wording, so a planted effect stays', async () => {
  // A gate's reason and a soul's log would put the wording itself in the journal.
  const scenario = {
    ticks: 4,
    feed: 'new',
    cohorts: [{ generate: 20, activity: 0.6, gates: [], closing: { mutate: 0 }, offline: { herding: 0.9 } }],
    interventions: [{ plantVotes: true }],
  };
  const [plain, wordless] = [await run(scenario), await run({ ...scenario, wording: WORDLESS })];
  expect(wordless.digest).toBe(plain.digest);
  expect((await readMetrics(wordless.dir)).metrics.plantedVoteEffect).toBeGreaterThan(0.2);
});

test('once every key is replaced, none of the fixed sentences reaches an agent or an official', async () => {
  const { dir, ticks } = await run({ ...REFERENCE, wording: WORDLESS });
  const transcripts = join(dir, 'transcripts');
  const sessions = Array.from({ length: ticks }, (_, tick) => [...readTranscripts(transcripts, tick)]).flat();
  const prefixes = [...new Set(sessions.map(({ prefix }) => prefix))].map((hash) => readPrefix(transcripts, hash));
  const read = JSON.stringify([prefixes, sessions.flatMap(({ turns }) => turns.filter(({ role }) => role === 'user'))]);
  const phrases = Object.values(OWN)
    .flatMap((sentence) => sentence.split(/\{\{\w+\}\}|["\n]/))
    .filter((phrase) => phrase.trim().split(' ').length > 4);
  expect([readdirSync(transcripts).length > ticks, phrases.length > 150]).toEqual([true, true]);
  expect(phrases.filter((phrase) => read.includes(phrase))).toEqual([]);
});

test("a cohort's wording wins over the scenario's, and reaches that cohort alone", async () => {
  const cohorts = [
    { generate: 1, activity: 1 },
    { generate: 1, activity: 1, wording: { 'session.noMemory': 'Blank.' } },
  ];
  const { dir } = await run({ ticks: 1, cohorts, wording: { 'session.noMemory': 'New here.' } });
  const memories = [...readTranscripts(join(dir, 'transcripts'), 0)].map(
    ({ turns }) => /# Your memory\n\n(.*)/.exec(turns[0].content)[1],
  );
  expect(memories.sort()).toEqual(['Blank.', 'New here.']);
});

test.each([
  [{ 'session.noMemroy': 'x' }, 'Did you mean "session.noMemory"?'],
  [{ 'session.now': 'It is {{date}}.' }, 'has no slot {{date}}. It has {{name}}, {{time}}.'],
])('the wording %j is refused', async (wording, message) => {
  await expect(run({ wording })).rejects.toThrow(message);
});
