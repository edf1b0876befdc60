import type { Document, Line } from './material.js';

/** Lines that follow one another in one speaker's paragraph. A model cites a passage, and the gate finds the line. */
export interface Passage {
  document: Document;
  /** Indexes of its lines; `to` is the first that is not in it. */
  from: number;
  to: number;
}

/** What one request shows to the miner. */
export type Chunk = Passage[];

const PASSAGE_SIZE = 1500;
/** In characters. A reply that quoted all of it would still fit. */
export const CHUNK_SIZE = 6000;
/** What a passage's heading adds to a request. */
const HEADING_SIZE = 40;

export function linesIn({ document, from, to }: Passage): Line[] {
  return document.lines.slice(from, to);
}

export function passageText(passage: Passage): string {
  return linesIn(passage)
    .map(({ text }) => text)
    .join(' ');
}

function passagesOf(document: Document): Passage[] {
  const passages: Passage[] = [];
  let size = 0;
  for (const [index, { text, speaker, opens }] of document.lines.entries()) {
    const [passage, before] = [passages.at(-1), document.lines[index - 1]];
    // A full passage waits for the end of its sentence, but not for ever.
    const limit = /[.!?。！？]["'”’)]?$/.test(before?.text ?? '') ? PASSAGE_SIZE : 2 * PASSAGE_SIZE;
    size += text.length + 1;
    if (passage && !opens && speaker === before?.speaker && size <= limit) passage.to++;
    else {
      passages.push({ document, from: index, to: index + 1 });
      size = text.length + 1;
    }
  }
  return passages;
}

function wantedParts(passage: Passage, isWanted: (line: Line) => boolean): Passage[] {
  const parts: Passage[] = [];
  for (const [offset, line] of linesIn(passage).entries()) {
    if (!isWanted(line)) continue;
    const [index, part] = [passage.from + offset, parts.at(-1)];
    if (part?.to === index) part.to++;
    else parts.push({ ...passage, from: index, to: index + 1 });
  }
  return parts;
}

/**
 * The wanted lines, each in exactly one chunk. The cuts are made before the others are taken out, so that a run which
 * follows one that stopped short makes the same requests and finds their replies on the tape.
 */
export function chunksOf(documents: Document[], isWanted: (line: Line) => boolean): Chunk[] {
  const chunks: Chunk[] = [];
  let size = Number.POSITIVE_INFINITY;
  for (const passage of documents.flatMap(passagesOf)) {
    const more = passageText(passage).length + HEADING_SIZE;
    if (size + more > CHUNK_SIZE) {
      chunks.push([]);
      size = 0;
    }
    size += more;
    chunks.at(-1)?.push(...wantedParts(passage, isWanted));
  }
  return chunks.filter((chunk) => chunk.length > 0);
}
