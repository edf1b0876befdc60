import { existsSync, lstatSync, mkdtempSync, readdirSync, realpathSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve, sep } from 'node:path';
import { InputError } from '../../runtime/errors.js';
import { byCodeUnit } from '../../runtime/text.js';

const NAMES = {
  manifest: 'run.json',
  inputs: 'inputs',
  journal: 'events.ndjson',
  inputLog: 'inputs.ndjson',
  tape: 'tape.ndjson',
  ledger: 'ledger.ndjson',
  transcripts: 'transcripts',
  checkpoints: 'checkpoints',
  agents: 'agents',
  probes: 'probes',
  queue: 'drafts.json',
} as const;

/** The name of a file that is being written, and gets its own once it is whole. */
export const DRAFT = 'draft';

/** The paths in a run folder. */
export type Layout = Record<keyof typeof NAMES | 'dir', string>;

export function layoutOf(dir: string): Layout {
  return { dir, ...Object.fromEntries(Object.entries(NAMES).map(([part, name]) => [part, join(dir, name)])) } as Layout;
}

/** On Windows, git would turn the line breaks of a folder that it checks out into CRLF, and no hash would hold. */
export function keepLineBreaks(dir: string): void {
  const path = join(dir, '.gitattributes');
  const patterns = Object.values(NAMES).map((name) => (name.includes('.') ? `/${name}` : `/${name}/**`));
  const lines = [...patterns, '*.ndjson'].map((pattern) => `${pattern} -text\n`);
  if (!statOf(path)) writeFileSync(path, lines.join(''));
}

/** Throws if a run could not be written here without harm to what is there. */
export function checkFree(dir: string): void {
  if (existsSync(join(dir, NAMES.manifest))) {
    throw new InputError(
      `${dir}: this folder already holds a run. Choose another folder, or go on with "stoa resume".`,
    );
  }
  const taken = Object.values(NAMES).find((name) => existsSync(join(dir, name)));
  if (taken)
    throw new InputError(`${dir}: a run would overwrite "${taken}" here. Choose another folder, or remove that.`);
}

/** Whether `path`, which need not exist, is the folder `dir` or lies in it, by whatever name. */
export function isInside(dir: string, path: string): boolean {
  // Only the system's own function settles letter case.
  const real = realpathSync.native;
  const isSame = existsSync(path) && real(path) === real(dir);
  const parent = dirname(existsSync(path) ? real(path) : resolve(path));
  return isSame || (parent !== resolve(path) && isInside(dir, parent));
}

/** All at `path`, or up to `depth` levels under it, that is neither a plain file nor a folder. No link is followed. */
export function* linksUnder(path: string, depth = Number.POSITIVE_INFINITY): Generator<string> {
  const stat = statOf(path);
  if (!stat || stat.isFile()) return;
  if (!stat.isDirectory()) yield path;
  else if (depth > 0) {
    for (const entry of readdirSync(path, { withFileTypes: true }))
      if (!entry.isFile()) yield* linksUnder(join(path, entry.name), depth - 1);
  }
}

export function refuseLinks(path: string, depth?: number): void {
  const [link] = linksUnder(path, depth);
  if (link) throw new InputError(`${link}: a folder of Stoa's must not hold links. Copy the file itself there.`);
}

function statOf(path: string) {
  try {
    return lstatSync(path);
  } catch {
    // Whoever needs the file says what is wrong with its path.
    return undefined;
  }
}

/** Finder and Explorer leave these in a folder that is only looked at or copied. */
const OF_FILE_MANAGERS = /(^|\/)(\.DS_Store|\._[^/]*|Thumbs\.db|desktop\.ini)$/;

/** The files under a folder, by their relative paths with `/`, in an order that no system changes. macOS may store an accent apart from its letter. */
export function filesUnder(dir: string): string[] {
  return readdirSync(dir, { recursive: true, encoding: 'utf8' })
    .filter((name) => statSync(join(dir, name)).isFile())
    .map((name) => name.split(sep).join('/'))
    .filter((name) => !OF_FILE_MANAGERS.test(name))
    .sort((a, b) => byCodeUnit(a.normalize(), b.normalize()));
}

/** Run folders are passed around. Through a link in one, a resume could overwrite any file here, and a fork copy it. */
export function checkNoLinks({ dir, ...parts }: Layout): void {
  // The last are where lowdb drafts its files.
  for (const path of [
    ...Object.values(parts),
    ...[NAMES.manifest, NAMES.queue].map((name) => join(dir, `.${name}.tmp`)),
  ])
    refuseLinks(path);
}

/** `runs/NAME`, or the first of `runs/NAME-2`, `runs/NAME-3` and so on that does not exist. */
export function freshFolder(name: string): string {
  for (let count = 1; ; count++) {
    const dir = join('runs', count === 1 ? name : `${name}-${count}`);
    if (!existsSync(dir)) return dir;
  }
}

/** An empty folder for work that is not kept. The caller removes it. */
export function scratchFolder(): string {
  return mkdtempSync(join(tmpdir(), 'stoa-'));
}
