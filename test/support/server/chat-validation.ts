import { z } from 'zod';
import { parseOrRefuse, refuse } from './errors.js';
import { digest } from './ids.js';
import { blocksOf } from './message-shape.js';
import { checkNoReferences } from './tool-schemas.js';

const object = z.record(z.string(), z.unknown());
const toolName = z.string().regex(/^[\w-]{1,64}$/);
const json = z.string().refine((text) => {
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}, 'must be valid JSON');

/** OpenRouter ignores fields it does not know, and takes a few that a plain server refuses. */
function chatRequest(openRouter: boolean) {
  const fields = (openRouter ? z.looseObject : z.strictObject) as typeof z.strictObject;
  const routerOnly = <T extends z.ZodType>(schema: T) =>
    (openRouter ? schema : z.never('Extra inputs are not permitted')).optional();
  const cache_control = routerOnly(
    z.strictObject({ type: z.literal('ephemeral'), ttl: z.enum(['5m', '1h']).optional() }),
  );
  const content = blocksOf(z.array(fields({ type: z.literal('text'), text: z.string(), cache_control })));
  const name = z.string().optional();
  const call = fields({
    id: z.string().min(1),
    type: z.literal('function'),
    function: fields({ name: toolName, arguments: json }),
  });
  const message = z.discriminatedUnion('role', [
    fields({ role: z.enum(['system', 'developer', 'user']), content, name }),
    fields({ role: z.literal('tool'), content, tool_call_id: z.string() }),
    fields({
      role: z.literal('assistant'),
      content: content.nullish(),
      name,
      refusal: z.string().nullish(),
      tool_calls: z.array(call).min(1).optional(),
      reasoning_details: routerOnly(z.array(object)),
    }),
  ]);
  const functionTool = fields({
    type: z.literal('function'),
    function: fields({
      name: toolName,
      description: z.string().optional(),
      parameters: z.looseObject({ type: z.literal('object') }).optional(),
      strict: z.boolean().nullish(),
    }),
  });
  const searchTool = z.looseObject({ type: z.literal('openrouter:web_search') });
  const tool = openRouter ? z.discriminatedUnion('type', [functionTool, searchTool]) : functionTool;
  const namedChoice = fields({ type: z.literal('function'), function: fields({ name: toolName }) });
  return fields({
    model: z.string().min(1),
    messages: z.array(message).min(1),
    tools: z.array(tool).min(1).optional(),
    tool_choice: z.union([z.enum(['auto', 'none', 'required']), namedChoice]).optional(),
    parallel_tool_calls: z.boolean().optional(),
    max_tokens: z.int().min(1).nullish(),
    max_completion_tokens: z.int().min(1).nullish(),
    temperature: z.number().min(0).max(2).nullish(),
    top_p: z.number().min(0).max(1).nullish(),
    frequency_penalty: z.number().min(-2).max(2).nullish(),
    presence_penalty: z.number().min(-2).max(2).nullish(),
    seed: z.int().nullish(),
    stop: z.union([z.string(), z.array(z.string())]).nullish(),
    n: z.literal(1).nullish(),
    reasoning_effort: z.string().nullish(),
    response_format: object.optional(),
    prompt_cache_key: z.string().nullish(),
    user: z.string().optional(),
    stream: z.literal(false, 'the test server does not stream').nullish(),
    cache_control,
  });
}

const PLAIN = chatRequest(false);
const OPEN_ROUTER = chatRequest(true);

export type ChatRequest = z.infer<typeof PLAIN>;

export const reasoningDetails = (calls: { id: string }[]) => [
  { type: 'reasoning.encrypted', data: digest(calls.map(({ id }) => id)), format: 'unknown', index: 0 },
];

function checkToolMessages({ messages }: ChatRequest) {
  const open = new Set<string>();
  const requireAnswers = (path: string) => {
    if (open.size > 0) refuse(`${path}: tool_call_ids did not have response messages: ${[...open].join(', ')}`);
  };
  for (const [index, message] of messages.entries()) {
    const path = `messages.${index}`;
    if (message.role === 'tool') {
      if (!open.delete(message.tool_call_id)) refuse(`${path}: unexpected tool_call_id: ${message.tool_call_id}`);
      continue;
    }
    requireAnswers(path);
    if (message.role !== 'assistant') continue;
    if (!message.content?.length && !message.tool_calls) refuse(`${path}: content or tool_calls is required`);
    for (const { id } of message.tool_calls ?? []) {
      if (open.has(id)) refuse(`${path}: tool call ids must be unique: ${id}`);
      open.add(id);
    }
  }
  requireAnswers('messages');
}

function checkReasoning({ messages }: ChatRequest, reasonedCalls: Set<string>) {
  const canonical = (details: object[]) => JSON.stringify(details.map((detail) => Object.entries(detail).sort()));
  for (const [index, message] of messages.entries()) {
    if (message.role !== 'assistant') continue;
    const { tool_calls: calls = [], reasoning_details: details = [] } = message;
    if (details.length === 0 && !calls.some(({ id }) => reasonedCalls.has(id))) continue;
    if (canonical(details) !== canonical(reasoningDetails(calls))) {
      refuse(`messages.${index}.reasoning_details: must be sent back unchanged`);
    }
  }
}

export function validateChat(body: unknown, reasonedCalls: Set<string>) {
  const openRouter = parseOrRefuse(z.object({ model: z.string() }), body).model.includes('/');
  const request = parseOrRefuse(openRouter ? OPEN_ROUTER : PLAIN, body);
  if (request.tool_choice && !request.tools) refuse('tool_choice: only allowed when tools are specified');
  for (const [index, tool] of (request.tools ?? []).entries()) {
    if (tool.type === 'function') checkNoReferences(tool.function.parameters, `tools.${index}.function.parameters`);
  }
  const marks = [request, ...request.messages.flatMap(({ content }) => content ?? [])].filter((at) => at.cache_control);
  if (marks.length > 4) refuse(`A maximum of 4 blocks with cache_control may be provided. Found ${marks.length}.`);
  checkToolMessages(request);
  if (openRouter) checkReasoning(request, reasonedCalls);
  return { request, openRouter };
}
