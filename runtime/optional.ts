// Some parts of Stoa need a large package that few people use. A plain install leaves those out, as optional peers.

import { codeOf, InputError } from './errors.js';

/**
 * The module that is `loading`, or else an error with the command that installs its `packages`.
 *
 * @example
 * const { readInbox } = await withOptional(import('./inbox.js'), 'Reading mail', ['mailparser@3', 'mbox-reader@1']);
 */
export async function withOptional<Module>(loading: Promise<Module>, purpose: string, packages: string[]) {
  try {
    return await loading;
  } catch (error) {
    // An import fails with the first code, and a `require` with the second.
    if (!['ERR_MODULE_NOT_FOUND', 'MODULE_NOT_FOUND'].includes(codeOf(error) ?? '')) throw error;
    const names = packages.map((each) => each.replace(/(?<=.)@.*/, '')).join(' and ');
    const remedy = `Add ${packages.length > 1 ? 'them' : 'it'}: npm install ${packages.join(' ')}`;
    throw new InputError(`${purpose} needs ${names} beside stoa-sim. ${remedy}`);
  }
}
