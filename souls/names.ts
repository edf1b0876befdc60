const NAME_LENGTH = 64;
/** File systems stop at 255 bytes, which 64 code points of four bytes each would pass. */
const NAME_BYTES = 255;
const PLAIN = /^[a-z0-9_](?:[a-z0-9_-]{0,62}[a-z0-9_])?$/i;
const WINDOWS_DEVICE = /^(?:con|prn|aux|nul|com\d|lpt\d)$/i;

/**
 * A name that is safe on the network, as a folder on any system, and as the key of an object.
 *
 * @example safeName('../Ada Lovelace') // 'Ada-Lovelace'
 */
export function safeName(raw: string): string {
  const name = PLAIN.test(raw) ? raw : cleaned(raw);
  return WINDOWS_DEVICE.test(name) || name in Object.prototype ? `${name}_` : name;
}

/** Gives out each name once. One that was given before, in any letter case, gains `-2`, `-3` and so on. */
export function uniqueNamer(): (name: string) => string {
  // For each name given, the next number to try, so that a thousand namesakes do not cost a million tries.
  const taken = new Map<string, number>();
  return (name) => {
    const key = folded(name);
    let number = taken.get(key);
    if (number === undefined) {
      taken.set(key, 2);
      return name;
    }
    while (taken.has(folded(numbered(name, number)))) number++;
    const unique = numbered(name, number);
    taken.set(key, number + 1).set(folded(unique), 2);
    return unique;
  };
}

function cleaned(raw: string): string {
  // Cut first, since normalising a long run of accents takes quadratic time.
  const visible = raw
    .slice(0, 1000)
    .replace(/\p{DI}/gu, '')
    .normalize('NFC');
  // A leading hyphen would read as a flag on a command line.
  const name = visible.replace(/[^\p{L}\p{Nd}\p{M}_-]+/gu, '-').replace(/^[-\p{M}]+/u, '');
  return shortened(name, 0) || 'agent';
}

function numbered(name: string, number: number): string {
  const suffix = `-${number}`;
  return shortened(name, suffix.length) + suffix;
}

/** As much of `name` as leaves room for `spare` more ASCII characters. */
function shortened(name: string, spare: number): string {
  const points = [...name].slice(0, NAME_LENGTH - spare);
  while (points.at(-1) === '-' || Buffer.byteLength(points.join('')) > NAME_BYTES - spare) points.pop();
  return points.join('');
}

/** Both ways, since `ß` and `ς` meet their other spellings only in upper case. */
function folded(name: string): string {
  return name.toLowerCase().toUpperCase().normalize('NFD');
}
