import { sha256 } from '../../runtime/hash.js';
import { keywordsOf } from '../../runtime/keywords.js';

const DIMENSIONS = 256;

/** A text's keywords, each hashed to a dimension and a sign. Two texts are alike only if they share words. */
export function offlineEmbedding(text: string): number[] {
  const vector = Array<number>(DIMENSIONS).fill(0);
  for (const word of keywordsOf(text)) {
    const bits = Number.parseInt(sha256(word).slice(0, 6), 16);
    vector[bits % DIMENSIONS] = (vector[bits % DIMENSIONS] ?? 0) + (bits & DIMENSIONS ? 1 : -1);
  }
  return vector;
}
