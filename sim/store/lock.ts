import { existsSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { hostname } from 'node:os';
import { join } from 'node:path';
import { codeOf, InputError } from '../../runtime/errors.js';
import { fileError } from '../../runtime/files.js';
import { sha256 } from '../../runtime/hash.js';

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
    return codeOf(error) === 'EPERM';
  }
  return startOf(pid) === start;
}

/**
 * Takes a run folder for this process, and gives the function that lets it go. Each taker writes a file of its own and
 * then looks for others', so two can never both succeed. A lock is void if its process is dead or the folder is a copy.
 */
export function lockFolder(dir: string): () => void {
  const place = sha256(`${hostname()} ${statSync(dir).ino}`).slice(0, 12);
  const mine = `lock-${place}-${process.pid}-${startOf(process.pid)}-${Math.random().toString(36).slice(2)}`;
  try {
    writeFileSync(join(dir, mine), '');
  } catch (error) {
    throw fileError(dir, error);
  }
  const release = () => rmSync(join(dir, mine), { force: true });
  for (const name of readdirSync(dir)) {
    const [, itsPlace, pid, start = ''] = LOCK.exec(name) ?? [];
    if (name === mine || !pid) continue;
    if (itsPlace === place && isAlive(Number(pid), start)) {
      release();
      throw new InputError(`${dir}: this run is in use by process ${pid}. Wait for that to end, or stop it.`);
    }
    rmSync(join(dir, name), { force: true });
  }
  return release;
}
