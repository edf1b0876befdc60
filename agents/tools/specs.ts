import { z } from 'zod';
import { perObject } from '../../runtime/memo.js';
import type { JsonSchema, ToolSpec } from '../../runtime/model/request.js';
import type { Worded, Wording } from '../../runtime/wording.js';

/** Bounds are checked here, on every call. Some servers refuse them in a schema, or choke on a large one. */
const UNSENT = ['minLength', 'maxLength', 'minimum', 'maximum', 'names', 'isId', 'needed'];

interface Described {
  description: string;
  args: z.ZodObject;
  /** Its feature. Two features may each have a tool of one name. */
  owner?: string;
}

const keyOf = (name: string, owner?: string) => (owner ? `${owner}.tool.${name}` : `tool.${name}`);

/** A tool as a machine knows it. `properties` keep their bounds, and what each of them `names`. */
export interface OfferedTool {
  spec: ToolSpec;
  properties: Record<string, JsonSchema>;
  /** An optional argument that is marked as `needed` is among them. */
  required: string[];
}

const schemasOf = perObject((args: z.ZodObject) => {
  const { properties = {}, required = [] } = z.toJSONSchema(args, { reused: 'inline' });
  const { $schema: _, ...sent } = z.toJSONSchema(args, {
    reused: 'inline',
    override: ({ jsonSchema }) => {
      for (const key of UNSENT) delete jsonSchema[key];
    },
  });
  const fields = properties as Record<string, JsonSchema>;
  return {
    sent: sent as JsonSchema,
    properties: fields,
    required: Object.keys(fields).filter((key) => required.includes(key) || fields[key]?.needed),
  };
});

/** The descriptions of a tool and of its arguments, under the keys `FEATURE.tool.NAME` and `FEATURE.tool.NAME.ARGUMENT`. */
export function toolWording(name: string, { description, args, owner }: Described): Wording {
  const described = Object.entries(args.shape).filter(([, field]) => field.description);
  return Object.fromEntries([
    [keyOf(name, owner), description],
    ...described.map(([key, field]) => [`${keyOf(name, owner)}.${key}`, field.description]),
  ]);
}

export function offer(
  name: string,
  { description, args, owner }: Described,
  { wording = {} }: Worded = {},
): OfferedTool {
  const { sent, ...known } = schemasOf(args);
  const fields = Object.entries(Object(sent.properties)).map(([key, field]) => {
    const given = wording[`${keyOf(name, owner)}.${key}`];
    return [key, given === undefined ? field : { ...Object(field), description: given }];
  });
  const schema = { ...sent, properties: Object.fromEntries(fields) };
  return { spec: { name, description: wording[keyOf(name, owner)] ?? description, schema }, ...known };
}
