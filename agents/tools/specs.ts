import { z } from 'zod';
import { memoised } from '../../runtime/memo.js';
import type { JsonSchema, ToolSpec } from '../../runtime/model/request.js';
import { OPERATIONS, type OperationName } from '../../runtime/protocol/operations.js';

/** Bounds are checked here, on every call. Some servers refuse them in a schema, or choke on a large one. */
const UNSENT = ['minLength', 'maxLength', 'minimum', 'maximum', 'names', 'needed'];

interface Tool {
  description: string;
  args: z.ZodObject;
}

export function toolSpec(name: OperationName): ToolSpec {
  return specOf(name, OPERATIONS[name]);
}

export function specOf(name: string, { description, args }: Tool): ToolSpec {
  const { $schema: _, ...schema } = z.toJSONSchema(args, {
    reused: 'inline',
    override: ({ jsonSchema }) => {
      for (const key of UNSENT) delete jsonSchema[key];
    },
  });
  return { name, description, schema };
}

/** The arguments of a tool with their bounds, and with what each of them `names`. One that is `needed` counts as required. */
export const argumentsOf = memoised((args: z.ZodObject) => {
  const { properties = {}, required = [] } = z.toJSONSchema(args, { reused: 'inline' });
  const fields = properties as Record<string, JsonSchema>;
  return {
    properties: fields,
    required: Object.keys(fields).filter((key) => required.includes(key) || fields[key]?.needed),
  };
});
