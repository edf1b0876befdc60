import { closeSync, openSync, readSync, statSync } from 'node:fs';

const HEAD_BYTES = 512;

/** The start of a file that may be huge, one character to a byte. A pipe has none, since to read it would use it up. */
export function headOf(path: string): string {
  if (!statSync(path).isFile()) return '';
  const [file, head] = [openSync(path, 'r'), Buffer.alloc(HEAD_BYTES)];
  try {
    return head.toString('latin1', 0, readSync(file, head));
  } finally {
    closeSync(file);
  }
}
