import { oneLine } from '../runtime/text.js';

const SLOT = /\{\{([^{}]*)\}\}/g;
/** A stop inside a slot, as in `{{Q1. Age}}`, ends no sentence. */
const SENTENCE = /(?:\{\{[^{}]*\}\}|[^.?!。？！\n]|[.?!](?=\S))*[.?!。？！]?\s*/g;

/** The names between `{{` and `}}`, each once. */
export function slotsOf(template: string): string[] {
  return [...new Set([...template.matchAll(SLOT)].map(([, name = '']) => name.trim()))];
}

/** Whether it has a `{{` or `}}` that is part of no slot. */
export function hasBrokenSlot(template: string): boolean {
  return /\{\{|\}\}/.test(template.replace(SLOT, ''));
}

/**
 * A template with its slots filled. A sentence with a slot that has no text is left out.
 *
 * @example filled('You are {{age}}. You vote {{party}}.', (name) => ({ age: '31' })[name]) // 'You are 31.'
 */
export function filled(template: string, textOf: (name: string) => string | undefined): string {
  return (template.match(SENTENCE) ?? [])
    .filter((sentence) => slotsOf(sentence).every(textOf))
    .map((sentence) => sentence.replace(SLOT, (_, name: string) => oneLine(textOf(name.trim()) ?? '')))
    .join('')
    .trim();
}
