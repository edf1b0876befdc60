/** Finds node-llama-cpp and its binary, or says which of the two is missing. */
import { availableParallelism } from 'node:os';
import { InputError } from '../../errors.js';
import { once } from '../../memo.js';
import { withOptional } from '../../optional.js';

export type Library = typeof import('node-llama-cpp');

/** It names the release that Stoa is tested with, which has a binary for every system. */
const PACKAGE = 'node-llama-cpp@3.21.1';

/** It is large, so a plain install of Stoa leaves it out. */
export function loadLibrary(): Promise<Library> {
  return withOptional(import('node-llama-cpp'), 'A local model', [PACKAGE]);
}

/** Prebuilt binaries only: with a GPU if one works, and otherwise on the CPU. */
export const backend = once(async () => {
  const library = await loadLibrary();
  const llama = await library.getLlama({ build: 'never', logLevel: library.LlamaLogLevel.disabled }).catch((error) => {
    if (!(error instanceof library.NoBinaryFoundError)) throw error;
    throw new InputError(
      `node-llama-cpp has no binary that runs on this system (${process.platform}, ${process.arch}). ` +
        `Its binaries are optional packages, so install it again on this machine: npm install ${PACKAGE} --include=optional\n` +
        'If that does not help, serve the model with llama-server, and use --model openai/ID with --base-url.',
    );
  });
  // The library takes four threads at least. On two cores that made generation a hundred times slower.
  llama.maxThreads = Math.min(llama.cpuMathCores, availableParallelism());
  return { library, llama };
});
