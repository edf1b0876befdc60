import { createHash } from 'node:crypto';
import { createReadStream, existsSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, join, resolve } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { z } from 'zod';
import { InputError, messageOf, Pause } from '../../errors.js';
import { cacheFolder, fileError, makeFolder } from '../../files.js';
import { didYouMean } from '../../text.js';
import { loadLibrary } from './library.js';
import { BUNDLED, isLocal, pinnedName, shortHashOf, type Weights } from './names.js';

export interface Download {
  name: string;
  bytes: number;
  totalBytes: number;
}

export interface Hooks {
  signal?: AbortSignal;
  onNotice?: (message: string) => void;
  onDownload?: (progress: Download) => void;
}

const folder = () => process.env.STOA_MODELS || cacheFolder('models');
const hub = () => (process.env.HF_ENDPOINT || 'https://huggingface.co').replace(/\/$/, '');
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

const listing = z.array(z.object({ path: z.string(), lfs: z.object({ oid: z.hash('sha256') }).optional() }));

async function onHub(repository: string, quantisation: string): Promise<Weights> {
  const files = await fetch(`${hub()}/api/models/${repository}/tree/main?recursive=true`, {
    signal: AbortSignal.timeout(60_000),
  })
    .then(async (response) =>
      response.ok ? listing.parse(await response.json()) : Promise.reject(`HTTP ${response.status}`),
    )
    .catch((error) => {
      throw new InputError(
        `--model: the hub did not list ${repository} (${messageOf(error)}). Check the name and the connection.`,
      );
    });
  const models = files.filter(({ path }) => /\.gguf$/i.test(path) && !/mmproj|-\d{5}-of-/.test(path));
  const { path, lfs } =
    models.find((each) => each.path.toLowerCase().endsWith(`${quantisation.toLowerCase()}.gguf`)) ?? {};
  if (path && lfs) return { name: nameOf(path), sha256: lfs.oid, hub: `${repository}/resolve/main/${path}` };
  const names = models.map((each) => each.path).join(', ') || 'none';
  throw new InputError(`--model: ${repository} has no single GGUF file for ${quantisation}. It has: ${names}.`);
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
  const [, repository, quantisation = 'Q4_K_M'] = /^hf:(\w[\w.-]*\/\w[\w.-]*)(?::([\w.-]+))?$/.exec(id) ?? [];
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

async function download({ name, hub: source, sha256 }: Weights & { hub: string }, hooks: Hooks): Promise<string> {
  const fileName = `${name}-${sha256.slice(0, 12)}.gguf`;
  const path = join(folder(), fileName);
  if (existsSync(path)) return path;
  const { createModelDownloader } = await loadLibrary();
  makeFolder(folder());
  try {
    const downloader = await createModelDownloader({
      modelUri: `${hub()}/${source}`,
      dirPath: folder(),
      fileName,
      deleteTempFileOnCancel: false,
      onProgress: (status) => hooks.onDownload?.({ name, bytes: status.downloadedSize, totalBytes: status.totalSize }),
    });
    hooks.onNotice?.(`Downloading ${name} (${(downloader.totalSize / 1e9).toFixed(1)} GB) into ${folder()}, once.`);
    return await downloader.download({ signal: hooks.signal });
  } catch (error) {
    if (hooks.signal?.aborted) throw new Pause('interrupt', 'Interrupted. The same command goes on with the download.');
    throw new InputError(
      `${name} could not be downloaded from ${hub()} (${messageOf(error)}). Try again, or get the file yourself and use --model local/FILE.gguf.`,
    );
  }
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
  const path = 'path' in weights ? weights.path : await download(weights, hooks);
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
