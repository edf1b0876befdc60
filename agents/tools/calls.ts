import type { z } from 'zod';
import { nearest } from '../../runtime/text.js';
import type { Worded } from '../../runtime/wording.js';
import { type Refusal, refusal } from '../kit/tool.js';
import type { Operation } from '../session.js';
import { say } from '../wording.js';

export const CALLS_PER_ROUND = 10;
/** With `calling: json`. A small model that is allowed ten tends to make the same call ten times. */
export const JSON_CALLS_PER_ROUND = 4;

export function unknownTool(name: string, tools: readonly string[], to: Worded): Refusal {
  const near = nearest(name, tools);
  const hint = near ? say.didYouMean(to, { name: near }) : '';
  return refusal('unknown_tool', say.unknownTool(to, { name, hint, tools: tools.join(', ') }));
}

/** The arguments of a call as its tool's schema gives them, or else a refusal that says how to mend them. */
export function parseArgs(
  call: Operation,
  schema: z.ZodObject,
  to: Worded = {},
): { args: Operation['args'] } | Refusal {
  const mend = (faults: string[]) => {
    const takes = Object.keys(schema.shape).join(', ') || say.noArguments(to);
    return refusal(
      'bad_arguments',
      say.badArguments(to, { faults: faults.join('; '), tool: call.name.toLowerCase(), takes }),
    );
  };
  if (call.malformed) return mend([say.notAnObject(to)]);

  // Models often send null or "" for an argument that they mean to leave out.
  const input = { ...call.args };
  for (const key in input) if (input[key] === null || input[key] === '') delete input[key];
  const parsed = schema.safeParse(input);
  if (parsed.success) return { args: parsed.data };
  return mend(
    parsed.error.issues.map(({ path, message: fault }) => {
      const name = String(path[0]);
      return name in input ? say.badArgument(to, { name, fault }) : say.missingArgument(to, { name });
    }),
  );
}
