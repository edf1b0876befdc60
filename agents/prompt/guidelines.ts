import type { OperationName } from '../../runtime/protocol/operations.js';

export interface Guideline {
  text: string;
  /** It is left out for a cohort that lacks one of these tools. */
  needs?: OperationName[];
}

/** `false` drops them all. By name, `false` drops one and a text replaces it; a new name adds one. A list replaces all. */
export type GuidelineChanges = false | string[] | Record<string, string | false>;

export function guidelinesFor(
  own: Record<string, Guideline>,
  tools: readonly OperationName[],
  changes: GuidelineChanges = {},
): string[] {
  if (changes === false) return [];
  if (Array.isArray(changes)) return changes;
  const standard = Object.entries(own)
    .filter(([, { needs = [] }]) => needs.every((tool) => tools.includes(tool)))
    .map(([name, { text }]): [string, string] => [name, text]);
  return Object.values({ ...Object.fromEntries(standard), ...changes }).filter((text) => text !== false);
}
