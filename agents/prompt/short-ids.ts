import { UUID } from '../../runtime/ids.js';
import type { ModelSettings } from '../../runtime/model/request.js';

const IDS = new RegExp(UUID, 'g');

/**
 * With `ids: short`, a text with each id replaced by its number: `[id: 7]` is the seventh that the session has shown.
 * `ids` are those shown so far, and the new ones are added to it.
 */
export function shortened(text: string, { ids: style }: ModelSettings, ids: string[] = []): string {
  return style === 'short' ? text.replace(IDS, (id) => String(ids.indexOf(id) + 1 || ids.push(id))) : text;
}

/** The id that a number stands for, however the model has dressed it. Anything else stays as it is. */
export function lengthened(given: unknown, ids: readonly string[]): unknown {
  const number = /^\s*(?:\[?id:?|#)?\s*(\d{1,9})\]?\s*$/i.exec(String(given))?.[1];
  return number === undefined ? given : (ids[Number(number) - 1] ?? number);
}
