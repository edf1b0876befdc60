import { cpSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { gzipSync } from 'node:zlib';
import { readRecords, writeRecords } from '../../runtime/chain.js';
import { sha256, sortedKeys } from '../../runtime/hash.js';
import { folder, records, storedText } from './runs.js';
import { textReply } from './text-model.js';

/** As release 0.1.0 signed its runs. */
export const EARLIER = { release: '0.1.0', behaviour: '4d6f14f5574be71a' };

export const SMALL = {
  seed: 3,
  ticks: 3,
  waves: 2,
  cohorts: [{ generate: 4, activity: 0.8, rounds: 2, model: 'mock' }],
};

/** A paid provider in this process, with the options that use it. Another `seed` gives other replies. */
export function mockModel(seed = 'mock') {
  const requests = [];
  const complete = async (request) => {
    requests.push(request);
    return { reply: await textReply(request, seed), usage: { input: 1000, output: 100 } };
  };
  return { requests, options: { models: { mock: { complete } }, prices: { mock: { input: 1, output: 5 } } } };
}

export function copyOf(dir) {
  const copy = join(folder(), 'copy');
  cpSync(dir, copy, { recursive: true });
  return copy;
}

/** The hash of every file in a folder, by its relative path. */
export function contentsOf(dir) {
  const files = readdirSync(dir, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  // The note for git is no part of a run, and no hash covers it.
  const paths = files
    .filter(({ name }) => name !== '.gitattributes')
    .map(({ parentPath, name }) => join(parentPath, name));
  return Object.fromEntries(paths.map((path) => [relative(dir, path), sha256(readFileSync(path, 'latin1'))]));
}

export function rewrite(dir, file, change) {
  const text = change(storedText(dir, file));
  writeFileSync(join(dir, file), file.endsWith('.gz') ? gzipSync(text) : text);
}

export function rewriteLines(dir, file, change) {
  rewrite(dir, file, (text) => change(text.split(/(?<=\n)/)).join(''));
}

export const manifestOf = (dir) => JSON.parse(readFileSync(join(dir, 'run.json'), 'utf8'));

/** As a forger would, who mends the file's own hash. */
export function changeManifest(dir, changes, file = 'run.json') {
  rewrite(dir, file, (text) => {
    const { hash, ...document } = { ...JSON.parse(text), ...changes };
    return JSON.stringify(hash ? { ...document, hash: sha256(JSON.stringify(document, sortedKeys)) } : document);
  });
}

/** The same for the records of a file. The manifest forgets how far its files went. */
export function forgeRecords(dir, file, change, manifest = 'run.json') {
  writeRecords(join(dir, file), change([...readRecords(join(dir, file))]));
  changeManifest(dir, { heads: undefined }, manifest);
}

/** The same for a file whose head a manifest must hold, under `key` of its `heads`. */
export function forgeUnderHead(dir, file, change, manifest, key) {
  writeRecords(join(dir, file), change([...readRecords(join(dir, file))]));
  const lines = records(dir, file);
  const { heads } = JSON.parse(readFileSync(join(dir, manifest), 'utf8'));
  changeManifest(
    dir,
    { heads: { ...heads, [key]: { lines: lines.length, digest: lines.at(-1)?.hash ?? '' } } },
    manifest,
  );
}

export function flipBit(path, share, bit = 0) {
  const bytes = readFileSync(path);
  bytes[Math.floor(share * (bytes.length - 1))] ^= 1 << bit;
  writeFileSync(path, bytes);
}

/** Changes the first event of a type, then mends the chain and `run.json` to match. Gives the event's line. */
export function forge(dir, type, changes) {
  const events = records(dir).map(({ hash: _, ...event }) => event);
  const index = events.findIndex((event) => event.type === type);
  Object.assign(events[index], changes);
  let hash = '';
  const lines = events.map((event) => {
    hash = sha256(hash + JSON.stringify(event));
    return `${JSON.stringify({ ...event, hash })}\n`;
  });
  writeFileSync(join(dir, 'events.ndjson'), lines.join(''));
  changeManifest(dir, { digest: hash });
  return index + 1;
}
