/** Turns the name of a local model into a file on this machine whose hash is the one that the run keeps. */
import { createHash } from 'node:crypto';
import { createReadStream, existsSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, join, resolve } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { InputError } from '../../errors.js';
import { cacheFolder, fileError, makeFolder } from '../../files.js';
import { didYouMean } from '../../text.js';
import { download, fileOnHub, type Hooks } from './hub.js';
import { BUNDLED, isLocal, pinnedName, shortHashOf, type Weights } from './names.js';

const folder = () => process.env.STOA_MODELS || cacheFolder('models');
/** Says where this machine last found a model that is not bundled. */
const noteOf = (model: string) => join(folder(), `${shortHashOf(model)}.json`);

/** Those that this process has been given, by pinned name. */
const given = new Map<string, Weights>();
const hashes = new Map<string, string>();

async function hashOfFile(path: string): Promise<string> {
  try {
    const stat = statSync(path);
    if (!stat.isFile()) throw new InputError(`${path}: this is not a file. Give the path of a GGUF model.`);
    const version = `${stat.size} ${stat.mtimeMs} ${path}`;
    if (!hashes.has(version)) {
      const hash = createHash('sha256');
      await pipeline(createReadStream(path, { highWaterMark: 1 << 22 }), hash);
      hashes.set(version, hash.digest('hex'));
    }
    return hashes.get(version) ?? '';
  } catch (error) {
    throw fileError(path, error);
  }
}

const nameOf = (file: string) =>
  basename(file)
    .replace(/\.gguf$/i, '')
    .replace(/[^\w.-]+/g, '-');

async function onHub(repository: string, quantisation: string): Promise<Weights> {
  const { path, ...source } = await fileOnHub(repository, quantisation);
  return { name: nameOf(path), ...source };
}

/**
 * A local model's name as a run keeps it: `local` becomes `local/qwen3-4b@7485fe6f11af`.
 * Scenarios are passed around, so only a flag or an option may name a file or a download.
 */
export async function pin(model: string, place: string, mayNameFile: boolean): Promise<string> {
  const id = model.slice('local/'.length);
  if (isLocal(model)) return model;
  const bundled = id ? BUNDLED.find(({ name }) => name === id.toLowerCase()) : BUNDLED[0];
  if (bundled) return pinnedName(bundled);
  const [, repository, quantisation = 'Q4_K_M'] = /^hf:(\w[\w.-]*\/\w[\w.-]*)(?::(.+))?$/.exec(id) ?? [];
  if (!repository && !/\.gguf$/i.test(id)) {
    const names = BUNDLED.map(({ name }) => name);
    throw new InputError(
      `${place}: there is no local model "${id}".${didYouMean(id, names)} Use local/NAME with one of ${names.join(', ')}; ` +
        'or --model local/FILE.gguf; or --model local/hf:OWNER/REPO:QUANT.',
    );
  }
  if (!mayNameFile)
    throw new InputError(`${place}: a scenario cannot name a model's file or download. Give it with --model.`);
  const path = resolve(id.replace(/^~(?=\/)/, homedir()));
  const weights = repository
    ? await onHub(repository, quantisation)
    : { name: nameOf(id), sha256: await hashOfFile(path), path };
  given.set(pinnedName(weights), weights);
  return pinnedName(weights);
}

async function downloaded(weights: Weights & { hub: string }, hooks: Hooks): Promise<string> {
  const path = join(folder(), `${weights.name}-${weights.sha256.slice(0, 12)}.gguf`);
  if (!existsSync(path)) await download(weights, path, hooks);
  return path;
}

function weightsOf(model: string): Weights | undefined {
  const known = given.get(model) ?? BUNDLED.find((each) => pinnedName(each) === model);
  return known ?? (existsSync(noteOf(model)) ? JSON.parse(readFileSync(noteOf(model), 'utf8')) : undefined);
}

/** The file of a pinned model, downloaded if need be, and checked against its hash. */
export async function fileOf(model: string, hooks: Hooks): Promise<{ path: string; served: string }> {
  const weights = weightsOf(model);
  if (!weights || ('path' in weights && !existsSync(weights.path)))
    throw new InputError(
      `The file of ${model} is not on this machine, or has moved. Give it with --model local/FILE.gguf.`,
    );
  const path = 'path' in weights ? weights.path : await downloaded(weights, hooks);
  if ((await hashOfFile(path)) !== weights.sha256) {
    if ('path' in weights) throw new InputError(`${path}: this is no longer ${model}. Give that file with --model.`);
    rmSync(path);
    throw new InputError(`The download of ${weights.name} does not have its SHA-256, and was deleted. Try again.`);
  }
  if (given.has(model)) {
    try {
      makeFolder(folder());
      writeFileSync(noteOf(model), JSON.stringify(weights));
    } catch (error) {
      hooks.onNotice?.(`${fileError(folder(), error).message} To resume this run, give --model again.`);
    }
  }
  return { path, served: `${weights.name}@sha256:${weights.sha256}` };
}
