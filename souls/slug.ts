import type { Soul } from './soul.js';

const SLUG_LENGTH = 50;
/** Only this much of a label is looked at, since normalising a long run of accents takes quadratic time. */
const LABEL_LENGTH = 500;
const PLAIN = /^[a-z0-9]+(?:-[a-z0-9]+)*$/;

/** Where a name ends and a remark on it begins. A hyphen needs a space before it, since names hold hyphens too. */
const REMARK = /[([,;:\n\u2014\u3001]|\s[\p{Pd}&]|\u2013\s/u;

/**
 * The slug that a community label stands for, or `''` if it holds no letter or digit.
 *
 * @example slugOf('Creative Writing (mostly verse)') // 'creative-writing'
 */
export function slugOf(label: string): string {
  if (label.length <= SLUG_LENGTH && PLAIN.test(label)) return label;
  const parts = label.slice(0, LABEL_LENGTH).normalize('NFKC').toLowerCase().normalize('NFKC').split(REMARK);
  const name = parts.find((part) => /[\p{L}\p{N}]/u.test(part)) ?? '';
  const words =
    name
      .replace(/\p{DI}/gu, '')
      .normalize('NFKC')
      .match(/[\p{L}\p{N}][\p{L}\p{N}\p{M}]*/gu) ?? [];
  return [...words.join('-')].slice(0, SLUG_LENGTH).join('').replace(/-$/, '');
}

/** The slugs of a soul's communities, each once, in the order written. */
export function communitiesOf(soul: Soul): string[] {
  return [...new Set(soul.interests.communities.map(slugOf))].filter((slug) => slug !== '');
}
