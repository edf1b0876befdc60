import fs from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import { vi } from 'vitest';

/**
 * Runs `work`, and calls `before` ahead of each write that it makes. `before` may throw in the write's place,
 * after it has let a share of the bytes through with `writePart`.
 */
export async function watchingWrites(before: (writePart: (share: number) => void) => void, work) {
  const { writeSync, writeFileSync, renameSync } = fs;
  const spies = [
    vi.spyOn(fs, 'writeSync').mockImplementation((file, bytes, from = 0, ...rest) => {
      if (file > 2) before((share) => writeSync(file, bytes, from, Math.floor((bytes.length - from) * share)));
      return writeSync(file, bytes, from, ...rest);
    }),
    vi.spyOn(fs, 'writeFileSync').mockImplementation((path, text) => {
      before((share) => writeFileSync(path, text.slice(0, text.length * share)));
      writeFileSync(path, text);
    }),
    vi.spyOn(fs, 'renameSync').mockImplementation((from, to) => {
      before(() => {});
      renameSync(from, to);
    }),
  ];
  syncBuiltinESMExports();
  try {
    return await work();
  } finally {
    for (const spy of spies) spy.mockRestore();
    syncBuiltinESMExports();
  }
}
