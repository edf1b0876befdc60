import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { replay, resume, simulate } from '../../study/index.js';
import { crashing, isOpen, outcomeOf, uninterrupted } from '../support/crashes.js';
import { folder, run } from '../support/runs.js';
import { mockModel, SMALL } from '../support/saved.js';
import { HAIKU, serve } from '../support/scripted.js';
import { watchingWrites } from '../support/writes.js';

const CONCURRENCY = 2;
const taped = (dir) =>
  existsSync(join(dir, 'tape.ndjson')) ? readFileSync(join(dir, 'tape.ndjson'), 'utf8').split('\n').length - 1 : 0;

const points = (writes) => fc.noBias(fc.record({ at: fc.nat(writes - 1), share: fc.constantFrom(0, 0.3, 0.999, 1) }));
const crashes = (writes) => fc.tuple(points(writes), points(Math.ceil(writes / 2)));

/** A run that crashes, and a resume of it that crashes too. */
async function crashTwice(scenario, options, [first, second]) {
  const out = join(folder(), 'run');
  const once = await crashing(out, first, () => simulate(scenario, { ...options, out }));
  return crashing(once, second, () => resume(once, options));
}

describe('a run that crashes at any point, even inside a write', () => {
  test('resumes to the same folder, and pays twice only for calls in flight', async () => {
    const whole = await uninterrupted(SMALL, mockModel().options);
    const property = fc.asyncProperty(crashes(whole.writes), async (where) => {
      const [before, after] = [mockModel(), mockModel()];
      const dir = await crashTwice(SMALL, { ...before.options, concurrency: CONCURRENCY }, where);
      const kept = taped(dir);
      expect(await resume(dir, after.options)).toMatchObject({
        status: 'done',
        digest: whole.digest,
        reusedCalls: kept,
      });
      expect(after.requests).toHaveLength(whole.modelCalls - kept);
      expect(before.requests.length - kept).toBeLessThanOrEqual(where.length * CONCURRENCY);
      expect(outcomeOf(dir)).toEqual(whole.outcome);
    });
    await fc.assert(property, {
      numRuns: 15,
      examples: [
        [
          [
            { at: whole.writes - 3, share: 0.3 },
            { at: 0, share: 0.3 },
          ],
        ],
      ],
    });
  });

  test('collects its open batch on resume, and pays for nothing twice', async () => {
    const { server, options } = await serve();
    const scenario = { ticks: 2, waves: 1, cohorts: [{ generate: 3, activity: 1, rounds: 1, model: HAIKU }] };
    const batched = { ...options, batch: true };
    const whole = await uninterrupted(scenario, batched);
    const property = fc.asyncProperty(crashes(whole.writes), async (where) => {
      const sent = server.requests.length;
      const resumed = await resume(await crashTwice(scenario, batched, where), batched);
      expect(resumed).toMatchObject({ status: 'done', digest: whole.digest });
      expect(server.requests.length - sent).toBe(whole.modelCalls);
    });
    await fc.assert(property, { numRuns: 8 });
    expect(server.refusals).toEqual([]);
  });
});

test('a disk that fills at any point pauses the run, which resumes once there is room', async () => {
  const whole = await uninterrupted(SMALL, mockModel().options);
  const property = fc.asyncProperty(points(whole.writes), fc.boolean(), async ({ at, share }, staysFull) => {
    const { options, requests } = mockModel();
    const out = join(folder(), 'run');
    let writes = 0;
    const fill = (writePart) => {
      if (!isOpen(out) || writes++ < at || (writes > at + 1 && !staysFull)) return;
      writePart(share);
      throw Object.assign(new Error('no space left on device'), { code: 'ENOSPC' });
    };
    const paused = await watchingWrites(fill, () => run(SMALL, { ...options, out, concurrency: CONCURRENCY }));
    expect(paused).toMatchObject({ status: 'paused', pause: { kind: 'disk' } });
    expect((await replay(out)).mismatch).toBeUndefined();
    expect((await resume(out, options)).digest).toBe(whole.digest);
    expect(requests.length).toBeLessThanOrEqual(whole.modelCalls + CONCURRENCY);
    expect(outcomeOf(out)).toEqual(whole.outcome);
  });
  await fc.assert(property, { numRuns: 8 });
});
