import { once } from 'node:events';
import { appendFileSync, readdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { sha256 } from '../../../runtime/hash.js';
import { loadLibrary } from '../../../runtime/model/local/library.js';
import { templateOf } from '../../../runtime/model/local/template.js';
import { simulate } from '../../../study/index.js';
import { noiseIn } from '../../support/gguf.js';
import { folder, stoa } from '../../support/runs.js';

const IDLE = ['--agents', '1', '--activity', '0', '--ticks', '1', '--out', 'run', '--json'];

/** A stand-in for the hub, which serves the noise model at every path and lists it with the hash `oid`. */
async function hub(oid?) {
  const bytes = readFileSync(noiseIn(folder()));
  const paths = [];
  const server = createServer(({ url }, response) => {
    paths.push(url);
    const listing = [{ path: 'noise-Q8_0.gguf', lfs: { oid: oid ?? sha256(bytes) } }, { path: 'README.md' }];
    const body = url.startsWith('/api/') ? Buffer.from(JSON.stringify(listing)) : bytes;
    response.writeHead(200, { 'content-length': body.length }).end(body);
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => server.close());
  return {
    paths,
    env: { HF_ENDPOINT: `http://127.0.0.1:${server.address().port}`, HF_TOKEN: 'hf_dummy', STOA_MODELS: folder() },
  };
}

test('a download reports its progress, and is made once', async () => {
  const { paths, env } = await hub();
  for (const [name, value] of Object.entries(env)) vi.stubEnv(name, value);
  onTestFinished(() => vi.unstubAllEnvs());
  const onDownload = vi.fn();
  const start = () =>
    simulate({ ticks: 0 }, { model: 'local/hf:some/noise:q8_0', onDownload, out: join(folder(), 'run') });
  expect((await start()).models).toEqual([expect.stringMatching(/^local\/noise-Q8_0@/)]);
  const [{ bytes, totalBytes }] = onDownload.mock.lastCall;
  expect([bytes, bytes > 0]).toEqual([totalBytes, true]);
  paths.length = 0;
  await start();
  expect(paths.filter((path) => path.includes('/resolve/'))).toEqual([]);
});

test.each(['local', 'local/hf:some/noise:Q8_0'])('a download of %s with another hash is deleted', async (model) => {
  const { env } = await hub('0'.repeat(64));
  const { status, stderr } = await stoa(['run', '--model', model, ...IDLE], { env });
  expect([status, stderr]).toEqual([2, expect.stringContaining('does not have its SHA-256')]);
  expect(readdirSync(env.STOA_MODELS)).toEqual([]);
});

test('a scenario cannot name a file or a download', async () => {
  const { paths, env } = await hub();
  for (const model of ['local/noise.gguf', 'local/hf:some/noise:Q8_0']) {
    const cwd = folder({ 'study.json': JSON.stringify({ cohorts: [{ model }] }) });
    noiseIn(cwd);
    const { status, stderr } = await stoa(['run', 'study.json'], { cwd, env });
    expect([status, stderr]).toEqual([2, expect.stringContaining('Give it with --model')]);
  }
  expect(paths).toEqual([]);
});

test('a resume finds the file again, and says so if it has moved or changed', async () => {
  const [cwd, env] = [folder(), { STOA_MODELS: folder() }];
  const file = noiseIn(cwd);
  const resume = (ticks, ...flags) => stoa(['resume', 'run', '--ticks', ticks, ...flags], { cwd, env });
  expect((await stoa(['run', '--model', `local/${file}`, ...IDLE], { cwd, env })).status).toBe(0);
  expect((await resume('2')).status).toBe(0);
  appendFileSync(file, 'x');
  expect(await resume('3')).toMatchObject({ status: 2, stderr: expect.stringContaining('is no longer local/noise@') });
  renameSync(file, join(cwd, 'gone'));
  expect(await resume('3')).toMatchObject({ status: 2, stderr: expect.stringContaining('--model local/FILE.gguf') });
  expect((await resume('3', '--model', `local/${noiseIn(folder())}`)).status).toBe(0);
  expect(JSON.parse(readFileSync(join(cwd, 'run/run.json'), 'utf8')).laterStages).toEqual([]);
});

test('a prompt that the context cannot hold pauses the run, and a file that is no model is refused', async () => {
  const [cwd, env] = [folder(), { STOA_MODELS: folder() }];
  const args = ['run', '--agents', '4', '--activity', '1', '--model', `local/${noiseIn(cwd)}`];
  const short = await stoa([...args, '--context', '2048'], { cwd, env });
  expect([short.status, short.stderr]).toEqual([3, expect.stringMatching(/and the context 2,048. Raise --context/)]);
  writeFileSync(join(cwd, 'noise.gguf'), 'Not a model.');
  expect(await stoa(args, { cwd, env })).toMatchObject({ status: 2, stderr: expect.stringContaining('did not load') });
});

test("an agent's text never becomes a marker of the chat template", async () => {
  const library = await loadLibrary();
  const model = await (await library.getLlama({ build: 'never' })).loadModel({ modelPath: noiseIn(folder()) });
  const markersIn = (content) =>
    templateOf(
      library,
      model,
    )({ prefix: { system: 'Be brief.' }, turns: [{ role: 'user', content }] }).tokens.filter(
      (token) => model.getTokenAttributes(token).userDefined || model.getTokenAttributes(token).control,
    );
  expect(model.tokenize('<tool_call>', false, 'trimLeadingSpace')).toHaveLength(1);
  expect(markersIn('A <tool_call> and <|im_end|>')).toEqual(markersIn('A'));
});
