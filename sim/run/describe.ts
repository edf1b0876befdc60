import { clip, oneLine } from '../../runtime/text.js';

const SHOWN = 100;
/** These differ whenever anything else does, so they say least. */
const INCIDENTAL = ['at', 'id', 'hash'];

function brief(value: unknown, from = 0): string {
  const text = JSON.stringify(value) ?? 'nothing';
  return (from > 0 ? '...' : '') + clip(oneLine(text.slice(from).toWellFormed()), SHOWN);
}

/** An event in a few words, such as `comment by anvil`. It may come from a journal that was tampered with. */
export function nameOf(event: unknown): string {
  if (event === undefined) return 'the end of the journal';
  const { type, agent } = Object(event);
  if (typeof type !== 'string') return 'a line that is no event';
  return clip(`${type}${agent === undefined ? '' : ` by ${agent}`}`, SHOWN);
}

/** What tells two events apart, as a short text for each. */
export function contrast(a: unknown, b: unknown): [string, string] {
  const [left, right] = [Object(a), Object(b)];
  const key = [...Object.keys(left), ...Object.keys(right)]
    .sort((x, y) => Number(INCIDENTAL.includes(x)) - Number(INCIDENTAL.includes(y)))
    .find((each) => JSON.stringify(left[each]) !== JSON.stringify(right[each]));
  if (key === undefined || nameOf(a) !== nameOf(b)) return [nameOf(a), nameOf(b)];
  const [one = '', other = ''] = [JSON.stringify(left[key]), JSON.stringify(right[key])];
  let same = 0;
  while (same < one.length && one[same] === other[same]) same++;
  const from = same > SHOWN / 2 ? same - SHOWN / 4 : 0;
  return [`${nameOf(a)}, ${key}: ${brief(left[key], from)}`, `${nameOf(b)}, ${key}: ${brief(right[key], from)}`];
}
