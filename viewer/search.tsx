import { clip } from './format.js';
import { adjust, param } from './route.js';

/** Without case, Latin accents or the shapes of quotation marks. */
function folded(text: string): string {
  return text
    .normalize('NFKD')
    .toLowerCase()
    .replace(/[\u0300-\u036f]/g, '')
    .replace(/[‘’ʼ]/g, "'")
    .replace(/[“”„]/g, '"')
    .replaceAll('ı', 'i')
    .replaceAll('ς', 'σ');
}

const sought = () =>
  folded(param('q') ?? '')
    .split(/\s+/)
    .filter(Boolean);

export const isSearching = () => sought().length > 0;

/** Whether a text has every word of the search in the address. */
export function matcher(): (text: string) => boolean {
  const words = sought();
  return (text) => {
    const plain = words.length > 0 ? folded(text) : '';
    return words.every((word) => plain.includes(word));
  };
}

/** A character with its accents. */
const LETTER = /\P{M}\p{M}*|\p{M}+/gu;

/** Where the words of the search are in a text, in order. A mark never parts a letter from its accent. */
function hitsIn(text: string): [from: number, to: number][] {
  const words = sought();
  if (words.length === 0) return [];
  const origins: [from: number, to: number][] = [];
  let plain = '';
  for (const { 0: segment, index } of text.matchAll(LETTER)) {
    plain += folded(segment);
    while (origins.length < plain.length) origins.push([index, index + segment.length]);
  }
  const hits: typeof origins = [];
  for (const word of words)
    for (let at = plain.indexOf(word); at >= 0; at = plain.indexOf(word, at + word.length))
      hits.push([origins[at]?.[0] ?? 0, origins[at + word.length - 1]?.[1] ?? 0]);
  return hits.sort((a, b) => a[0] - b[0]);
}

/** A text with the words of the search marked. Cut to `most` characters, it keeps the first of them. */
export function Marked({ text: whole, most }: { text: string; most?: number }) {
  const [from = 0, to = 0] = (most && hitsIn(whole)[0]) || [];
  const start = most && to > most / 2 && whole.length > most ? Math.max(whole.indexOf(' ', from - 60) + 1, 0) : 0;
  const rest = start > 0 && start <= from ? `…${whole.slice(start)}` : whole;
  const text = most ? clip(rest, most) : rest;
  let done = 0;
  const parts = hitsIn(text).flatMap(([first, last]) => {
    if (last <= done) return [];
    const pair = [text.slice(done, first), <mark key={last}>{text.slice(Math.max(first, done), last)}</mark>];
    done = last;
    return pair;
  });
  return <>{[...parts, text.slice(done)]}</>;
}

export function Search({ label }: { label: string }) {
  return (
    <input
      type="search"
      dir="auto"
      aria-label={label}
      aria-keyshortcuts="/"
      placeholder={label}
      value={param('q') ?? ''}
      onInput={({ currentTarget }) => adjust({ q: currentTarget.value, show: undefined })}
    />
  );
}
