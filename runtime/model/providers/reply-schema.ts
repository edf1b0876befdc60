import type { Completion } from '../provider.js';
import type { JsonSchema, ModelRequest } from '../request.js';
import type { Adjustments } from './adjustments.js';

/** OpenAI's strict mode has no optional properties, and no `enum` without a `type`. */
function allRequired(schema: JsonSchema): JsonSchema {
  const { properties, required, items, anyOf, enum: values } = schema;
  const strict = { ...schema };
  if (Array.isArray(values)) strict.type ??= typeof values[0] === 'string' ? 'string' : 'integer';
  if (Array.isArray(anyOf)) strict.anyOf = anyOf.map(allRequired);
  if (items) strict.items = allRequired(items as JsonSchema);
  if (!properties) return strict;
  const entries = Object.entries(properties as Record<string, JsonSchema>).map(([name, property]) => {
    const isRequired = Array.isArray(required) && required.includes(name);
    return [name, isRequired ? allRequired(property) : { anyOf: [allRequired(property), { type: 'null' }] }];
  });
  return { ...strict, properties: Object.fromEntries(entries), required: Object.keys(properties) };
}

/** OpenAI puts the schema ahead of the prompt, so a schema that changes from call to call would lose the whole cache. */
export const stableSchemaOf = ({ schema, stableSchema }: ModelRequest) => stableSchema ?? schema;

/** The part of the reply's format that both of OpenAI's APIs share. */
export function formatOf(request: ModelRequest, made: Adjustments) {
  const schema = made.has('allRequired') ? allRequired(stableSchemaOf(request) ?? {}) : (request.schema ?? {});
  return { name: 'reply', strict: true, schema };
}

function withoutNullsIn(text: string): string {
  try {
    return JSON.stringify(JSON.parse(text), (key, value) => (value === null && key ? undefined : value));
  } catch {
    return text;
  }
}

/** Undoes `allRequired` in the reply, so that it fits the schema that the request gave. */
export function withoutNulls(completion: Completion): Completion {
  const content = completion.reply.content.map((block) =>
    block.type === 'text' && block.text.includes('null') ? { ...block, text: withoutNullsIn(block.text) } : block,
  );
  return { ...completion, reply: { ...completion.reply, content } };
}
