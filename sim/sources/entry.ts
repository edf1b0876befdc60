/** An article as its file gives it. The title and summary may hold HTML. */
export interface Entry {
  title: string;
  summary: string;
  url: string;
  tags: string[];
}

/** The names that each field goes by, as a JSON key or a CSV column, best first. */
export const FIELD_NAMES: Record<keyof Entry, string[]> = {
  title: ['title', 'headline', 'articletitle'],
  summary: ['summary', 'description', 'abstract', 'excerpt', 'contenttext', 'contenthtml', 'content', 'body', 'text'],
  url: ['url', 'link', 'externalurl'],
  tags: ['tags', 'tag', 'categories', 'category', 'keywords', 'topics'],
};

/** The entry in a row or object. `valuesOf` gives the texts under a plain name. */
export function entryOf(valuesOf: (name: string) => string[]): Entry {
  const all = (field: keyof Entry) => FIELD_NAMES[field].flatMap((name) => valuesOf(name));
  const first = (field: keyof Entry) => all(field).find((value) => value.trim() !== '') ?? '';
  const tags = all('tags').flatMap((list) => list.split(/[,;|\n]/));
  return { title: first('title'), summary: first('summary'), url: first('url'), tags };
}
