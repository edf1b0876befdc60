import { z } from 'zod';

const object = z.record(z.string(), z.unknown(), 'Input should be an object');
const toolName = z.string().regex(/^[\w-]{1,128}$/);
const callId = z.string().regex(/^[\w-]+$/);
const cache_control = z.strictObject({ type: z.literal('ephemeral'), ttl: z.enum(['5m', '1h']).optional() }).nullish();

/** A bare string is short for one text block, or for none if it is empty. */
export const blocksOf = <T extends z.ZodType>(blocks: T) =>
  z.preprocess((value) => {
    if (typeof value !== 'string') return value;
    return value ? [{ type: 'text', text: value }] : [];
  }, blocks);

const text = z.strictObject({
  type: z.literal('text'),
  text: z.string().regex(/\S/, 'text content blocks must contain non-whitespace text'),
  citations: z.array(object).nullish(),
  cache_control,
});

const call = { id: callId, name: toolName, input: object, caller: object.optional(), cache_control };

const userBlock = z.discriminatedUnion('type', [
  text,
  z.strictObject({
    type: z.literal('tool_result'),
    tool_use_id: callId,
    content: blocksOf(z.array(text)).optional(),
    is_error: z.boolean().optional(),
    cache_control,
  }),
]);

const assistantBlock = z.discriminatedUnion('type', [
  text,
  z.strictObject({ type: z.literal('thinking'), thinking: z.string(), signature: z.string() }),
  z.strictObject({ type: z.literal('tool_use'), ...call }),
  z.strictObject({ type: z.literal('server_tool_use'), ...call }),
  z.strictObject({
    type: z.literal('web_search_tool_result'),
    tool_use_id: callId,
    content: z.unknown(),
    caller: object.optional(),
    cache_control,
  }),
]);

const EMPTY = 'all messages must have non-empty content';

const message = z.discriminatedUnion('role', [
  z.strictObject({ role: z.literal('user'), content: blocksOf(z.array(userBlock).min(1, EMPTY)) }),
  z.strictObject({ role: z.literal('assistant'), content: blocksOf(z.array(assistantBlock).min(1, EMPTY)) }),
]);

const tool = z.discriminatedUnion('type', [
  z.strictObject({
    type: z.literal('custom').nullish(),
    name: toolName,
    description: z.string().optional(),
    input_schema: z.looseObject({ type: z.literal('object') }),
    input_examples: z.array(object).optional(),
    strict: z.boolean().optional(),
    cache_control,
  }),
  z
    .strictObject({
      type: z.enum(['web_search_20250305', 'web_search_20260209', 'web_search_20260318']),
      name: z.literal('web_search'),
      max_uses: z.int().min(1).nullish(),
      allowed_callers: z.array(z.string()).optional(),
      allowed_domains: z.array(z.string()).nullish(),
      blocked_domains: z.array(z.string()).nullish(),
      user_location: object.nullish(),
      cache_control,
    })
    .refine((search) => !(search.allowed_domains && search.blocked_domains), 'allow or block domains, not both'),
]);

const disable_parallel_tool_use = z.boolean().optional();
const display = z.enum(['summarized', 'omitted']).nullish();

/** The fields of a Messages request. Sampling parameters are absent on purpose: every model refuses them. */
export const messageRequest = z.strictObject({
  model: z.string(),
  max_tokens: z.int().min(0).max(128_000),
  messages: z.array(message).min(1, 'at least one message is required'),
  system: blocksOf(z.array(text)).optional(),
  tools: z.array(tool).optional(),
  tool_choice: z
    .discriminatedUnion('type', [
      z.strictObject({ type: z.enum(['auto', 'any']), disable_parallel_tool_use }),
      z.strictObject({ type: z.literal('tool'), name: toolName, disable_parallel_tool_use }),
      z.strictObject({ type: z.literal('none') }),
    ])
    .optional(),
  thinking: z
    .discriminatedUnion('type', [
      z.strictObject({ type: z.literal('adaptive'), display }),
      z.strictObject({ type: z.literal('enabled'), budget_tokens: z.int().min(1024), display }),
      z.strictObject({ type: z.enum(['disabled', 'between_tools']) }),
    ])
    .optional(),
  output_config: z
    .strictObject({
      effort: z.enum(['low', 'medium', 'high', 'xhigh', 'max']).nullish(),
      format: z.strictObject({ type: z.literal('json_schema'), schema: object }).nullish(),
    })
    .optional(),
  cache_control,
  diagnostics: object.nullish(),
  inference_geo: z.string().nullish(),
  metadata: z.strictObject({ user_id: z.string().nullish() }).optional(),
  service_tier: z.enum(['auto', 'standard_only']).optional(),
  speed: z.enum(['standard', 'fast']).nullish(),
  stop_sequences: z.array(z.string().regex(/\S/)).optional(),
  stream: z.literal(false, 'the test server does not stream').optional(),
});

export type MessageRequest = z.infer<typeof messageRequest>;
export type Block = z.infer<typeof userBlock> | z.infer<typeof assistantBlock>;
export type Tool = z.infer<typeof tool>;

/** Consecutive messages with the same role count as one. `index` is that of the first. */
export function mergedMessages({ messages }: MessageRequest) {
  const merged: { role: 'user' | 'assistant'; content: Block[]; index: number }[] = [];
  for (const [index, { role, content }] of messages.entries()) {
    const last = merged.at(-1);
    if (last?.role === role) last.content.push(...content);
    else merged.push({ role, content: [...content], index });
  }
  return merged;
}
