// Finds the folder of the run that a fork was made from.
import { readdirSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { InputError } from '../../runtime/errors.js';
import { readLines } from '../../runtime/ndjson.js';
import { byCodeUnit } from '../../runtime/text.js';
import { isCommit } from '../../sim/store/journal.js';
import { layoutOf } from '../../sim/store/layout.js';
import { type Manifest, readManifest } from '../../sim/store/manifest.js';

function hasCommit(dir: string, digest: string): boolean {
  for (const line of readLines(layoutOf(dir).journal))
    if (isCommit(line) && line.text.endsWith(`"${digest}"}`)) return true;
  return false;
}

function siblingWith(dir: string, { digest, at }: NonNullable<Manifest['parent']>): string | undefined {
  const [own, around] = [resolve(dir), dirname(resolve(dir))];
  const runs = readdirSync(around)
    .sort(byCodeUnit)
    .map((name) => join(around, name))
    .flatMap((place) => {
      try {
        return place === own ? [] : { place, manifest: readManifest(layoutOf(place)) };
      } catch {
        return [];
      }
    })
    // An unchanged fork has its parent's digest.
    .sort((a, b) => Number(Boolean(a.manifest.parent)) - Number(Boolean(b.manifest.parent)));
  // The parent may have run on since.
  const isParent = ({ place, manifest }: (typeof runs)[number]) =>
    manifest.digest === digest || ((manifest.totals.ticks ?? at) >= at && hasCommit(place, digest));
  const known = runs.find(({ manifest }) => manifest.digest === digest && !manifest.parent);
  return (known ?? runs.find(isParent))?.place;
}

/** A fork stores only its parent's digest. The parent is the folder that was given, or else one beside the fork. */
export function findParent(dir: string, { parent }: Manifest, given?: string): string | undefined {
  if (given === undefined) return parent && siblingWith(dir, parent);
  if (!parent) throw new InputError(`${dir}: this run is no fork, so it has no parent. Leave out --parent.`);
  readManifest(layoutOf(given));
  if (hasCommit(given, parent.digest)) return given;
  throw new InputError(
    `${given}: this is not the parent of ${dir}. Give the run whose digest was ${parent.digest.slice(0, 12)} when it was forked.`,
  );
}
