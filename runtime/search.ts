// Searches texts by their words, with the same results on every machine.
import MiniSearch from 'minisearch';
import { gramSize, gramsOf, type Stretch, splitUnspaced } from './unspaced.js';

const RESULTS = 10;
const INDEXED_CHARACTERS = 2000;
/** Items to a segment. A search goes from the newest segment back, and most end in the first. */
const SEGMENT = 1000;

export interface Searchable {
  title?: string;
  body: string;
}

type Segment = MiniSearch<Searchable & { id: number }>;

function termsOf(text: string, termsIn: (phrase: Stretch[]) => string[]): string[] {
  const { phrases, rest } = splitUnspaced(text);
  return [...MiniSearch.getDefault('tokenize')(rest), ...phrases.flatMap(termsIn)];
}

/** Shorter sequences too, since a query may be a word of one letter. */
const allGramsOf = (stretch: Stretch) =>
  Array.from({ length: gramSize(stretch) }, (_, less) => gramsOf(stretch, less + 1)).flat();

/** The particle in `図書館の本` would find nearly every Japanese text. */
const withoutGrammar = (phrase: Stretch[]) =>
  phrase.length === 1 ? phrase : phrase.filter(({ script }) => script !== 'hiragana');

const indexedTerms = (text: string) => termsOf(text, (phrase) => phrase.flatMap(allGramsOf));
const queryTerms = (text: string) => termsOf(text, (phrase) => withoutGrammar(phrase).flatMap((each) => gramsOf(each)));

/**
 * Searches a list that is kept oldest first. The list may grow at its end, but the text of an item must not change.
 *
 * @example
 * const index = new SearchIndex(notes);
 * index.find('tide tables', (note) => !note.isRemoved);
 */
export class SearchIndex<Item extends Searchable> {
  /** Each is built when a search first reaches it, so that a run that never searches pays nothing. */
  private readonly segments: Segment[] = [];

  constructor(private readonly items: readonly Item[]) {}

  /** The items that hold most of the query's words, newest first. */
  find(query: string, isWanted: (item: Item) => boolean = () => true, limit = RESULTS): Item[] {
    const wanted = new Set(queryTerms(query.toLowerCase()).filter(Boolean)).size;
    let best: { item: Item; at: number; words: number }[] = [];
    for (let number = Math.ceil(this.items.length / SEGMENT) - 1; number >= 0; number--) {
      // The library's own score takes logarithms, which may differ in the last bit from one machine to another.
      for (const found of this.segment(number).search(query)) {
        const item = this.items[found.id];
        if (item && isWanted(item)) best.push({ item, at: found.id, words: found.queryTerms.length });
      }
      best = best.sort((a, b) => b.words - a.words || b.at - a.at).slice(0, limit);
      if (best[limit - 1]?.words === wanted) break;
    }
    return best.map(({ item }) => item);
  }

  private segment(number: number): Segment {
    this.segments[number] ??= new MiniSearch({
      fields: ['title', 'body'],
      stringifyField: (text: string) => text.slice(0, INDEXED_CHARACTERS),
      tokenize: indexedTerms,
      searchOptions: { tokenize: queryTerms },
    });
    const segment = this.segments[number];
    const from = number * SEGMENT + segment.documentCount;
    const added = this.items.slice(from, (number + 1) * SEGMENT);
    segment.addAll(added.map(({ title, body }, offset) => ({ id: from + offset, title, body })));
    return segment;
  }
}
