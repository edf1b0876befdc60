import { createRequire } from 'node:module';
import { InputError, messageOf } from '../../runtime/errors.js';
import { shallow } from '../../runtime/nesting.js';
import { plainName } from '../../runtime/table.js';
import { oneLine, unfenced } from '../../runtime/text.js';
import { cardOf, isCard } from './character-card.js';
import { type Field, isRecord, KEYS, type PersonRecord } from './fields.js';
import { isScratch, scratchFields } from './scratch.js';

/** TinyTroupe has no description. These say most about who a person is. */
const WHO = ['occupation', 'personality'];

/** TinyTroupe keeps a person under `persona`, and the interests a level further down. */
function tinyTroupeFields({ type, persona: _, ...beside }: Record<string, unknown>, persona: object): Field[] {
  const own = Object.entries(persona).flatMap(([key, value]): Field[] => {
    if (key !== 'preferences' || !isRecord(value)) return [[key, value]];
    const { interests, ...others } = value;
    return [
      ['interests', interests],
      [key, others],
    ];
  });
  const isWho = ([key]: Field) => WHO.includes(key);
  return [
    ['identity', Object.fromEntries(own.filter(isWho))],
    ...own.filter((field) => !isWho(field)),
    ...Object.entries(plainName(String(type)) === 'tinyperson' ? beside : { type, ...beside }),
  ];
}

/** Under a name of its own, a `persona` that is an object is only a description, whatever names it holds. */
function isTinyPerson(profile: Record<string, unknown>, persona: object): boolean {
  const hasName = (record: object) => Object.keys(record).some((key) => KEYS.name.includes(plainName(key)));
  return plainName(String(profile.type)) === 'tinyperson' || (hasName(persona) && !hasName(profile));
}

function rowOf(value: unknown, place: string, line?: number): PersonRecord {
  if (!isRecord(value)) {
    throw new InputError(`${place}: this is not a profile. Write it as {"name": "...", "description": "..."}.`);
  }
  shallow(value, place);
  if (isCard(value)) return { ...cardOf(value), place, line };
  if (isScratch(value)) return { fields: scratchFields(value), place, line };
  const { persona } = value;
  const fields =
    isRecord(persona) && isTinyPerson(value, persona) ? tinyTroupeFields(value, persona) : Object.entries(value);
  return { fields, place, line };
}

function decoded(text: string, file: string, linesAbove = 0): unknown {
  try {
    return JSON.parse(text);
  } catch {}
  // JSON5 is far slower, but it takes Python's NaN, comments and a last comma, and it knows the line of a fault.
  try {
    return (createRequire(import.meta.url)('json5') as typeof import('json5')).parse(text);
  } catch (error) {
    const line = linesAbove + (Object(error).lineNumber ?? 1);
    const cause = oneLine(messageOf(error)).replace(/^JSON5: | at \d+:\d+$/g, '');
    const remedy = /^\s*"?[\p{L} _]+"?[,;\t]/u.test(text) ? 'If it is a table, call it .csv' : 'Mend it here';
    throw new InputError(`${file}:${line}: this is not valid JSON (${cause}). ${remedy}.`);
  }
}

/** A list of profiles, an object that holds one such list, a lone profile that has a `persona`, a card or a scratch file. */
export function jsonRows(text: string, file: string): PersonRecord[] {
  const data = decoded(unfenced(text), file);
  const keys = isRecord(data) ? Object.keys(data).map(plainName) : [];
  if (keys.includes('persona') || (isRecord(data) && (isCard(data) || isScratch(data)))) return [rowOf(data, file)];
  const isWrapper = isRecord(data) && !keys.some((key) => KEYS.identity.includes(key) && key !== 'description');
  const lists = (isWrapper ? Object.values(data) : [data]).filter(Array.isArray);
  const [list, other] = isWrapper ? lists.filter((each) => each.some(isRecord)) : lists;
  if (!list || other) {
    throw new InputError(
      `${file}: this is no list of profiles, TinyTroupe agent, character card or scratch file. If it is one soul, call it NAME/SOUL.json.`,
    );
  }
  return list.map((value, index) => rowOf(value, `${file}, profile ${index + 1}`));
}

/** A profile on each line. */
export function jsonLineRows(text: string, file: string): PersonRecord[] {
  return text.split('\n').flatMap((source, index) => {
    const place = `${file}:${index + 1}`;
    return source.trim() === '' ? [] : rowOf(decoded(source, file, index), place, index + 1);
  });
}
