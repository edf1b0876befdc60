// Tells what this user wrote from what came from someone else. Anyone can compute a folder's hashes again, but a
// signature needs a random key that never leaves the user's own settings.
import { createHmac, randomBytes } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';

const KEY_BYTES = 32;

export function signingKeyPath(): string {
  return join(process.env.XDG_CONFIG_HOME || join(homedir(), '.config'), 'stoa', 'signing-key');
}

function readKey(): Buffer | undefined {
  try {
    const key = readFileSync(signingKeyPath());
    return key.length >= KEY_BYTES ? key : undefined;
  } catch {
    return undefined;
  }
}

/** Makes this user's key unless there is one. It gives false where none can be kept, as in a read-only home. */
export function ensureSigningKey(): boolean {
  if (readKey()) return true;
  const path = signingKeyPath();
  try {
    mkdirSync(dirname(path), { recursive: true });
    // Of two processes that start together, only one may write a key. A crash can have left an empty file.
    const flag = existsSync(path) && statSync(path).size < KEY_BYTES ? 'w' : 'wx';
    writeFileSync(path, randomBytes(KEY_BYTES).toString('hex'), { flag, mode: 0o600 });
  } catch {
    // Whether another process was quicker shows in the next line.
  }
  return readKey() !== undefined;
}

/** This user's signature of a text, or nothing if they have no key. */
export function signatureOf(text: string): string | undefined {
  const key = readKey();
  return key && createHmac('sha256', key).update(text).digest('hex');
}
