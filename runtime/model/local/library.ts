import { codeOf, InputError } from '../../errors.js';

export type Library = typeof import('node-llama-cpp');

/** It is large, so a plain install of Stoa leaves it out. */
export function loadLibrary(): Promise<Library> {
  return import('node-llama-cpp').catch((error) => {
    if (codeOf(error) !== 'ERR_MODULE_NOT_FOUND') throw error;
    throw new InputError('A local model needs node-llama-cpp beside stoa-sim. Add it: npm install node-llama-cpp@3');
  });
}
