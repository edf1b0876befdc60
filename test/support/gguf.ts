import { execFileSync } from 'node:child_process';
import { join } from 'node:path';

/** Writes a model of noise into `dir`, and gives its path. `flags` are those of make-tiny-gguf.mjs. */
export function noiseIn(dir, ...flags) {
  const file = join(dir, 'noise.gguf');
  execFileSync(process.execPath, [join(import.meta.dirname, 'make-tiny-gguf.mjs'), file, ...flags]);
  return file;
}
