import { refuse } from './errors.js';
import type { MessageRequest } from './message-shape.js';

type Schema = Record<string, unknown>;

const BOUNDS = 'minimum maximum exclusiveMinimum exclusiveMaximum multipleOf minLength maxLength maxItems'.split(' ');

export function subschemas(schema: unknown, found: Schema[] = []): Schema[] {
  if (typeof schema !== 'object' || schema === null) return found;
  const node = schema as Schema;
  found.push(node);
  const named = [node.properties, node.$defs, node.definitions].flatMap((group) => Object.values(group ?? {}));
  const listed = [node.items, node.prefixItems, node.anyOf, node.oneOf, node.allOf].flat();
  for (const child of [...named, ...listed, node.additionalProperties, node.not]) subschemas(child, found);
  return found;
}

export function checkNoReferences(schema: unknown, path: string) {
  if (subschemas(schema).some((node) => '$ref' in node)) refuse(`${path}: $ref is not supported`);
}

/** Schemas that constrain decoding take a subset of JSON Schema, and share limits across the request. */
function checkConstrained(schemas: [path: string, schema: Schema][]) {
  let optional = 0;
  let unions = 0;
  for (const [path, schema] of schemas) {
    for (const node of subschemas(schema)) {
      const bound = Number(node.minItems) > 1 ? 'minItems' : BOUNDS.find((keyword) => keyword in node);
      if (bound) refuse(`${path}: ${bound} is not supported`);
      if ([node.type].flat().includes('object') && node.additionalProperties !== false) {
        refuse(`${path}: additionalProperties must be false`);
      }
      for (const [name, property] of Object.entries((node.properties ?? {}) as Record<string, Schema>)) {
        if (![node.required].flat().includes(name)) optional++;
        if (property.anyOf || Array.isArray(property.type)) unions++;
      }
    }
  }
  if (optional > 24) refuse(`Schemas have too many optional parameters: ${optional}, limit 24`);
  if (unions > 16) refuse(`Schemas have too many union-typed parameters: ${unions}, limit 16`);
}

export function checkToolSchemas({ tools = [], output_config }: MessageRequest) {
  if (new Set(tools.map(({ name }) => name)).size < tools.length) refuse('tools: Tool names must be unique');
  const constrained: [string, Schema][] = [];
  for (const [index, tool] of tools.entries()) {
    if (!('input_schema' in tool)) continue;
    const path = `tools.${index}.input_schema`;
    checkNoReferences(tool.input_schema, path);
    const { oneOf, allOf, anyOf } = tool.input_schema;
    if (oneOf || allOf || anyOf) refuse(`${path}: oneOf, allOf and anyOf are not supported at the top level`);
    if (tool.strict) constrained.push([path, tool.input_schema]);
  }
  if (constrained.length > 20) refuse(`tools: too many strict tools: ${constrained.length}, limit 20`);
  if (output_config?.format) {
    checkNoReferences(output_config.format.schema, 'output_config.format.schema');
    constrained.push(['output_config.format.schema', output_config.format.schema]);
  }
  checkConstrained(constrained);
}
