import seedrandom from 'seedrandom';

const WORDS = 'archive ballot canal debt echo ferry garden habit irony jury ledger margin oath pattern quorum'.split(
  ' ',
);

/** A value that fits a schema, as a model that can do nothing but obey a grammar would write it. */
export function instanceOf(schema, seed: string) {
  const random = seedrandom.alea(seed);
  const pick = (items) => items[Math.floor(random() * items.length)];
  const make = ({ anyOf, enum: values, type, properties, required, items, minItems, maxItems, maxLength }) => {
    if (anyOf) return make(pick(anyOf));
    if (values) return pick(values);
    if (type === 'object') {
      const kept = Object.entries(properties).filter(([key]) => required.includes(key) || random() < 0.3);
      return Object.fromEntries(kept.map(([key, field]) => [key, make(field)]));
    }
    if (type === 'array')
      return Array.from({ length: Math.min(maxItems, Math.max(minItems ?? 0, 4)) }, () => make(items));
    const text = Array.from({ length: 14 }, () => `${pick(WORDS)}${Math.floor(random() * 99)}`).join(' ');
    return { string: text.slice(0, maxLength), integer: 0, boolean: random() < 0.5, null: null }[type];
  };
  return make(schema);
}

/** A model for the strict server that obeys any schema, and otherwise writes six words. */
export function schemaModel({ turns, schema }) {
  const seed = JSON.stringify(turns);
  const text = schema ? JSON.stringify(instanceOf(schema, seed)) : instanceOf({ type: 'string', maxLength: 40 }, seed);
  return { content: [{ type: 'text', text }] };
}
