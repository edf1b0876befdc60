import { closeSync, existsSync, openSync, readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { hostname } from 'node:os';
import { join } from 'node:path';
import { codeOf, InputError } from '../../runtime/errors.js';
import { fileError } from '../../runtime/files.js';
import { sha256 } from '../../runtime/hash.js';
import { fullDisk } from './disk.js';

const LOCK = /^lock-(\w+)-(\d+)-(\d*)-(\w+)$/;

/** When a process started, where the system says. It tells the holder from a later process with the same id. */
function startOf(pid: number): string | undefined {
  if (!existsSync('/proc/self/stat')) return '';
  try {
    const fields = readFileSync(`/proc/${pid}/stat`, 'utf8')
      .replace(/^.*\) /s, '')
      .split(' ');
    return fields[0] === 'Z' ? undefined : fields[19];
  } catch {
    return undefined;
  }
}

function isAlive(pid: number, start: string): boolean {
  try {
    process.kill(pid, 0);
  } catch (error) {
    // Another user's process has the id. The system may hide when it started.
    return codeOf(error) === 'EPERM' && (startOf(pid) ?? start) === start;
  }
  return startOf(pid) === start;
}

/** A lock binds one folder on one machine, so that a copy of a live run is free. */
function placeOf(dir: string): string {
  return sha256(`${hostname()} ${statSync(dir).ino}`).slice(0, 12);
}

/** Throws if a living process holds the folder. Gives the locks that are void. It writes nothing. */
export function checkIdle(dir: string, except?: string): string[] {
  const locks = readdirSync(dir).filter((name) => name !== except && LOCK.test(name));
  for (const name of locks) {
    const [, place, pid, start = ''] = LOCK.exec(name) ?? [];
    if (place === placeOf(dir) && isAlive(Number(pid), start)) {
      throw new InputError(`${dir}: this run is in use by process ${pid}. Wait for that to end, or stop it.`);
    }
  }
  return locks;
}

/**
 * Takes a run folder for this process, and gives the function that lets it go.
 * Each taker writes a file of its own and then looks for others', so two can never both succeed.
 */
export function lockFolder(dir: string): () => void {
  const mine = `lock-${placeOf(dir)}-${process.pid}-${startOf(process.pid)}-${Math.random().toString(36).slice(2)}`;
  const remove = (name: string) => rmSync(join(dir, name), { force: true });
  try {
    closeSync(openSync(join(dir, mine), 'wx'));
    for (const stale of checkIdle(dir, mine)) remove(stale);
  } catch (error) {
    if (error instanceof InputError) remove(mine);
    throw fullDisk(error) ?? fileError(dir, error);
  }
  return () => remove(mine);
}
