import { JSONFileSync } from 'lowdb/node';
import { z } from 'zod';
import { type Head, readChain } from '../../runtime/chain.js';
import { InputError, messageOf } from '../../runtime/errors.js';
import { readText } from '../../runtime/files.js';
import { sha256, sortedKeys } from '../../runtime/hash.js';
import { shallow } from '../../runtime/nesting.js';
import { checked } from '../scenarios/issues.js';

const DOCUMENT_LIMIT = 64 << 20;

/** A small JSON document, as yet unchecked. */
export function readDocument(path: string): unknown {
  const text = readText(path, DOCUMENT_LIMIT);
  try {
    return shallow(JSON.parse(text), path);
  } catch (error) {
    if (error instanceof InputError) throw error;
    throw new InputError(`${path}: it cannot be read (${messageOf(error)}). Restore it from a copy.`);
  }
}

/** The lines of an NDJSON file. A fault is named with its line. */
export function readRows<Schema extends z.ZodType>(path: string, schema: Schema, known?: Head): z.output<Schema>[] {
  return [...readChain(path, known)].map(({ record, line }) => checked(schema, record, () => `${path}:${line.number}`));
}

export const headSchema = z.object({ lines: z.int().min(0), digest: z.string() });

/** Writes a small document with the hash of its own JSON, keys sorted. A crash leaves the old file or the new. */
export function writeSealed(path: string, document: object): void {
  new JSONFileSync(path).write({ ...document, hash: sha256(JSON.stringify(document, sortedKeys)) });
}

/** What is wrong with the hash of a document that `writeSealed` wrote. One of format 1 has none. */
export function sealFault(path: string, data: unknown): string | undefined {
  const { hash, ...document } = Object(data);
  if (hash === undefined ? document.format === 1 : hash === sha256(JSON.stringify(document, sortedKeys)))
    return undefined;
  return `${path}: it does not match its hash, so it was edited or damaged. Restore it from a copy.`;
}
