import { codeOf, Pause } from '../../runtime/errors.js';

/** The pause for an error that says that the disk is full, if this is one. */
export function fullDisk(error: unknown): Pause | undefined {
  const isFull = ['ENOSPC', 'EDQUOT', 'EFBIG'].includes(codeOf(error) ?? '');
  return isFull ? new Pause('disk', 'The disk is full. Free some space, or move the run folder.') : undefined;
}
