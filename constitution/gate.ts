import { InputError } from '../runtime/errors.js';
import { bundled, readText } from '../runtime/files.js';
import { sha256 } from '../runtime/hash.js';
import { partsNamed, partsOf, promptText, roman } from './parse.js';

export const SIZE_LIMIT = 256 * 1024;
const STANDARD_PARTS = ['Preamble', 'Article I', 'Article II', 'Article III', 'Article IV', 'Article V'];

export interface Constitution {
  /** Exactly what goes into a prompt. */
  readonly text: string;
  /** The SHA-256 that was pinned for it. */
  readonly hash: string;
  /** From 1. Each amendment or replacement during a run adds one. */
  readonly version?: number;
  /** For a charter of another shape: the headings that it must have, in place of the standard structure. */
  readonly requiredParts?: readonly string[];
  /** The scenario says `constitution: false`. */
  readonly none?: true;
}

const NO_CONSTITUTION: Constitution = { text: '', hash: '', none: true };

interface Fault {
  line?: number;
  message: string;
}

function structureFaults(text: string, requiredParts?: readonly string[]): Fault[] {
  const parts = partsOf(text);
  const faults = [...partsNamed(parts, requiredParts ?? STANDARD_PARTS)].flatMap(([required, part]): Fault | [] => {
    if (!part) return { message: `${required} is missing` };
    return part.hasText ? [] : { line: part.line, message: `${required} has no text under it` };
  });
  if (requiredParts) return faults;

  if (!/\bsteward\b/i.test(text)) faults.push({ message: 'the Steward is never named' });
  let last = 0;
  for (const { article, line } of parts) {
    if (article === undefined) continue;
    if (article !== last + 1) {
      faults.push({ line, message: `Article ${roman(article)} stands where Article ${roman(last + 1)} should` });
      break;
    }
    last = article;
  }
  return faults;
}

function refuse(place: string, faults: Fault[]): never {
  throw new InputError(
    `${place}: the constitution fails its gate: ${faults.map((fault) => fault.message).join('; ')}. ` +
      'Give each part a Markdown heading with text under it, or list the parts of your charter under "requiredParts" in the scenario.',
  );
}

/** The text for a prompt. Throws unless its structure is whole and its hash is the pinned one. */
export function gated({ text, hash, requiredParts, none }: Constitution, place = 'constitution'): string {
  if (none && text === '' && hash === '') return '';
  const faults = structureFaults(text, requiredParts);
  if (faults.length > 0) refuse(place, faults);
  if (sha256(text) !== hash) {
    throw new InputError(
      `${place}: the constitution is not the one that was pinned for this run (SHA-256 ${hash.slice(0, 12)}...). Restore it.`,
    );
  }
  return text;
}

export function bundledConstitution(): string {
  return bundled('constitution/constitution.md');
}

/** Reads a constitution, checks its structure and pins its hash. */
export function readConstitution(path: string | false, requiredParts?: readonly string[]): Constitution {
  if (path === false) return NO_CONSTITUTION;
  const source = readText(path, SIZE_LIMIT).replace(/\r\n?/g, '\n');
  const text = promptText(source, requiredParts);
  const faults = structureFaults(text, requiredParts);
  if (faults.length === 0) return { text, hash: sha256(text), requiredParts };
  const line = faults.find((fault) => fault.line)?.line;
  const linesAbove = source.slice(0, source.lastIndexOf(text)).split('\n').length - 1;
  return refuse(line ? `${path}:${line + linesAbove}` : path, faults);
}
