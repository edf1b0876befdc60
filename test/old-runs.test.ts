import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { FORMAT } from '../sim/store/manifest.js';
import { ask, checkSouls, diff, fork, readPosts, readSessions, readThread, replay, resume } from '../study/index.js';
import { folder, records } from './support/runs.js';
import { changeManifest, contentsOf, copyOf, EARLIER, forgeRecords, manifestOf, mockModel } from './support/saved.js';

const FIXTURES = join(import.meta.dirname, 'fixtures');
const names = readdirSync(FIXTURES).filter((name) => name.startsWith('run-format-'));

test('the present format has a fixture', () => {
  expect(names).toContain(`run-format-${FORMAT}`);
});

// These stand for runs that people have kept. If one fails, mend the reader: never make the fixture again.
describe.each(names)('%s', (name) => {
  const fixture = join(FIXTURES, name);
  const { digest, totals } = manifestOf(fixture);

  test.each(['as it is', 'with prompts that have changed since'])('opens whole %s', async (how) => {
    const dir = copyOf(fixture);
    if (how !== 'as it is') {
      changeManifest(dir, { behaviour: EARLIER.behaviour });
      forgeRecords(dir, 'tape.ndjson', (all) => all.map((entry) => ({ ...entry, request: `0${entry.request}` })));
    }
    const { options } = mockModel();
    const posts = readPosts(dir);
    expect(posts).toHaveLength(totals.posts);
    expect(readThread(dir, posts[0].id)).toContain(posts[0].title);
    expect(readSessions(dir, 'heron').map(({ tick }) => tick)).toEqual([0, 1, 2]);
    expect(JSON.stringify(checkSouls(join(dir, 'agents')))).toContain('heron');
    expect(await replay(dir)).toMatchObject({ digest, mismatch: undefined, comments: totals.comments });
    expect((await ask(dir, 'What do you study?', { agent: 'heron', ...options })).answer).toMatch(/\w/);

    const child = await fork(dir, { at: 2, with: { ticks: 4 }, out: join(folder(), 'fork'), ...options });
    expect(child).toMatchObject({ status: 'done', ticks: 4 });
    expect((await replay(child.dir)).mismatch).toBeUndefined();
    const { digests, firstDifference } = diff(dir, child.dir);
    expect(digests).toEqual([digest, child.digest]);
    expect(firstDifference.tick).toBeGreaterThanOrEqual(2);
    expect(await resume(dir)).toMatchObject({ status: 'done', digest });
  });

  test('has a tape, and no path of the machine that made it', () => {
    expect(records(fixture, 'tape.ndjson')).toHaveLength(totals.modelCalls);
    for (const file of Object.keys(contentsOf(fixture)))
      expect(readFileSync(join(fixture, file), 'utf8')).not.toMatch(/"\/\w+\/|\b[A-Z]:\\\\/);
  });
});
