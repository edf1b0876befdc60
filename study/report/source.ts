// What every folder that has a page offers, and how such a folder is named without its path.
import { statSync } from 'node:fs';
import { basename, join, resolve, sep } from 'node:path';
import { InputError } from '../../runtime/errors.js';
import { checkIdle } from '../../sim/store/lock.js';
import type { Collection, PageData } from './data.js';

export type Collections = Iterable<[Collection, [key: string, value: unknown][]]>;

/** A folder that a page can show. */
export interface PageSource {
  /** As it stands now. */
  read(): PageData;
  /** Changes whenever `read` would give something else, and costs next to nothing. */
  stamp(): string;
  /** One thing, for the server. */
  fetch?(collection: string, key: string): unknown;
  /** As much as fits, for a file. What does not is added to the `leftOut` and `notices` of the last `read`. */
  pack?(): Collections;
  /** One of an experiment's runs, by the `folder` that `read` gave it. */
  runAt?(folder: string): { dir: string; source: PageSource } | undefined;
}

/** A report is passed on, so it names its folder and not the path to it. */
export function nameOf(dir: string): string {
  return basename(resolve(dir));
}

/** A message about a folder, or about a file in it, with `name` in place of the path. */
export function withoutPath(message: string, dir: string, name = ''): string {
  const start = [join(dir, sep), `${dir}: `].find((each) => message.startsWith(each));
  return start ? name + message.slice(start.length) : message;
}

/** Whether some process is at work in the folder. */
export function isHeld(dir: string): boolean {
  try {
    checkIdle(dir);
    return false;
  } catch (error) {
    return error instanceof InputError;
  }
}

export function stampOf(...files: string[]): string {
  const stats = files.map((file) => statSync(file, { throwIfNoEntry: false }));
  return stats.map((stat) => `${stat?.size} ${stat?.mtimeMs}`).join();
}
