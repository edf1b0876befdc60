import { readdirSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { InputError } from '../../runtime/errors.js';
import { readLines } from '../../runtime/ndjson.js';
import { byCodeUnit } from '../../runtime/text.js';
import { isCommit } from '../../sim/store/journal.js';
import { layoutOf } from '../../sim/store/layout.js';
import { type Manifest, readManifest } from '../../sim/store/manifest.js';
import type { TickMetrics } from '../analysis/metrics.js';
import type { Chronicle } from './chronicle.js';
import type { Side } from './data.js';

const BUSIEST = 8;

function hasCommit(dir: string, digest: string): boolean {
  for (const line of readLines(layoutOf(dir).journal))
    if (isCommit(line) && line.text.endsWith(`"${digest}"}`)) return true;
  return false;
}

function siblingWith(dir: string, digest: string): string | undefined {
  const [own, around] = [resolve(dir), dirname(resolve(dir))];
  const found = readdirSync(around)
    .sort(byCodeUnit)
    .flatMap((name) => {
      try {
        const manifest = readManifest(layoutOf(join(around, name)));
        return manifest.digest === digest ? { dir: join(around, name), isFork: Boolean(manifest.parent) } : [];
      } catch {
        return [];
      }
    })
    .filter((each) => each.dir !== own);
  // An unchanged fork has its parent's digest.
  return (found.find(({ isFork }) => !isFork) ?? found[0])?.dir;
}

/** A fork stores only its parent's digest. The parent is the folder that was given, or else one beside the fork. */
export function findParent(dir: string, { parent }: Manifest, given?: string): string | undefined {
  if (given === undefined) return parent && siblingWith(dir, parent.digest);
  if (!parent) throw new InputError(`${dir}: this run is no fork, so it has no parent. Leave out --parent.`);
  readManifest(layoutOf(given));
  // The parent may have run on since.
  if (hasCommit(given, parent.digest)) return given;
  throw new InputError(
    `${given}: this is not the parent of ${dir}. Give the run whose digest was ${parent.digest.slice(0, 12)} when it was forked.`,
  );
}

/** The settings with which the two end. Souls are left aside: a fork keeps its copies under other paths. */
export function changesBetween(parent: Manifest, fork: Manifest): string[] {
  const [was, now] = [parent, fork].map((manifest): Record<string, unknown> => {
    const { scenario, constitutionHash } = manifest.laterStages.at(-1) ?? manifest;
    return { ...scenario, constitution: constitutionHash.slice(0, 12) };
  });
  const textOf = (value: unknown) =>
    JSON.stringify(value, (_, each) => (typeof each === 'string' && each.startsWith('inputs/') ? undefined : each));
  return Object.keys({ ...was, ...now })
    .filter((key) => textOf(was?.[key]) !== textOf(now?.[key]))
    .map((key) =>
      typeof (now?.[key] ?? {}) === 'object' ? key : `${key} from ${was?.[key] ?? 'none'} to ${now?.[key]}`,
    );
}

export function sideOf(name: string, { activity, threads }: Chronicle, metrics: TickMetrics[], from: number): Side {
  const busiest = [...threads.values()]
    .map(({ id, title, author, comments }) => ({
      ...{ id, title, author },
      comments: comments.filter(({ tick }) => tick >= from).length,
    }))
    .filter(({ comments }) => comments > 0)
    .sort((a, b) => b.comments - a.comments);
  return { name, activity, metrics, busiest: busiest.slice(0, BUSIEST) };
}
