/** Finds a GGUF file in a repository of Hugging Face's hub, and downloads it. */
import { constants, createWriteStream, existsSync, openSync, renameSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { z } from 'zod';
import { InputError, messageOf, Pause } from '../../errors.js';
import { fileError, makeFolder, readText } from '../../files.js';
import { httpFetch } from '../../http.js';
import { gigabytes } from './memory.js';
import { BUNDLED, type Weights } from './names.js';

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

const LONGEST_SILENCE_MS = 60_000;

const hub = () => (process.env.HF_ENDPOINT || 'https://huggingface.co').replace(/\/$/, '');

/**
 * The header with `HF_TOKEN`, or with the token that `hf auth login` saved.
 * The hub redirects a download to a store on another host, and `fetch` drops this header there.
 */
function authorisation(): Record<string, string> {
  const { HF_TOKEN, HF_TOKEN_PATH, HF_HOME, XDG_CACHE_HOME } = process.env;
  const home = HF_HOME || join(XDG_CACHE_HOME || join(homedir(), '.cache'), 'huggingface');
  const saved = HF_TOKEN_PATH || join(home, 'token');
  const token = (HF_TOKEN || (existsSync(saved) ? readText(saved, 4096) : '')).trim();
  // The error of `fetch` for such a header would quote the token.
  if (/[^!-~]/.test(token)) throw new InputError(`${HF_TOKEN ? 'HF_TOKEN' : saved}: this is no token. Copy it again.`);
  return token ? { authorization: `Bearer ${token}` } : {};
}

/** The hub answers for a private repository as for one that does not exist. */
function refusal(status: number): Error {
  const mayBePrivate = [401, 403, 404].includes(status);
  return new Error(`HTTP ${status}${mayBePrivate ? '; a private or gated repository needs a valid HF_TOKEN' : ''}`);
}

/** `fetch` itself says only that it failed. */
const causeOf = (error: unknown) => messageOf(Object(error).cause ?? error);

/** The files that `wanted` names: by their whole path, or else by the last words of their name. `F16` is not `BF16`. */
export function filesNamed(wanted: string, paths: string[]): string[] {
  const stem = (path: string) => path.toLowerCase().replace(/\.gguf$/, '');
  const exact = paths.filter((path) => stem(path) === stem(wanted));
  if (exact.length > 0) return exact;
  return paths.filter((path) => [...'-._/'].some((separator) => stem(path).endsWith(separator + stem(wanted))));
}

const listing = z.array(z.object({ path: z.string(), lfs: z.object({ oid: z.hash('sha256') }).optional() }));

/** The one model in a repository that has this quantisation or file name. */
export async function fileOnHub(
  repository: string,
  wanted: string,
): Promise<{ path: string; sha256: string; hub: string }> {
  const files = await httpFetch(`${hub()}/api/models/${repository}/tree/main?recursive=true`, {
    headers: authorisation(),
    signal: AbortSignal.timeout(LONGEST_SILENCE_MS),
  })
    .then(async (response) =>
      response.ok ? listing.parse(await response.json()) : Promise.reject(refusal(response.status)),
    )
    .catch((error) => {
      if (error instanceof InputError) throw error;
      throw new InputError(
        `--model: the hub did not list ${repository} (${causeOf(error)}). Check the name and the connection.`,
      );
    });
  const models = files
    .map(({ path }) => path)
    .filter((path) => /\.gguf$/i.test(path) && !/mmproj|-\d{5}-of-/.test(path));
  const named = filesNamed(wanted, models);
  if (named.length > 1) {
    throw new InputError(
      `--model: ${repository} has several files for ${wanted}: ${named.join(', ')}. Name one, as in local/hf:${repository}:${named[0]}`,
    );
  }
  const { path, lfs } = files.find((each) => each.path === named[0]) ?? {};
  if (!path || !lfs) {
    throw new InputError(
      `--model: ${repository} has no single GGUF file for ${wanted}. It has: ${models.join(', ') || 'none'}.`,
    );
  }
  const address = `${repository}/resolve/main/${path.split('/').map(encodeURIComponent).join('/')}`;
  return { path, sha256: lfs.oid, hub: address };
}

const sizeOf = (path: string) => statSync(path, { throwIfNoEntry: false })?.size ?? 0;

/** Fetches what the file `part` still lacks. */
async function fetchRest(weights: Weights & { hub: string }, part: string, hooks: Hooks): Promise<void> {
  const { name } = weights;
  const silence = new AbortController();
  const timer = setTimeout(() => silence.abort(new Error('nothing came for a minute')), LONGEST_SILENCE_MS);
  const signal = AbortSignal.any([silence.signal, ...(hooks.signal ? [hooks.signal] : [])]);
  try {
    const kept = sizeOf(part);
    // The bundled models are public, and a token that has expired would only get them refused.
    const headers = { range: `bytes=${kept}-`, ...(!BUNDLED.includes(weights) && authorisation()) };
    const response = await httpFetch(`${hub()}/${weights.hub}`, { headers, signal });
    // There is nothing past what was kept.
    if (response.status === 416 && kept > 0) return;
    if (!response.ok || !response.body) throw refusal(response.status);
    // A server that knows no ranges sends the whole file.
    const start = response.status === 206 ? kept : 0;
    const totalBytes = start + Number(response.headers.get('content-length'));
    hooks.onNotice?.(
      start > 0
        ? `Going on with the download of ${name}, from ${gigabytes(start)} of ${gigabytes(totalBytes)}.`
        : `Downloading ${name} (${gigabytes(totalBytes)}) into ${dirname(part)}, once.`,
    );
    async function* reported(chunks: AsyncIterable<Uint8Array>) {
      let bytes = start;
      for await (const chunk of chunks) {
        timer.refresh();
        bytes += chunk.length;
        hooks.onDownload?.({ name, bytes, totalBytes: Math.max(bytes, totalBytes) });
        yield chunk;
      }
    }
    // Each byte is written at its own place, so two processes that fetch the same file do not spoil it.
    const fd = openSync(part, constants.O_WRONLY | constants.O_CREAT);
    await pipeline(reported(response.body), createWriteStream(part, { fd, start }));
  } finally {
    clearTimeout(timer);
    // This closes the connection of a reply that was not read to its end.
    silence.abort();
  }
}

/** Downloads the weights to `path`. It goes on from where an earlier download stopped. The caller checks the hash. */
export async function download(weights: Weights & { hub: string }, path: string, hooks: Hooks): Promise<void> {
  const part = `${path}.part`;
  makeFolder(dirname(path));
  while (!existsSync(path)) {
    const before = sizeOf(part);
    try {
      await fetchRest(weights, part, hooks);
      renameSync(part, path);
    } catch (error) {
      if (hooks.signal?.aborted)
        throw new Pause('interrupt', 'Interrupted. The same command goes on with the download.');
      // Another process has finished it.
      if (existsSync(path)) return;
      // An error of the network comes wrapped by `fetch`, so a bare system error is the disk's.
      if (error instanceof InputError || Object(error).syscall) throw fileError(part, error);
      // A connection that breaks is made again, for as long as each brings something.
      if (sizeOf(part) > before) continue;
      throw new InputError(
        `${weights.name} could not be downloaded from ${hub()} (${causeOf(error)}). Try again, or get the file yourself and use --model local/FILE.gguf.`,
      );
    }
  }
}
