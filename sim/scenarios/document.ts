import { isMap, isNode, isScalar, LineCounter, parseDocument } from 'yaml';
import type { z } from 'zod';
import { InputError, messageOf } from '../../runtime/errors.js';
import { readText } from '../../runtime/files.js';
import { checked, type KeyPath } from './issues.js';

const SIZE_LIMIT = 1024 * 1024;

/** Parses YAML or JSON and checks it. Each fault is named with its line. */
export function parseData<Schema extends z.ZodType>(text: string, place: string, schema: Schema): z.output<Schema> {
  const lineCounter = new LineCounter();
  const document = parseDocument(text.replace(/\r\n?/g, '\n'), { lineCounter, prettyErrors: false, merge: true });
  const at = (offset = 0) => `${place}:${lineCounter.linePos(offset).line}`;
  const [error] = document.errors;
  if (error?.code === 'MULTIPLE_DOCS') {
    throw new InputError(`${at(error.pos[0])}: a second document starts here. Keep one in a file.`);
  }
  if (error) throw new InputError(`${at(error.pos[0])}: ${error.message}. Mend the YAML or JSON here.`);

  function placeOf(path: KeyPath): string {
    if (path.length === 0) return at(document.contents?.range?.[0]);
    const parent = document.getIn(path.slice(0, -1), true);
    const node = isMap(parent)
      ? parent.items.find(({ key }) => isScalar(key) && String(key.value) === path.at(-1))?.key
      : document.getIn(path, true);
    return isNode(node) ? at(node.range?.[0]) : placeOf(path.slice(0, -1));
  }

  let data: unknown;
  try {
    // A key with nothing after it is a key left out.
    data = document.toJS({ reviver: (_, value) => value ?? undefined });
  } catch (cause) {
    throw new InputError(`${place}: ${messageOf(cause)}. Write the values out in full.`);
  }
  return checked(schema, data ?? {}, placeOf);
}

export function readData<Schema extends z.ZodType>(path: string, schema: Schema): z.output<Schema> {
  return parseData(readText(path, SIZE_LIMIT), path, schema);
}
