import { existsSync, readdirSync, statSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { InputError } from '../runtime/errors.js';
import { fileError } from '../runtime/files.js';
import { byCodeUnit } from '../runtime/text.js';
import { isProfileFile } from './import/readers.js';

/** Where one agent's files are. */
export interface Found {
  /** The name of the agent's folder, or of its lone file without `.md`. */
  stem: string;
  soul: string;
  memory?: string;
  /** Other soul files in the folder, which lost to `soul`. */
  ignored: string[];
  /** `soul` is a file of profiles from another tool, which can hold any number of agents. */
  isForeign?: true;
}

const SOUL = /^soul\.(?:md|json)$/i;
const MARKDOWN = /\.md$/i;
/** In a folder, only this name marks a file as a profile: any other JSON file may be a key. */
const TINY_TROUPE = /\.agent\.json$/i;
/** Where each of Stanford's generative agents is described, inside its folder. */
const SCRATCH = 'bootstrap_memory/scratch.json';
const NOT_A_SOUL = /^(?:readme|licen[cs]e|changelog|memory)(?:\..*)?\.md$/i;

/** The agents at a path, found by file name alone: nothing is opened here. */
export function findSouls(path: string): Found[] {
  if (!isFolder(path)) return [soulFile(path)];
  const entries = entriesOf(path);
  const agent = agentFolder(path, entries);
  if (agent) return [agent];
  const found = entries.flatMap((entry) => {
    const child = join(path, entry);
    if (entry.startsWith('.')) return [];
    if (isFolder(child, false)) return agentFolder(child, entriesOf(child)) ?? [];
    if (TINY_TROUPE.test(entry)) return [profileFile(child)];
    return MARKDOWN.test(entry) && !NOT_A_SOUL.test(entry) ? [loneFile(child)] : [];
  });
  // The folder of one of Stanford's simulations keeps its agents a level further down.
  return found.length === 0 && entries.includes('personas') ? findSouls(join(path, 'personas')) : found;
}

function soulFile(path: string): Found {
  const name = basename(path);
  if (SOUL.test(name)) return { ...beside(dirname(path), entriesOf(dirname(path))), soul: path, ignored: [] };
  if (MARKDOWN.test(name) && !NOT_A_SOUL.test(name)) return loneFile(path);
  if (isProfileFile(name)) return profileFile(path);
  throw new InputError(
    `${path}: this is not a soul file. Give a SOUL.md, a SOUL.json, a NAME.md, a folder of souls, or profiles saved as CSV, XLSX, Parquet or JSON.`,
  );
}

function profileFile(path: string): Found {
  return { stem: '', soul: path, ignored: [], isForeign: true };
}

function loneFile(path: string): Found {
  return { stem: basename(path).replace(MARKDOWN, ''), soul: path, ignored: [] };
}

function agentFolder(dir: string, entries: string[]): Found | undefined {
  const souls = entries.filter((entry) => SOUL.test(entry));
  const winner = souls.find((entry) => MARKDOWN.test(entry)) ?? souls[0];
  if (winner === undefined) return existsSync(join(dir, SCRATCH)) ? profileFile(join(dir, SCRATCH)) : undefined;
  return { ...beside(dir, entries), soul: join(dir, winner), ignored: souls.filter((entry) => entry !== winner) };
}

function beside(dir: string, entries: string[]): Pick<Found, 'stem' | 'memory'> {
  const memory = entries.find((entry) => entry.toLowerCase() === 'memory.md');
  return { stem: basename(resolve(dir)), memory: memory && join(dir, memory) };
}

function entriesOf(dir: string): string[] {
  try {
    return readdirSync(dir).sort(byCodeUnit);
  } catch (error) {
    throw fileError(dir, error);
  }
}

/** A dead link among the entries of a folder need not exist: it matters only if it is named like a soul. */
function isFolder(path: string, mustExist = true): boolean {
  try {
    return statSync(path, { throwIfNoEntry: mustExist })?.isDirectory() ?? false;
  } catch (error) {
    throw fileError(path, error);
  }
}
