import type { z } from 'zod';
import { InputError, messageOf } from '../../runtime/errors.js';
import { readText } from '../../runtime/files.js';
import { parseLine, readLines } from '../../runtime/ndjson.js';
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
export function readRows<Schema extends z.ZodType>(path: string, schema: Schema): z.output<Schema>[] {
  return [...readLines(path)].map((line) => checked(schema, parseLine(path, line), () => `${path}:${line.number}`));
}
