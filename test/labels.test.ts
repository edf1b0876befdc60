import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { fork, label, readMetrics, replay, resume } from '../study/index.js';
import { codedTexts } from '../study/tables/labels.js';
import { openRun } from '../study/tables/reader.js';

import { blog, ofType, sessionsOf } from './support/microblog.js';
import { folder, run } from './support/runs.js';
import { contentsOf, copyOf, forgeUnderHead } from './support/saved.js';

const TONE = { name: 'tone', of: 'posts', question: 'How hostile is this post?', scale: [1, 5], model: 'coder' };
const SCENARIO = blog({ ticks: 3 });
const toneOf = (text) => 1 + (text.length % 5);
const rowsOf = (dir) => [...codedTexts(openRun(dir))];

/** A paid coder whose answer follows from the length of the text. */
function coder(answer = toneOf) {
  const requests = [];
  const complete = async (request) => {
    requests.push(request);
    const text = request.turns[0].content.match(/^\| ?.*/gm).map((line) => line.slice(2));
    const content = [{ type: 'text', text: String(answer(text.join('\n'))) }];
    return { reply: { content, stop: 'end' }, usage: { input: 1000, output: 0 } };
  };
  return { requests, options: { models: { coder: { complete } }, prices: { coder: { input: 1, output: 0 } } } };
}

describe("a scenario's label", () => {
  test('codes each post without its author, is paid for and replayed, and changes no digest', async () => {
    const { requests, options } = coder();
    const metrics = [{ name: 'hostility', metric: 'label.tone.mean' }];
    const [plain, coded] = [await run(SCENARIO), await run({ ...SCENARIO, labels: [TONE], metrics }, options)];
    const posts = ofType(coded.dir, 'post');
    expect(rowsOf(coded.dir).map(({ item, value }) => [item, value])).toEqual(
      posts.map(({ id, body }) => [id, toneOf(body)]),
    );
    expect(coded.metrics.hostility).toBeCloseTo(posts.reduce((sum, { body }) => sum + toneOf(body), 0) / posts.length);
    expect(coded).toMatchObject({ digest: plain.digest, modelCalls: plain.modelCalls + requests.length });
    expect(coded.costUsd).toBeCloseTo(requests.length / 1000);
    for (const { agent } of posts) expect(JSON.stringify(requests)).not.toContain(agent);
    expect((await replay(coded.dir)).mismatch).toBeUndefined();
  });

  test('that a formula names ranks the timeline, is journalled, and gives the same after a pause or in a fork', async () => {
    const scenario = { ...SCENARIO, labels: [TONE], timeline: [{ from: 'all', rank: 'post.label.tone' }] };
    const { requests, options } = coder();
    const whole = await run(scenario, options);
    const bodies = new Map(ofType(whole.dir, 'post').map(({ id, body }) => [id, body]));
    const shown = sessionsOf(whole).map(({ exposures }) => exposures.map(([id]) => toneOf(bodies.get(id))));
    expect(shown.some((tones) => new Set(tones).size > 2)).toBe(true);
    for (const tones of shown) expect(tones).toEqual(tones.toSorted().reverse());
    expect(ofType(whole.dir, 'labelled')).toHaveLength(new Set(bodies.values()).size);

    const paid = requests.splice(0).length;
    const paused = await run(scenario, { ...options, budget: whole.costUsd / 2 });
    expect(paused.status).toBe('paused');
    expect((await resume(paused.dir, { ...options, budget: 9 })).digest).toBe(whole.digest);
    expect((await fork(whole.dir, { ...options, at: 2, out: join(folder(), 'f') })).digest).toBe(whole.digest);
    expect(requests).toHaveLength(paid);
    const changed = { at: 2, with: { labels: [{ ...TONE, scale: [0, 1] }] }, out: join(folder(), 'f') };
    await expect(fork(whole.dir, { ...options, ...changed })).rejects.toThrow('Give a changed one another name');
  });

  test('names both coders where a fork has changed it', async () => {
    const { dir } = await run({ ...SCENARIO, labels: [{ ...TONE, model: 'offline' }] });
    const forked = await fork(dir, { ...coder().options, at: 2, with: { labels: [TONE] }, out: join(folder(), 'f') });
    expect(rowsOf(forked.dir).at(-1).modelLabelledBy).toBe('offline, then coder');
  });

  test('codes the answers to a probe, and says how many texts got no label', async () => {
    const probes = [{ name: 'why', question: 'Why are you here?', at: 1 }];
    const { options } = coder((text) => (text.length % 4 ? 'Calm.' : 'I cannot say'));
    const labels = [{ name: 'mood', of: 'probe.why', question: 'Mood?', choices: ['angry', 'calm'], model: 'coder' }];
    const { dir, notes } = await run(blog({ ticks: 1, probes, labels }), { ...options, keepGoing: true });
    const missing = rowsOf(dir).filter(({ answer }) => answer === null);
    expect(notes.join()).toMatch(new RegExp(`${new Set(missing.map(({ text }) => text)).size} texts? got no label`));
    const { metrics } = await readMetrics(dir);
    expect(metrics).toMatchObject({ 'label.mood.share.calm': 1, 'label.mood.unanswered': missing.length / 12 });
  });

  test.each([
    [{ timeline: [{ from: 'all', rank: 'post.label.tome' }] }, 'Did you mean "post.label.tone"'],
    [{ labels: [{ ...TONE, of: 'probe.why' }] }, 'there is no probe "why"'],
    [{ labels: [{ ...TONE, scale: undefined }] }, 'either "scale" or "choices"'],
    [{ labels: [TONE, { ...TONE, name: 'Tone' }] }, 'must not name a label twice'],
    [{ metrics: ['label.tone.men'] }, 'Did you mean "label.tone.mean"'],
  ])('is refused with %j', async (changes, message) => {
    await expect(run({ ...SCENARIO, labels: [TONE], ...changes }, coder().options)).rejects.toThrow(message);
  });
});

