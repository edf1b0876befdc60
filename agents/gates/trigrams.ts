const WORD = /[\p{Alphabetic}\p{Nd}]+/gu;

const CRC_TABLE = Uint32Array.from({ length: 256 }, (_, byte) => {
  let crc = byte;
  for (let bit = 0; bit < 8; bit++) crc = crc & 1 ? 0xedb88320 ^ (crc >>> 1) : crc >>> 1;
  return crc;
});

/**
 * PostgreSQL keeps a trigram in three bytes, and hashes a longer one to fit, so now and then two count as one.
 * Its "legacy" CRC shifts the opposite way from the standard one, so no library's CRC-32 will do.
 */
function packed(trigram: string): number {
  if (Buffer.byteLength(trigram) === 3) {
    return trigram.charCodeAt(0) | (trigram.charCodeAt(1) << 8) | (trigram.charCodeAt(2) << 16);
  }
  let crc = -1;
  for (const byte of Buffer.from(trigram)) crc = (CRC_TABLE[(crc >>> 24) ^ byte] ?? 0) ^ (crc << 8);
  return ~crc & 0xffffff;
}

/** A letter at a time, as the C library does it: `Σ` is never the final `ς`, and `İ` gains no combining dot. */
function lowered(word: string): string {
  return word.replaceAll('Σ', 'σ').replaceAll('İ', 'i').toLowerCase();
}

/**
 * The trigrams that `pg_trgm` finds in a text, in a UTF-8 database. PostgreSQL asks its C library what a letter is, and
 * this asks Node, so the two can differ on characters that are rare or new to Unicode.
 */
export function trigramsOf(text: string): Set<number> {
  const trigrams = new Set<number>();
  for (const word of text.match(WORD) ?? []) {
    let [first, second] = [' ', ' '];
    for (const third of `${lowered(word)} `) {
      trigrams.add(packed(first + second + third));
      [first, second] = [second, third];
    }
  }
  return trigrams;
}

/** `pg_trgm`'s `similarity()`, before it is rounded to single precision. */
export function similarity(ours: Set<number>, theirs: Set<number>): number {
  const shared = [...ours].filter((trigram) => theirs.has(trigram)).length;
  return shared === 0 ? 0 : shared / (ours.size + theirs.size - shared);
}
