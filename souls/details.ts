import { labelled } from './import/fields.js';
import type { Attributes, Character, Soul } from './soul.js';
import { tidy } from './write.js';

export type Value = Attributes[string];

/** A column that has no place among the sections of a soul, or an entry under `attributes` in front matter. */
export interface Detail {
  heading: string;
  /** What a prompt shows: the text as it was written, such as `1.50` or `NA`, or a list or an object. */
  content: string | object;
  /** The attribute. A list, an object and a cell with no answer give none. */
  value?: Value;
}

const PROFILE = 'Profile';
const NO_ANSWER = /^(?:|NA|#?N\/A|n\/a|<NA>|NaN|nan|NULL|null|#(?:DIV\/0|VALUE|REF|NUM|NULL)!|#NAME\?)$/;
/** No zero in front, as an id has. `1,234` is left out, since it could be 1234 as well. */
const NUMBER = /^[-+]?(?:(?:0|[1-9]\d*)(?:\.\d+)?(?:e[-+]\d+)?|\.\d+|0,\d+|[1-9]\d*,(?:\d{1,2}|\d{4,}))$/i;

/** A text that a file can hold and give back. */
export function storable(text: string): string {
  return text.toWellFormed().replaceAll('\0', '\ufffd');
}

export function isAnswer(text: string): boolean {
  return !NO_ANSWER.test(text);
}

/**
 * The number or boolean that a text spells, or else the text.
 *
 * @example ['1.50', 'TRUE', '007'].map(typed) // [1.5, true, '007']
 */
export function typed(text: string): Value {
  if (/^(?:true|false)$/i.test(text)) return text.toLowerCase() === 'true';
  if (!NUMBER.test(text)) return text;
  // Adding zero turns -0 into 0, as the journal would.
  const number = Number(text.replace(',', '.')) + 0;
  // A longer id would lose its last digits.
  return Math.abs(number) <= Number.MAX_SAFE_INTEGER ? number : text;
}

/** `isText` keeps the value a text, whatever it spells. */
export function detailOf(heading: string, content: Detail['content'], isText: boolean): Detail {
  if (typeof content !== 'string' || !isAnswer(content)) return { heading, content };
  return { heading, content, value: isText ? content : typed(content) };
}

/** Of two details under one heading, the first gives the attribute. */
export function attributesOf(details: Detail[]): Pick<Character, 'attributes'> {
  const values = new Map<string, Value>();
  for (const { heading, value } of details)
    if (heading !== '' && value !== undefined && !values.has(heading)) values.set(heading, value);
  return values.size > 0 ? { attributes: Object.fromEntries(values) } : {};
}

/** The soul with a line for each detail under its Profile. */
export function withProfile(soul: Soul, details: Detail[]): Soul {
  const lines = labelled(
    details.map(({ heading, content }) => [heading, content]),
    soul.name,
  );
  if (lines === '') return soul;
  const text = storable(tidy(lines));
  const own = soul.extra.find(({ heading }) => heading === PROFILE);
  const extra = own
    ? soul.extra.map((section) => (section === own ? { ...own, text: `${own.text}\n${text}`.trim() } : section))
    : [...soul.extra, { heading: PROFILE, text }];
  return { ...soul, extra };
}

/** What a soul and its details give when all of them are shown. */
export function withDetails(soul: Soul, details: Detail[]): Pick<Character, 'soul' | 'attributes'> {
  return { soul: withProfile(soul, details), ...attributesOf(details) };
}
