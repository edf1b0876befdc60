import type { z } from 'zod';
import type { ToolCall } from '../../runtime/model/request.js';
import { WITH_IDS } from '../../runtime/protocol/fields.js';
import { OPERATIONS, type Operation, type OperationName } from '../../runtime/protocol/operations.js';
import { type Refusal, refusal } from '../../runtime/protocol/views.js';
import { didYouMean } from '../../runtime/text.js';
import { lengthened } from '../prompt/short-ids.js';
import { argumentsOf } from './specs.js';

export const CALLS_PER_ROUND = 10;
/** With `calling: json`. A small model that is allowed ten tends to make the same call ten times. */
export const JSON_CALLS_PER_ROUND = 4;

function withRealIds(call: ToolCall, args: z.ZodObject, ids: readonly string[]): ToolCall {
  const input = { ...call.input };
  for (const [key, { names }] of Object.entries(argumentsOf(args).properties)) {
    if (key in input && WITH_IDS.some((name) => Array.isArray(names) && names.includes(name)))
      input[key] = lengthened(input[key], ids);
  }
  return { ...call, input };
}

/** A model's call as an operation, or else a refusal that says how to mend it. */
export function checkCall(
  call: ToolCall,
  index: number,
  tools: readonly OperationName[],
  shortIds?: readonly string[],
): Operation | Refusal {
  if (index >= CALLS_PER_ROUND) {
    return refusal('too_many_calls', `Only ${CALLS_PER_ROUND} calls run in a round. Make this one in the next.`);
  }
  const name = tools.find((tool) => tool === call.name.toLowerCase());
  if (!name) {
    const known = `Your tools are: ${tools.join(', ')}.`;
    return refusal('unknown_tool', `There is no tool "${call.name}".${didYouMean(call.name, tools)} ${known}`);
  }
  const { args } = OPERATIONS[name];
  const parsed = parseArgs(shortIds ? withRealIds(call, args, shortIds) : call, name, args);
  return 'args' in parsed ? ({ name, args: parsed.args } as Operation) : parsed;
}

export function parseArgs(call: ToolCall, name: string, args: z.ZodObject): { args: unknown } | Refusal {
  const mend = (fault: string) =>
    refusal(
      'bad_arguments',
      `${fault}. Call ${name} again; it takes ${Object.keys(args.shape).join(', ') || 'no arguments'}.`,
    );
  if (call.malformed) return mend('The arguments were not a JSON object');

  // Models often send null or "" for an argument that they mean to leave out.
  const input = Object.fromEntries(Object.entries(call.input).filter(([, value]) => value !== null && value !== ''));
  const parsed = args.safeParse(input);
  if (parsed.success) return { args: parsed.data };
  const faults = parsed.error.issues.map(({ path, message }) => {
    const key = String(path[0]);
    return key in input ? `"${key}": ${message}` : `"${key}" is missing or empty`;
  });
  return mend(faults.join('; '));
}
