import { JSONFileSync } from 'lowdb/node';
import type { z } from 'zod';
import { InputError, messageOf } from '../../runtime/errors.js';
import { parseLine, readLines } from '../../runtime/ndjson.js';
import { checked } from '../scenarios/issues.js';

/** A small JSON document, as yet unchecked. */
export function readDocument(path: string): unknown {
  try {
    return new JSONFileSync(path).read();
  } catch (error) {
    throw new InputError(`${path}: it cannot be read (${messageOf(error)}). Restore it from a copy.`);
  }
}

/** The lines of an NDJSON file. A fault is named with its line. */
export function readRows<Schema extends z.ZodType>(path: string, schema: Schema): z.output<Schema>[] {
  return [...readLines(path)].map((line) => checked(schema, parseLine(path, line), () => `${path}:${line.number}`));
}
