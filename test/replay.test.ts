import { appendFileSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { InputError, readPosts, replay } from '../study/index.js';
import { folder, records, run, stoa } from './support/runs.js';
import {
  changeManifest,
  contentsOf,
  EARLIER,
  forge,
  forgeRecords,
  mockModel,
  rewrite,
  rewriteLines,
  SMALL,
} from './support/saved.js';
import { serve } from './support/scripted.js';

const saved = () => run(SMALL, mockModel().options);
const firstLine = (dir, type) => records(dir).findIndex((event) => event.type === type) + 1;
const editPost = (dir) => rewrite(dir, 'events.ndjson', (text) => text.replace('"title":"', '"title":"Edited '));

describe('replay', () => {
  test('re-executes a moved folder with no key and no call, and writes nothing', async () => {
    const { server, options } = await serve();
    const { dir, digest, modelCalls } = await run({ ticks: 2, cohorts: [{ generate: 3, activity: 1 }] }, options);
    const moved = join(folder(), 'else where');
    renameSync(dir, moved);
    const before = contentsOf(moved);
    const { status, json } = await stoa(['replay', moved, '--json']);
    expect(status).toBe(0);
    expect(json).toMatchObject({
      status: 'done',
      digest,
      modelCalls,
      reusedCalls: modelCalls,
      costUsd: 0,
      reExecuted: true,
    });
    expect(server.attempts).toHaveLength(modelCalls);
    expect(contentsOf(moved)).toEqual(before);
  });

  test('exits 1 on an edited journal, and shows both sides of the first event that differs', async () => {
    const { dir } = await saved();
    editPost(dir);
    const { status, stderr } = await stoa(['replay', dir]);
    expect(status).toBe(1);
    expect(stderr).toContain(`events.ndjson:${firstLine(dir, 'post')}: this is the first event that differs`);
    expect(stderr).toMatch(/journal: post by \S+, title: "Edited .*\n {2}replay: {2}post by/);
  });

  test('exits 1 on a miss on the tape, and names the request', async () => {
    const { dir } = await saved();
    const { agent, tick, round, purpose } = records(dir, 'tape.ndjson')[9];
    rewriteLines(dir, 'tape.ndjson', (lines) => lines.toSpliced(9, 1));
    const { status, json } = await stoa(['replay', dir, '--json']);
    expect(status).toBe(1);
    expect(json.mismatch.message).toContain(`no reply to request ${round} (${purpose}) of ${agent} in tick ${tick}`);
  });

  const cut = (dir, count) => {
    rewriteLines(dir, 'events.ndjson', (lines) => lines.slice(0, count));
    return count + 1;
  };
  const changes = {
    'an edit with the chain hashed again': (dir) => forge(dir, 'post', { body: 'Forged.' }),
    'a journal cut in a tick': (dir) => cut(dir, records(dir).length - 2),
    'a journal cut at a commit': (dir) => cut(dir, firstLine(dir, 'commit')),
    'an empty journal': (dir) => cut(dir, 0),
    'an event after the end': (dir) => {
      appendFileSync(join(dir, 'events.ndjson'), '{"type":"vote"}\n');
      return records(dir).length;
    },
    'an edited reply': (dir) => {
      rewrite(dir, 'tape.ndjson', (text) => text.replaceAll('"title":"', '"title":"Edited '));
      return firstLine(dir, 'post');
    },
  };
  test.each(Object.keys(changes))('finds the line of %s', async (name) => {
    const { dir } = await saved();
    const line = changes[name](dir);
    expect((await replay(dir)).mismatch?.line).toBe(line);
  });
});

describe('a run of another release', () => {
  /** As if the prompts had changed: no request is on the tape. */
  async function older() {
    const summary = await saved();
    changeManifest(summary.dir, EARLIER);
    forgeRecords(summary.dir, 'tape.ndjson', (all) => all.map((entry) => ({ ...entry, request: `0${entry.request}` })));
    return summary;
  }

  test('has its chain checked, and names the release that can re-execute it', async () => {
    const { dir, digest, posts } = await older();
    const result = await replay(dir);
    expect(result).toMatchObject({ reExecuted: false, unchecked: ['journal'], mismatch: undefined, digest, posts });
    expect(result.notes.join()).toMatch(/release 0.1.0.*events.ndjson:\d+: /s);
  });

  test('is checked even if this release would refuse its inputs', async () => {
    const { dir, digest } = await older();
    rewrite(dir, 'inputs/constitution.md', () => 'No articles.');
    changeManifest(dir, { inputsHash: undefined });
    expect(await replay(dir)).toMatchObject({ reExecuted: false, mismatch: undefined, digest });
  });

  test('still fails on an edit or a cut', async () => {
    const [edited, short] = [(await older()).dir, (await older()).dir];
    editPost(edited);
    expect((await replay(edited)).mismatch?.line).toBe(firstLine(edited, 'post'));
    rewriteLines(short, 'events.ndjson', (lines) => lines.slice(0, firstLine(short, 'commit')));
    expect((await replay(short)).mismatch?.message).toContain('not the head of the journal');
  });

  test('is refused with the remedy if its format is newer', async () => {
    const { dir } = await older();
    changeManifest(dir, { format: 99 });
    await expect(replay(dir)).rejects.toThrow('Update stoa-sim');
  });
});

test('a whole chain with an impossible event in it is bad input, with its line', async () => {
  const { dir } = await saved();
  const line = forge(dir, 'post', { agent: 'nobody' });
  expect(() => readPosts(dir)).toThrow(InputError);
  expect(() => readPosts(dir)).toThrow(`events.ndjson:${line}: this event cannot follow`);
});
