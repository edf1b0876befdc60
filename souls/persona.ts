import { LINE_BREAK, oneLine } from '../runtime/text.js';
import { namesPersona } from './headings.js';
import { withoutBullet } from './list.js';
import type { Soul } from './soul.js';

export const CATEGORIES = ['devlog', 'showcase', 'question', 'rant', 'fun', 'random'] as const;
export type Category = (typeof CATEGORIES)[number];

/** What a regular writes, and in what. */
export interface Persona {
  /** The weight of each kind of post. At least one is above zero. */
  categories: Record<Category, number>;
  /** Never empty. */
  languages: string[];
  taste: string;
}

const DEFAULT_LANGUAGES = ['TypeScript', 'Python'];
const DEFAULT_TASTE = 'small, readable code that solves a real problem';
const LABEL = /^[*_`]*(categor(?:y|ies)|languages?|taste(?: in code)?)[*_`]*\s?[:=\uff1a][*_]*/i;
const WEIGHT = new RegExp(`\\b(${CATEGORIES.join('|')})s?\\b(?:[\\s:=(*x×]{0,4}(?:- )?(-?\\d{0,6}\\.?\\d{1,6}))?`, 'g');

/**
 * Reads the `## Persona` section of a soul. Whatever it leaves out has a default.
 *
 * @example personaOf(parseSoul('## Persona\n- languages: Rust, Go').soul).languages // ['Rust', 'Go']
 */
export function personaOf(soul: Soul): Persona {
  const fields = fieldsOf(soul);
  const languages = fields.languages
    .flatMap((line) => line.split(/[,;]|\sand\s/))
    .map((name) => oneLine(name.replace(/[*`[\]"]|\.$/g, '')))
    .filter((name) => name !== '');
  return {
    categories: weightsOf(fields.categories.join(', ')),
    languages: [...new Set(languages.length > 0 ? languages : DEFAULT_LANGUAGES)],
    taste: oneLine(fields.taste.join(' ')) || DEFAULT_TASTE,
  };
}

/** A field is the rest of its label's line, and the lines below it up to a gap or the next label. */
function fieldsOf(soul: Soul): Record<keyof Persona, string[]> {
  const fields: Record<keyof Persona, string[]> = { categories: [], languages: [], taste: [] };
  const byInitial: Record<string, string[]> = { c: fields.categories, l: fields.languages, t: fields.taste };
  const sections = soul.extra.filter(({ heading }) => namesPersona(heading));
  let field: string[] | undefined;
  for (const line of sections.flatMap(({ text }) => ['', ...text.split(LINE_BREAK)])) {
    const text = withoutBullet(line);
    const [lead = '', label] = LABEL.exec(text) ?? [];
    const isOtherLabel = /^[^\s:][^:]{0,30}:\s+[^\d\s]/.test(line);
    if (label) field = byInitial[label.charAt(0).toLowerCase()];
    else if (isOtherLabel || (text === '' && field?.at(-1) !== '')) field = undefined;
    field?.push(text.slice(lead.length).trim());
  }
  return fields;
}

/** A category that is named has the weight 1 unless it gives one. With no weight above zero, all are equal. */
function weightsOf(text: string): Persona['categories'] {
  const matches = [...text.toLowerCase().matchAll(WEIGHT)];
  const given = new Map(matches.map(([, name, weight]) => [name, Math.max(0, Number(weight ?? 1))]));
  const unnamed = [...given.values()].some((weight) => weight > 0) ? 0 : 1;
  const weights = CATEGORIES.map((name) => given.get(name) ?? unnamed);
  const isUsable = weights.some((weight) => weight > 0);
  return Object.fromEntries(CATEGORIES.map((name, at) => [name, isUsable ? weights[at] : 1])) as Persona['categories'];
}
