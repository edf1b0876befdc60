import type OpenAI from 'openai';
import type { Completion, Usage } from '../provider.js';
import { type Block, type CacheMark, callsOf, type ModelRequest, type Reply, splitModel, textOf } from '../request.js';
import { callBlock } from '../tidy.js';
import { cacheControl } from './anthropic-wire.js';

/** `local` is any other server that speaks this API, such as vLLM, Ollama or llama.cpp. */
export type Dialect = 'openai' | 'openrouter' | 'local';

type Message = OpenAI.ChatCompletionMessageParam;

const STOPS: Record<string, Reply['stop']> = { length: 'cut', content_filter: 'refused' };

function assistantMessage(content: Block[]): Message {
  const calls = callsOf(content).map(({ id, name, input }) => ({
    id,
    type: 'function' as const,
    // Never the model's own string: some servers answer 500 when broken arguments come back.
    function: { name, arguments: JSON.stringify(input) },
  }));
  const opaque = content.find((block) => block.type === 'opaque');
  return {
    role: 'assistant',
    content: textOf(content) || null,
    ...(calls.length > 0 && { tool_calls: calls }),
    ...Object(opaque?.data),
  };
}

function messagesOf({ prefix, turns }: ModelRequest, takesMarks: boolean): Message[] {
  const body = (text: string, mark?: CacheMark) =>
    takesMarks ? [{ type: 'text' as const, text, ...cacheControl(mark) }] : text;
  const messages: Message[] = [{ role: 'system', content: body(prefix.system, prefix.mark) }];
  for (const turn of turns) {
    const last = messages.at(-1);
    if (turn.role === 'assistant') messages.push(assistantMessage(turn.content));
    else if (typeof turn.content !== 'string') {
      for (const [index, { id, text }] of turn.content.entries()) {
        const mark = index === turn.content.length - 1 ? turn.mark : undefined;
        messages.push({ role: 'tool', tool_call_id: id, content: body(text, mark) });
      }
    } else if (last?.role === 'user' && typeof last.content === 'string') {
      // Many chat templates refuse two user messages in a row.
      last.content += `\n\n${turn.content}`;
    } else messages.push({ role: 'user', content: body(turn.content, turn.mark) });
  }
  return messages;
}

/** Claude and OpenAI's reasoning models may refuse a request that has one, through whichever server they are reached. */
function takesTemperature(id: string, dialect: Dialect): boolean {
  if (/^anthropic\/|\bclaude\b/i.test(id)) return false;
  const isOpenAis = dialect === 'openai' || /^(?:openai\/)?(?:o\d|gpt-\d)/.test(id);
  return !isOpenAis || /\bgpt-[34](?!.*search)/.test(id);
}

export function toParams(request: ModelRequest, dialect: Dialect): OpenAI.ChatCompletionCreateParamsNonStreaming {
  const { model, maxTokens, thinking, effort, temperature } = request.settings;
  const { id } = splitModel(model);
  const tools = request.prefix.tools.map(({ name, description, schema }) => ({
    type: 'function' as const,
    function: { name, description, parameters: schema },
  }));
  const search = { type: 'openrouter:web_search', parameters: { max_uses: 1 } };
  if (request.settings.webSearch && dialect === 'openrouter') tools.push(search as never);
  const level = thinking === 'disabled' ? 'none' : effort;
  return {
    model: id,
    ...(dialect === 'openai' ? { max_completion_tokens: maxTokens } : { max_tokens: maxTokens }),
    ...(level && (dialect === 'openrouter' ? { reasoning: { effort: level } } : { reasoning_effort: level })),
    ...(temperature !== undefined && takesTemperature(id, dialect) && { temperature }),
    ...(tools.length > 0 && { tools }),
    messages: messagesOf(request, dialect === 'openrouter' && id.startsWith('anthropic/')),
  };
}

function parsed(text: unknown): unknown {
  try {
    return typeof text === 'string' ? JSON.parse(text || '{}') : text;
  } catch {
    return undefined;
  }
}

/** `prompt_tokens` includes the cached ones here, unlike Anthropic's `input_tokens`. */
export function usageOf({ usage }: OpenAI.ChatCompletion): Usage | undefined {
  if (typeof usage?.prompt_tokens !== 'number') return undefined;
  const cacheRead = usage.prompt_tokens_details?.cached_tokens ?? undefined;
  const cacheWrite5m = usage.prompt_tokens_details?.cache_write_tokens ?? 0;
  const input = Math.max(0, usage.prompt_tokens - (cacheRead ?? 0) - cacheWrite5m);
  return { input, output: usage.completion_tokens ?? 0, cacheRead, cacheWrite5m };
}

export function fromChoice(response: OpenAI.ChatCompletion, choice: OpenAI.ChatCompletion.Choice): Completion {
  const { message, finish_reason } = choice;
  const content: Block[] = [];
  const { reasoning_details } = Object(message);
  if (reasoning_details) content.push({ type: 'opaque', data: { reasoning_details } });
  if (typeof message.content === 'string') content.push({ type: 'text', text: message.content });
  for (const call of message.tool_calls ?? []) {
    if ('function' in call)
      content.push(callBlock(call.id ?? '', call.function.name ?? '', parsed(call.function.arguments)));
  }
  const { cost } = Object(response.usage);
  return {
    reply: { content, stop: message.refusal ? 'refused' : (STOPS[finish_reason] ?? 'end') },
    served: response.model,
    usage: usageOf(response),
    ...(typeof cost === 'number' && { usd: cost }),
  };
}
