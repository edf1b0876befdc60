import { rmSync, statSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { experiment, replay, replayExperiment, resume, simulate } from '../../study/index.js';
import { crashing } from '../support/crashes.js';
import { folder } from '../support/runs.js';
import { contentsOf, copyOf, flipBit } from '../support/saved.js';
import { HAIKU } from '../support/scripted.js';
import { catchesForgedExperiment } from './forgeries.js';

const newFolder = () => join(folder(), 'run');

const refusal = (error) => {
  if (error.name !== 'InputError') throw error;
};

/** Flips a bit in one file, or cuts or removes it. Each part of the folder is as likely as any other. */
function damage({ pick, int }, dir) {
  const files = Object.keys(contentsOf(dir)).filter((file) => statSync(join(dir, file)).size > 0);
  const part = pick([...new Set(files.map((file) => file.split('/')[0]))]);
  const file = pick(files.filter((each) => each.split('/')[0] === part));
  const [path, share] = [join(dir, file), int(0, 1000) / 1000];
  const how = pick(['flip', 'flip', 'cut', 'remove']);
  if (how === 'flip') flipBit(path, share, int(0, 7));
  else if (how === 'cut') truncateSync(path, Math.floor(share * statSync(path).size));
  else rmSync(path);
  return `${how} in ${file} at ${share}`;
}

/** Damage to a paused run ends in the clean digest or in a refusal. */
export async function survivesDamage(dice, { options }, scenario, clean) {
  const stop = new AbortController();
  const at = dice.int(1, 10 * scenario.ticks) / 10;
  const onProgress = ({ done }) => done >= at && stop.abort();
  const paused = await simulate(scenario, { ...options, onProgress, signal: stop.signal, out: newFolder() });
  for (const dir of [copyOf(paused.dir), paused.dir]) {
    const what = damage(dice, dir);
    await replay(dir).catch(refusal);
    const summary = await resume(dir, options).catch(refusal);
    if (summary) expect(summary, what).toMatchObject({ status: 'done', digest: clean.digest });
  }
}

/** The server's bill never passes the budget, through kills, outages, billed errors and false usage. */
export async function keepsBudget(dice, { options, sky, bill, model }, scenario, clean) {
  const before = bill.usd;
  // The worst case of one call is the least that lets any go out.
  const budget = (model === HAIKU ? 0.008 : 0.08) + (clean.costUsd * dice.int(1, 9)) / 10;
  const limited = () => ({
    ...options,
    budget,
    concurrency: dice.pick([1, 16]),
    batch: model === HAIKU && dice.chance(0.5),
  });
  const point = () => ({ at: dice.int(0, clean.writes >> 1), share: dice.pick([0, 0.5, 1]) });
  Object.assign(sky, { isStormy: true, isLying: true });
  const out = newFolder();
  let dir = await crashing(out, point(), () => simulate(scenario, { ...limited(), out }));
  for (let kills = 2; kills > 0; kills--) {
    const from = dir;
    dir = await crashing(from, point(), () => resume(from, limited()));
  }
  sky.isStormy = false;
  const { costUsd, unconfirmedUsd } = await resume(dir, limited());
  sky.isLying = false;
  expect(bill.usd - before, 'the bill against the budget').toBeLessThanOrEqual(budget);
  expect(bill.usd - before, 'the bill against what is counted or held').toBeLessThanOrEqual(
    costUsd + unconfirmedUsd + 1e-8,
  );
}

/** As an arm of an experiment that keeps pausing, the scenario has its digest, and the budget holds. */
export async function repeatsAsExperiment(dice, { options, sky, bill, model }, scenario, clean) {
  const design = {
    scenario,
    seeds: [scenario.seed, 'another'],
    arms: { same: {}, other: { hideScores: !scenario.hideScores } },
  };
  const given = { ...options, out: newFolder(), workers: 0 };
  const [before, budget] = [bill.usd, (model === HAIKU ? 0.008 : 0.08) + clean.costUsd / 2];
  if (scenario.interventions.some(({ message, suspend }) => message ?? suspend)) {
    await expect(experiment(design, given)).rejects.toThrow('with the people of seed another');
    return expect(bill.usd, 'the bill of a refused design').toBe(before);
  }
  Object.assign(sky, { isStormy: true, isLying: true });
  await experiment(design, { ...given, budget, batch: model === HAIKU && dice.chance(0.5) });
  Object.assign(sky, { isStormy: false, isLying: false });
  expect(bill.usd - before, "the experiment's bill").toBeLessThanOrEqual(budget);
  const { dir, runs } = await experiment(design, { ...given, budget: 100 });
  expect(runs[0].digest, 'the run in an experiment').toBe(clean.digest);
  expect(await replayExperiment(dir), 'the replay of the experiment').toMatchObject({
    runs: 4,
    reExecuted: true,
    unchecked: [],
  });
  await catchesForgedExperiment(dice, dir);

  const what = damage(dice, dir);
  await replayExperiment(dir).catch(refusal);
  const again = await experiment(design, given).catch(refusal);
  if (again) expect(again.runs, what).toEqual(runs);
}
