import { createRequire } from 'node:module';

export const VERSION: string = createRequire(import.meta.url)('stoa-sim/package.json').version;

/**
 * Names the prompts and rules of this release: two releases with the same value re-execute each other's runs.
 * It is a hash of a reference run's journal and transcripts, and a test says when it must change.
 */
export const BEHAVIOUR = 'a5b587cb853a921b';
