import type { Llama, LlamaGrammar } from 'node-llama-cpp';
import type { JsonSchema } from '../request.js';

/** A schema as node-llama-cpp reads it. That knows `oneOf` but not `anyOf`, and takes every property as required. */
function forGrammar(schema: JsonSchema): JsonSchema {
  const { anyOf, items, properties, required = [], enum: values } = Object(schema);
  if (values) return { enum: values };
  if (anyOf) return { oneOf: anyOf.map(forGrammar) };
  if (items) return { ...schema, items: forGrammar(items) };
  if (!properties) return schema;
  const fields = Object.entries<JsonSchema>(properties).map(([key, field]) => [key, forGrammar(field)] as const);
  const needed = fields.filter(([key]) => required.includes(key));
  const optional = fields.filter(([key]) => !required.includes(key));
  const objectOf = (entries: typeof fields) => ({ type: 'object', properties: Object.fromEntries(entries) });
  if (optional.length === 0) return objectOf(needed);
  // The model either stops after the required ones, or goes through the others and may give null for each.
  const nullable = optional.map(([key, field]) => [key, { oneOf: [{ type: 'null' }, field] }] as const);
  return { oneOf: [objectOf(needed), objectOf([...needed, ...nullable])] };
}

/** The library's grammar without its indentation and closing blank lines, which took a quarter of a reply's tokens. */
export async function grammarFor(llama: Llama, schema: JsonSchema): Promise<LlamaGrammar> {
  const { grammar } = await llama.createGrammarForJsonSchema(forGrammar(schema) as never);
  const compact = grammar
    .replace(/^(whitespace-\S+) ::= .*/gm, '$1 ::= [ ]?')
    .replace(/^(comma-whitespace-\S+) ::= .*/gm, '$1 ::= "," [ ]?')
    .replace(String.raw` "\n\n\n\n" [\n]*`, '');
  return llama.createGrammar({ grammar: compact });
}
