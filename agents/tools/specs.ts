import { z } from 'zod';
import type { ToolSpec } from '../../runtime/model/request.js';
import { OPERATIONS, type OperationName } from '../../runtime/protocol/operations.js';

/** Bounds are checked here, on every call. Some servers refuse them in a schema, or choke on a large one. */
const BOUNDS = ['minLength', 'maxLength', 'minimum', 'maximum'];

export function toolSpec(name: OperationName): ToolSpec {
  return specOf(name, OPERATIONS[name]);
}

export function specOf(name: string, { description, args }: { description: string; args: z.ZodObject }): ToolSpec {
  const { $schema: _, ...schema } = z.toJSONSchema(args, {
    reused: 'inline',
    override: ({ jsonSchema }) => {
      for (const bound of BOUNDS) delete jsonSchema[bound];
    },
  });
  return { name, description, schema };
}
