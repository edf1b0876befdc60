import { stripVTControlCharacters } from 'node:util';
import { LINE_BREAK, oneLine } from '../../runtime/text.js';

/** The smallest piece of material that can be cited, or count as seen. */
export interface Line {
  /** What an atom that starts here has as its `source_ref`. Several lines may share one. */
  ref: string;
  text: string;
  speaker: string | null;
  /** It starts a paragraph. */
  opens: boolean;
}

/** One transcript, commit, message, post or comment. No quotation runs from one into another. */
export interface Document {
  /** The same from one run to the next, wherever the command is given. */
  id: string;
  kind: 'transcript' | 'commit' | 'message' | 'post' | 'comment';
  ts: string | null;
  /** What `--since` goes by when there is no `ts`. */
  modified?: number;
  lines: Line[];
  /** A warning for each line whose speaker could be read in two ways. */
  doubts?: string[];
}

const LONGEST_LINE = 1000;

/** Where to cut an overlong line: after a sentence if one ends in its second half, or else after a word. */
function cutPoint(head: string): number {
  const after = (end: RegExp) => end.exec(head)?.[0].length ?? 0;
  const points = [after(/^.*(?:[.!?]["'”’)]? |[。！？])/s), after(/^.* /s)];
  return points.find((point) => point > LONGEST_LINE / 2) ?? head.replace(/[\ud800-\udbff]$/, '').length;
}

/** The words of a line, without the colour codes that a terminal's log has among them. */
export function plainLine(text: string): string {
  return oneLine(stripVTControlCharacters(text).replace(/\p{Cc}/gu, ' '));
}

/** A line of a source, as several if it is long, and as none if it is blank. */
export function linesOf(line: Line): Line[] {
  const text = plainLine(line.text);
  const lines: Line[] = [];
  for (let at = 0; at < text.length; ) {
    const head = text.slice(at, at + LONGEST_LINE);
    const size = at + head.length < text.length ? cutPoint(head) : head.length;
    lines.push({ ...line, text: head.slice(0, size).trim(), opens: line.opens && at === 0 });
    at += size;
  }
  return lines;
}

/** Whether a line starts a Markdown heading or list item, which no sentence runs into. */
export function startsBlock(text: string): boolean {
  return /^\s*(?:[-*+•]|\d{1,3}[.)]|#{1,6})\s/.test(text);
}

/** The lines of a text that is cited as a whole. */
export function bodyLines(body: string, ref: string, speakerOf: (text: string) => string | null): Line[] {
  const texts = body.split(LINE_BREAK);
  return texts.flatMap((text, index) =>
    linesOf({ ref, text, speaker: speakerOf(text), opens: !texts[index - 1]?.trim() || startsBlock(text) }),
  );
}
