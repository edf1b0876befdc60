import { JSONFileSync } from 'lowdb/node';
import { z } from 'zod';
import { type Head, readChain } from '../../runtime/chain.js';
import { InputError, messageOf } from '../../runtime/errors.js';
import { readText, whenFree } from '../../runtime/files.js';
import { sha256, sortedKeys } from '../../runtime/hash.js';
import { shallow } from '../../runtime/nesting.js';
import { signatureOf } from '../../runtime/signature.js';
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

/** A crash leaves the old file or the new. */
export function writeDocument(path: string, document: object): void {
  whenFree(() => new JSONFileSync(path).write(document));
}

/** The lines of an NDJSON file. A fault is named with its line. */
export function readRows<Schema extends z.ZodType>(path: string, schema: Schema, known?: Head): z.output<Schema>[] {
  return [...readChain(path, known)].map(({ record, line }) => checked(schema, record, () => `${path}:${line.number}`));
}

const canonical = (document: object) => JSON.stringify(document, sortedKeys);

export const headSchema = z.object({ lines: z.int().min(0), digest: z.string() });

/**
 * Writes a small document with the hash of its own JSON, keys sorted. A crash leaves the old file or the new.
 * One that `isOwn` is signed too. The signature covers all of it, so it cannot be moved to another folder's document.
 */
export function writeSealed(path: string, { isOwn, ...content }: { isOwn?: boolean; [key: string]: unknown }): void {
  const document = { ...content, signature: isOwn ? signatureOf(canonical(content)) : undefined };
  writeDocument(path, { ...document, hash: sha256(canonical(document)) });
}

function refuse(message: string): void {
  throw new InputError(message);
}

/**
 * A document that `writeSealed` wrote, of a format up to `latest`. One of format 1 has no hash.
 * `onFault` takes a broken hash, which is otherwise an error.
 */
export function readSealed<Schema extends z.ZodType>(
  path: string,
  schema: Schema,
  latest: number,
  onFault = refuse,
): z.output<Schema> {
  const { hash, ...document } = Object(readDocument(path));
  const { format, release } = document;
  if (format > latest) {
    const origin = release === undefined ? 'a later release' : `release ${release}`;
    refuse(`${path}: it has format ${format}, from ${origin}. Update stoa-sim to open it.`);
  }
  if (hash === undefined ? format !== 1 : hash !== sha256(canonical(document)))
    onFault(`${path}: it does not match its hash, so it was edited or damaged. Restore it from a copy.`);
  const { signature, ...content } = document;
  const isOwn = signature !== undefined && signature === signatureOf(canonical(content));
  return checked(schema, { ...content, isOwn }, () => path);
}
