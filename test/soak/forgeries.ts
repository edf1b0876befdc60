// Edits that change a number, each with every hash computed again. Only executing the run again can show them.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { label, replay, replayExperiment } from '../../study/index.js';
import { rewriteEvents } from '../support/received.js';
import { records } from '../support/runs.js';
import { changeManifest, copyOf, EARLIER, forgeRecords, forgeUnderHead, manifestOf } from '../support/saved.js';

const TONE = { name: 'tone', of: 'posts', question: 'How hostile is it?', scale: [1, 5], model: 'offline' };
const MADE_UP = { behaviour: '0123456789abcdef' };

/** A file of one of the run's folders that holds a record, if there is one. */
function someFile({ pick }, dir, part) {
  const names = existsSync(join(dir, part)) ? readdirSync(join(dir, part)) : [];
  const files = names.filter((name) => name.startsWith('tick-')).map((name) => `${part}/${name}`);
  return pick(files.filter((file) => records(dir, file).length > 0));
}

function withoutOne({ int }, all) {
  return all.toSpliced(int(0, all.length - 1), 1);
}

/** Each changes a run's folder, and says whether it found something to change. */
const OF_RUNS = {
  'a text in the journal'(dice, dir) {
    const index = dice.pick(records(dir).flatMap(({ body }, at) => (body ? at : [])));
    if (index === undefined) return false;
    rewriteEvents(dir, (events) => events.with(index, { ...events[index], body: 'Never written.' }));
    return true;
  },
  'a total'({ pick }, dir) {
    const { totals } = manifestOf(dir);
    const key = pick(['posts', 'sessions', 'modelCalls', 'costUsd']);
    changeManifest(dir, { totals: { ...totals, [key]: totals[key] + 1 } });
    return true;
  },
  'a session that is dropped'(dice, dir) {
    const file = someFile(dice, dir, 'transcripts');
    if (file) forgeRecords(dir, file, (all) => withoutOne(dice, all));
    return Boolean(file);
  },
  'an answer to a probe'(dice, dir) {
    const file = someFile(dice, dir, 'probes');
    if (file) forgeRecords(dir, file, ([first, ...rest]) => [{ ...first, answer: '7', value: 7 }, ...rest]);
    return Boolean(file);
  },
  async 'a coding'(dice, dir) {
    if (!records(dir).some(({ type }) => type === 'post')) return false;
    await label(dir, { labels: [TONE] });
    const change = (all) => (dice.chance(0.5) ? withoutOne(dice, all) : all.with(0, { ...all[0], value: 9 }));
    forgeUnderHead(join(dir, 'labels'), 'codings.ndjson', change, 'labels.json', 'codings');
    changeManifest(join(dir, 'labels'), { behaviour: dice.pick([manifestOf(dir), MADE_UP]).behaviour }, 'labels.json');
    return true;
  },
};

/** A forged run fails its replay. If it claims to be an earlier release's, it is at least not proven. */
export async function catchesForgedRun(dice, honest) {
  const [dir, what] = [copyOf(honest), dice.pick(Object.keys(OF_RUNS))];
  if (!(await OF_RUNS[what](dice, dir))) return;
  const claim = dice.pick([{}, {}, MADE_UP, EARLIER]);
  changeManifest(dir, claim);
  const { mismatch, unchecked } = await replay(dir);
  const isCaught = mismatch !== undefined || (claim === EARLIER && unchecked.length > 0);
  expect(isCaught, `the forgery of ${what}, which claims ${JSON.stringify(claim)}`).toBe(true);
}

const OF_EXPERIMENTS = {
  'a result'(_, dir) {
    const raised = (run) => ({ ...run, metrics: { ...run.metrics, posts: run.metrics.posts + 1 } });
    const change = ([seed, ...rest]) => [{ ...seed, runs: seed.runs.with(1, raised(seed.runs[1])) }, ...rest];
    forgeUnderHead(dir, 'results.ndjson', change, 'experiment.json', 'results');
  },
  "an arm's changes"({ pick }, dir) {
    const { design } = JSON.parse(readFileSync(join(dir, 'experiment.json'), 'utf8'));
    const [, { changes: stated }] = design.arms;
    const changes = pick([{}, { ...stated, hideScores: !stated.hideScores }, { ...stated, waves: 9 }]);
    const arms = design.arms.with(1, { ...design.arms[1], changes });
    changeManifest(dir, { design: { ...design, arms, statedHash: undefined } }, 'experiment.json');
  },
};

export async function catchesForgedExperiment(dice, honest) {
  const [dir, what] = [copyOf(honest), dice.pick(Object.keys(OF_EXPERIMENTS))];
  OF_EXPERIMENTS[what](dice, dir);
  expect((await replayExperiment(dir)).mismatch, `the forgery of ${what}`).toBeDefined();
}
