import { LINE_BREAK } from '../../runtime/text.js';

/** What an output folder's `brief.md` starts as. It steers extraction, and no other step reads it. */
export const FIRST_BRIEF = `# Brief

- Look for what the subject did, chose, refused, argued for or kept coming back to.
- Prefer the subject's own words. Take another's only where they report what the subject did.
- Quote whole sentences, one to three at a time, that make sense on their own.
- Keep a negation, a condition or a doubt together with what it applies to.
- Leave out greetings, questions, signatures and small talk.
`;

/** In characters. The brief is sent with every chunk. */
export const BRIEF_LIMIT = 12_000;
const MOST_FIX_LINES = 10;
/** A line counts once for each so many characters, or a page would pass as a line. */
const LINE_WIDTH = 300;

export interface Gap {
  gap: string;
  /** Lines to add to the brief. */
  fix: string;
}

/** The brief with a small fix added, or nothing if the fix must wait for a rewrite. */
export function withFix(brief: string, fix: string): string | undefined {
  const lines = fix.split(LINE_BREAK).filter((line) => line.trim() !== '');
  const size = lines.reduce((sum, line) => sum + Math.ceil(line.length / LINE_WIDTH), 0);
  const fixed = `${brief.trimEnd()}\n${lines.join('\n')}\n`;
  return size <= MOST_FIX_LINES && fixed.length <= BRIEF_LIMIT ? fixed : undefined;
}
