const ITEM = /\s*(?:u?'((?:[^'\\]|\\[\s\S])*)'|u?"((?:[^"\\]|\\[\s\S])*)"|([^\s,'"‘’“”[\]][^,[\]]*))\s*(?:,|$)/y;
const ESCAPE = /\\(?:x([\da-fA-F]{2})|u([\da-fA-F]{4})|U(00(?:0[\da-fA-F]|10)[\da-fA-F]{4})|([\s\S]))/g;
const LETTERS: Record<string, string> = { n: '\n', r: '\r', t: '\t', b: '\b', f: '\f', v: '\v' };
const NOTHING = /^(?:None|nan|null)$/;

function unescaped(text: string): string {
  return text.replace(ESCAPE, (whole, byte, short, long, other?: string) => {
    if (other === undefined) return String.fromCodePoint(Number.parseInt(byte ?? short ?? long, 16));
    return LETTERS[other] ?? (`\\'"/`.includes(other) ? other : whole);
  });
}

/**
 * The items of a flat list, as Python or JSON prints it, or nothing if `text` is not one. Nothing is evaluated.
 *
 * @example pythonList(`['a', "b's", 3]`) // ['a', "b's", '3']
 */
export function pythonList(text: string): string[] | undefined {
  const inside = /^\[([\s\S]*)\]$/.exec(text.trim())?.[1]?.trim();
  if (inside === undefined) return undefined;
  const items: string[] = [];
  for (ITEM.lastIndex = 0; ITEM.lastIndex < inside.length; ) {
    const match = ITEM.exec(inside);
    if (!match) return undefined;
    const [, single, double, bare] = match;
    if (bare === undefined) items.push(unescaped(single ?? double ?? ''));
    else if (!NOTHING.test(bare.trim())) items.push(bare.trim());
  }
  return items;
}
