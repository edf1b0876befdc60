import { InputError } from '../../../runtime/errors.js';
import { grouped } from '../../../runtime/text.js';

/** For a file of profiles, and for what it unpacks to. */
export const MOST_BYTES = 256 * 1024 * 1024;
const MOST_CELLS = 10_000_000;

export function checkBytes(bytes: number): void {
  if (bytes > MOST_BYTES) throw new InputError(`it unpacks to over ${grouped(MOST_BYTES)} bytes. Shorten it.`);
}

export function checkCells(cells: number): void {
  if (cells > MOST_CELLS)
    throw new InputError(`it spans over ${grouped(MOST_CELLS)} cells. Keep fewer rows or columns.`);
}
