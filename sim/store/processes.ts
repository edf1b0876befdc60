/**
 * Tells whether the process that took a lock still lives. Its id alone cannot: after a crash or a restart, the system
 * gives that to another. So a lock also has a mark, which is the start of its process where `/proc` tells that, and
 * elsewhere the time at which it was taken.
 */
import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { codeOf } from '../../runtime/errors.js';
import { memoised } from '../../runtime/memo.js';

const hasProc = () => existsSync('/proc/self/stat');
/** The clock may have been set back a little between the start of a process and its lock. */
const SLACK_MS = 10_000;

/** In clock ticks since the machine started. Nothing, for a process that has ended or is hidden. */
function startInProc(pid: number): string | undefined {
  try {
    const fields = readFileSync(`/proc/${pid}/stat`, 'utf8')
      .replace(/^.*\) /s, '')
      .split(' ');
    return fields[0] === 'Z' ? undefined : fields[19];
  } catch {
    return undefined;
  }
}

/** When a process started, as macOS or Windows says. `NaN`, if it does not say. */
function startTime(pid: number): number {
  const options = { encoding: 'utf8', timeout: 10_000, windowsHide: true } as const;
  if (process.platform !== 'win32') {
    const env = { TZ: 'UTC', LC_ALL: 'C' };
    const { stdout } = spawnSync('/bin/ps', ['-o', 'lstart=', '-p', `${pid}`], { ...options, env });
    return Date.parse(`${stdout?.trim()} UTC`);
  }
  const shell = join(process.env.SystemRoot ?? 'C:\\Windows', 'System32/WindowsPowerShell/v1.0/powershell.exe');
  const script = `(Get-CimInstance Win32_Process -Filter 'ProcessId=${pid}').CreationDate.ToUniversalTime().ToString('o')`;
  return Date.parse(spawnSync(shell, ['-NoProfile', '-NonInteractive', '-Command', script], options).stdout?.trim());
}

/** It takes a program to find out, and `stoa view` asks several times a second. In doubt the lock holds. */
const isYounger = memoised((lock: string) => {
  const [pid = 0, takenAt = 0] = lock.split(' ').map(Number);
  return startTime(pid) > takenAt + SLACK_MS;
});

export function ownMark(): string {
  return (hasProc() && startInProc(process.pid)) || String(Date.now());
}

export function isAlive(pid: number, mark: string): boolean {
  let isOthers = false;
  try {
    process.kill(pid, 0);
  } catch (error) {
    if (codeOf(error) !== 'EPERM') return false;
    isOthers = true;
  }
  // The system may hide when another user's process started.
  if (hasProc()) return (startInProc(pid) ?? (isOthers && mark)) === mark;
  return mark === '' || pid === process.pid || !isYounger(`${pid} ${mark}`);
}