describe('a label that is added afterwards', () => {
  test('changes no file of the run, stays under its budget, and pays for no text twice', async () => {
    const { dir } = await run(SCENARIO);
    const [before, { requests, options }] = [contentsOf(dir), coder()];
    const paused = await label(dir, { ...options, labels: [TONE], budget: 0.003 });
    expect(paused).toMatchObject({ status: 'paused', labels: [], pause: { kind: 'budget' } });
    expect(paused.costUsd).toBeLessThanOrEqual(0.003);
    const done = await label(dir, { ...options, labels: [TONE], budget: 1 });
    expect(await label(dir, { ...options, labels: [TONE] })).toEqual(done);
    const posts = ofType(dir, 'post');
    expect(requests).toHaveLength(new Set(posts.map(({ body }) => body)).size);
    expect(done.labels).toMatchObject([{ name: 'tone', model: 'coder', items: posts.length, unanswered: 0 }]);
    expect(contentsOf(dir)).toMatchObject(before);
    await expect(label(dir, { ...options, labels: [{ ...TONE, question: 'How kind?' }] })).rejects.toThrow(
      'another name',
    );

    expect((await replay(dir)).mismatch).toBeUndefined();
    const forged = join(copyOf(dir), 'labels');
    forgeUnderHead(
      forged,
      'codings.ndjson',
      ([first, ...rest]) => [{ ...first, value: 9 }, ...rest],
      'labels.json',
      'codings',
    );
    expect((await replay(join(forged, '..'))).mismatch.message).toContain('do not follow from the tape');
  });

  test('is compared with reference labels, however a spreadsheet saved them', async () => {
    const { dir } = await run(SCENARIO);
    await label(dir, { ...coder().options, labels: [TONE] });
    const pairs = rowsOf(dir).map(({ item, value }, index) => [item, value, index % 3 ? value : 1]);
    const lines = (line) => pairs.map(([item, , given]) => line(item, given)).join('\r\n');
    const compared = async (text) =>
      (await label(dir, { reference: join(folder({ 'r.csv': text }), 'r.csv') })).labels[0].agreement;
    const expected = await compared(`id,tone\n${lines((id, tone) => `${id},${tone}`)}`);
    expect(expected.items).toBe(pairs.length);
    expect(
      await compared(`\ufeffMy coding\n\nTone;ID\n${lines((id, tone) => `${tone},0;${id.toUpperCase()}`)}\n;\n`),
    ).toEqual(expected);
    expect(await compared(`label\titem\tanswer\n${lines((id, tone) => `tone\t${id}\t${tone}`)}`)).toEqual(expected);
    const [[id]] = pairs;
    await expect(compared(`id,tone\n${id},6`)).rejects.toThrow(/r\.csv:2: "6" is no value/);
    await expect(compared(`id,tone\n${id},1\n${id},2`)).rejects.toThrow(/r\.csv:3: this item already has/);
    await expect(compared('id,tone\nnone,1')).rejects.toThrow('has no item "none"');
  });
});
