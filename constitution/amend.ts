import { InputError } from '../runtime/errors.js';
import { sha256 } from '../runtime/hash.js';
import { oneLine } from '../runtime/text.js';
import { defineWording, type Worded } from '../runtime/wording.js';
import { type Constitution, gated, SIZE_LIMIT } from './gate.js';
import { articleNumber } from './parse.js';
import { numberedInText, type Provision, provisionsOf, textUnder } from './provisions.js';

export const SECTION_LIMIT = 2000;

/** The veto, due process and the amendment rule, wherever a charter keeps them. The thresholds are part of that rule. */
const ENTRENCHED_HEADING = /steward|veto|due\s+process|amend|entrench|threshold/i;
const ENTRENCHED_TEXT = /\bveto|due\s+process|entrench/i;

export const { say, wording: AMENDMENT_WORDING } = defineWording('amendment', {
  reserved: "The Steward's office and veto, due process and the rules of amendment are entrenched. Leave them out.",
  misshapen: 'A section needs a title of up to 80 characters and a text of up to {{limit}}.',
  known: 'The constitution already has this very text.',
  noArticle: 'There is no such article. Choose one that exists.',
  noSection: 'It has no heading § {{section}}. Leave "section" out to add one.',
  unreadable: 'That would not read as a section. Choose another title or another place.',
  tooLarge: 'The constitution would grow past its size limit. Replace a section.',
  entrenched: '{{provision}} is entrenched. Choose another place.',
  partLost: 'The constitution would no longer have all its required parts. Choose another place.',
});

/** One section. With no `section`, it is added at the end of its article. */
export interface Patch {
  /** Its number in any spelling; in a charter with no articles, the heading of a part. */
  article: string;
  section?: number;
  title: string;
  text: string;
}

/** The provisions that no amendment may touch. */
function entrenchedIn(text: string): Provision[] {
  // An article that only mentions the veto in passing is still open to new sections.
  return provisionsOf(text).filter(
    (provision) =>
      ENTRENCHED_HEADING.test(provision.heading) ||
      (provision.section !== undefined && ENTRENCHED_TEXT.test(textUnder(text, provision))),
  );
}

/** One plain paragraph, so that it cannot open a heading, a code block or a comment that would swallow what follows. */
function paragraph(text: string): string {
  return oneLine(text.toWellFormed())
    .replace(/^[^\p{L}\p{N}]+/u, '')
    .replaceAll('<', '‹');
}

/** The amended constitution with its new version and hash, or the reason that the patch is not lawful. */
export function amend(
  constitution: Constitution,
  patch: Patch,
  clerk: Worded = {},
): { constitution: Constitution; provision: string; text: string } | string {
  const { text, version = 1 } = constitution;
  const [title, body] = [paragraph(patch.title), paragraph(patch.text)];
  if (!/\p{L}/u.test(title) || !/\p{L}/u.test(body) || body.length > SECTION_LIMIT || title.length > 80) {
    return say.misshapen(clerk, { limit: SECTION_LIMIT });
  }
  if (ENTRENCHED_HEADING.test(title) || ENTRENCHED_TEXT.test(body)) return say.reserved(clerk);
  if (text.split('\n').includes(body)) return say.known(clerk);
  const provisions = provisionsOf(text);
  const number = articleNumber(patch.article) ?? articleNumber(`Article ${patch.article}`);
  const article =
    provisions.find((each) => number !== undefined && each.article === number) ??
    provisions.find((each) => each.section === undefined && each.heading.toLowerCase() === patch.article.toLowerCase());
  if (!article) return say.noArticle(clerk);
  const sections = provisions.filter(
    ({ line, section }) => section !== undefined && line > article.line && line < article.endLine,
  );
  const old = sections.find(({ section }) => section === patch.section);
  const taken = [...sections.map((each) => each.section ?? 0), ...numberedInText(text, article, provisions)];
  const section = old?.section ?? Math.max(0, ...taken) + 1;
  if (patch.section !== undefined && patch.section !== section) return say.noSection(clerk, { section: patch.section });

  const [from, to] = old ? [old.line, old.endLine] : [article.endLine, article.endLine];
  const level = old?.level ?? Math.min(article.level + 1, ...sections.map((each) => each.level));
  const heading = `${'#'.repeat(level)} § ${section}. ${title}`;
  const lines = text.split('\n');
  const parts = [
    lines
      .slice(0, from - 1)
      .join('\n')
      .trimEnd(),
    heading,
    body,
    lines.slice(to - 1).join('\n'),
  ];
  const amended = parts.join('\n\n').trim();
  const next = { ...constitution, text: amended, hash: sha256(amended), version: version + 1 };
  // A title such as "Article IX", or a code block that the charter leaves open, would make it something else.
  const written = provisionsOf(amended).find(
    (each) => each.section === section && textUnder(amended, each) === `${heading}\n\n${body}`,
  );
  if (!written) return say.unreadable(clerk);
  if (ENTRENCHED_HEADING.test(written.heading)) return say.reserved(clerk);
  return (
    checkAmended(constitution, next, clerk) ?? {
      constitution: next,
      provision: written.label,
      text: `${title}. ${body}`,
    }
  );
}

/** The result is checked and not the patch, so that this holds whatever shape the charter has. */
function checkAmended(before: Constitution, after: Constitution, clerk: Worded): string | undefined {
  if (Buffer.byteLength(after.text) > SIZE_LIMIT) return say.tooLarge(clerk);
  const kept = new Set(provisionsOf(after.text).map((provision) => textUnder(after.text, provision)));
  const lost = entrenchedIn(before.text).find((provision) => !kept.has(textUnder(before.text, provision)));
  if (lost) return say.entrenched(clerk, { provision: lost.label });
  try {
    gated(after);
  } catch (error) {
    if (error instanceof InputError) return say.partLost(clerk);
    throw error;
  }
  return undefined;
}
