export interface Guideline {
  text: string;
  /** It is left out for a cohort that lacks one of these tools, or on a platform that lacks one of these features. */
  needs?: readonly string[];
}

/** `false` drops them all. By name, `false` drops one and a text replaces it; a new name adds one. A list replaces all. */
export type GuidelineChanges = false | string[] | Record<string, string | false>;

/** `present` names the cohort's tools and the platform's features. */
export function guidelinesFor(
  own: Record<string, Guideline>,
  present: readonly string[],
  changes: GuidelineChanges = {},
): string[] {
  if (changes === false) return [];
  if (Array.isArray(changes)) return changes;
  const standard = Object.entries(own)
    .filter(([, { needs = [] }]) => needs.every((name) => present.includes(name)))
    .map(([name, { text }]): [string, string] => [name, text]);
  return Object.values({ ...Object.fromEntries(standard), ...changes }).filter((text): text is string => Boolean(text));
}
