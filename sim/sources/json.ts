import { InputError, messageOf } from '../../runtime/errors.js';
import { plainName } from '../../runtime/table.js';
import { oneLine } from '../../runtime/text.js';
import { type Entry, entryOf, FIELD_NAMES } from './entry.js';

const LISTS = ['items', 'articles', 'entries'];
const EXAMPLE = '{"title": "...", "summary": "..."}';

function listIn(text: string, path: string): unknown[] {
  let json: unknown;
  try {
    json = JSON.parse(text);
  } catch (error) {
    throw new InputError(`${path}: this is not valid JSON (${oneLine(messageOf(error))}). Mend it, or save it again.`);
  }
  const list = [json, ...LISTS.map((key) => Object(json)[key])].find(Array.isArray);
  if (list) return list;
  throw new InputError(`${path}: no list of articles here. Write [${EXAMPLE}], or put that list under "items".`);
}

/** A list of objects, bare or inside an object as JSON Feed has it. */
export function jsonEntries(text: string, path: string): Entry[] {
  return listIn(text, path).map((item, index) => {
    const place = `${path}: article ${index + 1}`;
    const fields = new Map(Object.entries(Object(item)).map(([key, value]) => [plainName(key), value]));
    if (![...FIELD_NAMES.title, ...FIELD_NAMES.summary].some((name) => fields.has(name))) {
      throw new InputError(`${place} has no title or summary. Write it as ${EXAMPLE}.`);
    }
    return entryOf((name) =>
      [fields.get(name) ?? []].flat().map((value) => {
        if (typeof value === 'string' || typeof value === 'number') return String(value);
        throw new InputError(`${place}: "${name}" has the wrong type. Write it as text in double quotes.`);
      }),
    );
  });
}
