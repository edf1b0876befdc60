import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { openSaved } from '../../sim/run/saved.js';
import { isDue } from '../../sim/scenarios/study-fields.js';
import { writeCheckpoint } from '../../sim/store/checkpoints.js';
import { layoutOf } from '../../sim/store/layout.js';
import { fork, replay, resume, simulate } from '../../study/index.js';
import { crashing, outcomeOf, uninterrupted } from '../support/crashes.js';
import { folder } from '../support/runs.js';
import { contentsOf } from '../support/saved.js';
import { HAIKU } from '../support/scripted.js';
import { diceFor } from './dice.js';
import { catchesForgedRun } from './forgeries.js';
import { keepsBudget, repeatsAsExperiment, survivesDamage } from './promises.js';
import { randomChanges, randomScenario } from './scenario.js';
import { randomProvider } from './weather.js';

const STORMY_RESUMES = 2;
const newFolder = () => join(folder(), 'run');
const journalOf = (dir) => readFileSync(join(dir, 'events.ndjson'), 'utf8');

/** Starts a run in bad weather, crashes it and its resumes, and finishes it in calm. Gives its summary. */
async function throughStorm(dice, { options, sky, model }, writes, start) {
  const { int, pick, chance, some } = dice;
  const stormy = () => ({
    ...options,
    concurrency: pick([1, 2, 16]),
    batch: model === HAIKU && chance(0.5),
    budget: chance(0.15) ? 0.02 : 100,
    ...some(0.15, { patience: 0 }),
  });
  const point = () => ({ at: int(0, writes), share: pick([0, 0.3, 0.999, 1]) });
  sky.isStormy = true;
  const out = newFolder();
  let dir = await crashing(out, point(), () => start({ ...stormy(), out }));
  for (let left = int(0, STORMY_RESUMES); left > 0; left--) {
    const from = dir;
    dir = await crashing(from, point(), () => resume(from, stormy()));
  }
  sky.isStormy = false;
  return resume(dir, { ...options, budget: 100 });
}

/** Events are compared before digests, so that a failure shows the first one that differs. */
function expectSame(found, wanted, what, { isHttp }) {
  // A transcript holds the ids that a server gave its tool calls, and those are new each time.
  const files = (dir) => Object.entries(outcomeOf(dir)).filter(([name]) => !(isHttp && name.startsWith('transcripts')));
  expect(found.pause, what).toBeUndefined();
  expect(journalOf(found.dir), what).toBe(journalOf(wanted.dir));
  expect(found, what).toMatchObject({ status: 'done', digest: wanted.digest });
  expect(files(found.dir), what).toEqual(files(wanted.dir));
}

async function expectReplays({ dir, digest }, what) {
  expect(await replay(dir), what).toMatchObject({ digest, reExecuted: true, unchecked: [], mismatch: undefined });
}

/** All the checks of one seed. */
export async function trial(seed: number) {
  const dice = diceFor(seed, 'plan');
  const provider = await randomProvider(diceFor(seed, 'weather'));
  const { model, options, sky } = provider;
  const scenario = randomScenario(dice, seed, model);
  const changes = randomChanges(dice, scenario, model);
  const at = dice.int(0, scenario.ticks - 1);

  const clean = await uninterrupted(scenario, options);
  const stormy = await throughStorm(dice, provider, clean.writes, (given) => simulate(scenario, given));
  expectSame(stormy, clean, 'the run with faults and crashes', provider);
  await expectReplays(stormy, 'its replay');

  // A run this small never earns a checkpoint. Forks of `stormy` start from this one, and that of `clean` from none.
  const saved = openSaved(stormy.dir, at);
  writeCheckpoint(saved.layout, saved);
  const [parent, requests] = [contentsOf(stormy.dir), sky.requests];
  const unchanged = await fork(stormy.dir, { ...options, at, out: newFolder() });
  expect(journalOf(unchanged.dir), 'the unchanged fork').toBe(journalOf(clean.dir));
  expect([unchanged.digest, sky.requests], 'the unchanged fork').toEqual([clean.digest, requests]);

  const changed = await fork(clean.dir, { ...options, at, with: changes, out: newFolder() });
  const shared = (dir) => readFileSync(join(dir, 'events.ndjson')).toString('utf8', 0, saved.position.end);
  expect(shared(changed.dir), 'the past of the changed fork').toBe(shared(clean.dir));
  writeCheckpoint(layoutOf(changed.dir), saved);
  const start = (given) => fork(stormy.dir, { ...given, at, with: changes });
  const changedInStorm = await throughStorm(dice, provider, Math.ceil(clean.writes / 2), start);
  expectSame(changedInStorm, changed, 'the changed fork with faults and crashes', provider);
  await expectReplays(changedInStorm, 'the replay of the changed fork');

  const { world } = openSaved(changed.dir, at + 1);
  const isSetAgain = (changes.interventions ?? scenario.interventions).some((each) => each.set && isDue(each, at));
  for (const key of isSetAgain ? [] : ['feed', 'hideScores']) {
    for (const { name } of scenario.cohorts)
      if (key in changes)
        expect(Object.assign({}, ...world.setFor(name))[key] ?? changes[key], `the fork's ${key}`).toBe(changes[key]);
  }

  await catchesForgedRun(diceFor(seed, 'forgery'), dice.pick([stormy, changed]).dir);
  await survivesDamage(dice, provider, scenario, clean);
  if (dice.chance(0.5) && model !== 'offline') await keepsBudget(dice, provider, scenario, clean);
  if (dice.chance(0.15)) await repeatsAsExperiment(dice, provider, scenario, clean);

  expect(contentsOf(stormy.dir), 'the parent of the forks').toEqual(parent);
  expect(provider.refusals, 'requests that the server found malformed').toEqual([]);
}
