import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { paired } from '../../study/experiment/statistics.js';
import { experiment } from '../../study/index.js';
import { folder, stoa } from '../support/runs.js';

const HERDING = parse(
  readFileSync(join(import.meta.dirname, '../../sim/scenarios/bundled/studies/herding.yaml'), 'utf8'),
);
const UNMOVED = { cohorts: [{ offline: { herding: 0 } }] };

const study = (changes) => experiment({ ...HERDING, ...changes }, { out: join(folder(), 'study'), transcripts: false });

test('the herding study finds the planted effect, and none with scores hidden or the dial at zero', async () => {
  const { runs, contrasts } = await study({ arms: { ...HERDING.arms, unmoved: UNMOVED } });
  const againstZero = (arm) => {
    const effects = runs.filter((run) => run.arm === arm).map(({ metrics }) => metrics.plantedVoteEffect);
    return paired(effects, Array(effects.length).fill(0));
  };
  expect(againstZero('shown').low).toBeGreaterThan(0);
  expect(contrasts[0]).toMatchObject({ arm: 'hidden', metric: 'plantedVoteEffect' });
  expect(contrasts[0].high).toBeLessThan(0);
  expect(contrasts[0].p).toBeLessThan(0.01);
  for (const arm of ['hidden', 'unmoved']) expect(againstZero(arm).rawP).toBeGreaterThan(0.05);
});

test('with the dial at zero, hiding scores makes no difference at all', async () => {
  const { contrasts } = await study({ seeds: 2, arms: { shown: UNMOVED, hidden: { ...UNMOVED, hideScores: true } } });
  expect(contrasts.map(({ difference, p }) => [difference, p])).toEqual(Array(3).fill([0, 1]));
});

test('a bundled study runs by name, and says what it is worth', async () => {
  const { status, stdout } = await stoa(['experiment', 'ranking', '--seeds', '2', '--ticks', '2', '--workers', '1']);
  expect(status).toBe(0);
  for (const words of ['3 arms, 2 seeds, in runs/ranking', 'Holm', 'Larooij', 'rule-based'])
    expect(stdout).toContain(words);
});
