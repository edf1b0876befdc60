import { sha256 } from './hash.js';
import type { KeyPart } from './random.js';

export const UUID = /[0-9a-f]{8}-[0-9a-f]{4}-[0-9a-f]{4}-[0-9a-f]{4}-[0-9a-f]{12}/;

/** A UUID that depends on its key alone. */
export function idOf(...key: KeyPart[]): string {
  const hex = sha256(JSON.stringify(key));
  return [hex.slice(0, 8), hex.slice(8, 12), `4${hex.slice(13, 16)}`, `8${hex.slice(17, 20)}`, hex.slice(20, 32)].join(
    '-',
  );
}
