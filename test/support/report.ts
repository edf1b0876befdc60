import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { report } from '../../study/index.js';
import { folder } from './runs.js';

/** What a report carries, by the id of its element. */
export function packsOf(file) {
  const found = readFileSync(file, 'utf8').matchAll(/<script type="text\/plain" id="([\w-]+)">([^<]*)</g);
  return Object.fromEntries(
    [...found].map(([, id, text]) => [id, JSON.parse(gunzipSync(Buffer.from(text, 'base64')))]),
  );
}

export async function reported(dir, options = {}) {
  return packsOf((await report(dir, { out: join(folder(), 'r.html'), ...options })).file);
}

/** Every session that a report holds. */
export function sessionsIn(packs) {
  return Object.keys(packs).flatMap((id) => (id.startsWith('tick-') ? packs[id].map(([, session]) => session) : []));
}
