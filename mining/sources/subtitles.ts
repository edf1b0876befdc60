// Reads the cues of VTT and SRT files.

import { InputError } from '../../runtime/errors.js';

/** A line of a transcript that holds words. */
export interface TranscriptLine {
  /** From 1. */
  number: number;
  text: string;
  opens: boolean;
  /** From a VTT `<v>` tag. */
  voice?: string;
}

const TIME = String.raw`(?:\d+:)?\d{1,2}:\d{1,2}(?:[.,:]\d{1,3})?`;
const TIMING = new RegExp(`^${TIME} ?--> ?${TIME}(?: |$)`);
const ASIDE = /^(?:WEBVTT|NOTE|STYLE|REGION)(?: |$)/;
const MARKUP = /<\/?(?:[cibuv]|ruby|rt|lang|font)(?:[. ][^<>]*)?>|<[\d:.]+>|\{\\[^{}]*\}/gi;
const ENTITIES: Record<string, string> = {
  amp: '&',
  lt: '<',
  gt: '>',
  quot: '"',
  '#39': "'",
  nbsp: ' ',
  lrm: '',
  rlm: '',
};

export function isSubtitles(path: string, texts: string[]): boolean {
  return /\.(?:vtt|srt)$/i.test(path) || texts.slice(0, 5).some((text) => TIMING.test(text));
}

function plain(text: string): string {
  return text.replace(MARKUP, '').replace(/&(amp|lt|gt|quot|#39|nbsp|lrm|rlm);/g, (_, name) => ENTITIES[name] ?? '');
}

/**
 * The spoken lines of a VTT or SRT file, which run on from cue to cue. A citation needs the number of each line,
 * and the subtitle libraries do not keep it.
 */
export function cueRows(path: string, texts: string[]): TranscriptLine[] {
  const rows: TranscriptLine[] = [];
  let [hasCues, isAside] = [false, false];
  const broken = (index: number, fault: string) =>
    new InputError(`${path}:${index + 1}: ${fault}. A cue starts with a line such as "00:01:02.000 --> 00:01:05.000".`);
  for (const [index, text] of texts.entries()) {
    const opens = !texts[index - 1];
    if (opens) isAside = ASIDE.test(text);
    if (TIMING.test(text)) [hasCues, isAside] = [true, false];
    else if (text === '' || isAside) continue;
    else if (/^[\d:.,]+ ?-+>|--> ?\d+:/.test(text)) throw broken(index, 'this timing cannot be read');
    else if (texts[index + 1]?.includes('-->') && (opens || /^\d+$/.test(text))) continue;
    else if (!hasCues) throw broken(index, 'this text is in no cue');
    else {
      const voice = /<v(?:\.[^ <>]*)? ([^<>]+)>/.exec(text)?.[1];
      rows.push({ number: index + 1, text: plain(text).trim(), opens: false, voice: voice && plain(voice) });
    }
  }
  return rows;
}
