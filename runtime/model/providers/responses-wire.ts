import type OpenAI from 'openai';
import type { Completion } from '../provider.js';
import type { Block, CacheMark, ModelRequest, Reply } from '../request.js';
import type { Adjustments } from './adjustments.js';
import { cachesAtBreakpoints, type Dialect, wireSettings } from './openai-models.js';
import { callFrom, splitUsage } from './openai-wire.js';
import { formatOf } from './reply-schema.js';

type Item = OpenAI.Responses.ResponseInputItem;
type Response = OpenAI.Responses.Response;

/** An opaque block holds a reasoning item, or the `phase` of the text after it. Any other is of the other API. */
function assistantItems(content: Block[]): Item[] {
  return content.flatMap((block, index): Item | [] => {
    if (block.type === 'opaque') return Object(block.data).type === 'reasoning' ? (block.data as Item) : [];
    if (block.type === 'call') {
      return { type: 'function_call', call_id: block.id, name: block.name, arguments: JSON.stringify(block.input) };
    }
    const before = content[index - 1];
    const { phase } = Object(before?.type === 'opaque' ? before.data : undefined);
    return { role: 'assistant', content: block.text, ...(phase && { phase }) };
  });
}

function inputOf({ prefix, turns }: ModelRequest, takesMarks: boolean): Item[] {
  const parts = (text: string, mark?: CacheMark): OpenAI.Responses.ResponseInputText[] => [
    { type: 'input_text', text, ...(takesMarks && mark && { prompt_cache_breakpoint: { mode: 'explicit' } }) },
  ];
  const items = turns.flatMap((turn): Item[] => {
    if (turn.role === 'assistant') return assistantItems(turn.content);
    const { content, mark } = turn;
    if (typeof content === 'string') return [{ role: 'user', content: parts(content, mark) }];
    return content.map(({ id, text }, index) => ({
      type: 'function_call_output',
      call_id: id,
      output: parts(text, index === content.length - 1 ? mark : undefined),
    }));
  });
  // A message and not `instructions`, which cannot carry a breakpoint.
  return [{ role: 'system', content: parts(prefix.system, prefix.mark) }, ...items];
}

/** Nothing is stored at OpenAI. A request holds its whole conversation, so a run resumes from its tape alone. */
export function toResponseParams(
  request: ModelRequest,
  dialect: Dialect,
  made: Adjustments,
): OpenAI.Responses.ResponseCreateParamsNonStreaming {
  const { settings, prefix, schema } = request;
  const { id, effort, sampling } = wireSettings(settings, dialect);
  const takesMarks = cachesAtBreakpoints(id) && !made.has('noBreakpoints');
  const tools = prefix.tools.map(({ name, description, schema: parameters }) => ({
    type: 'function' as const,
    name,
    description,
    parameters,
    // Left unsaid, this API makes a tool strict, and with that every optional argument required.
    strict: false,
  }));
  return {
    model: id,
    store: false,
    include: ['reasoning.encrypted_content'],
    max_output_tokens: settings.maxTokens,
    ...(effort && { reasoning: { effort } }),
    ...(!made.has('noTemperature') && sampling),
    // The implicit breakpoint would pay to write a last turn that no request repeats.
    ...(takesMarks && { prompt_cache_key: prefix.hash, prompt_cache_options: { mode: 'explicit' } }),
    ...(tools.length > 0 && { tools }),
    ...(schema && { text: { format: { type: 'json_schema', ...formatOf(request, made) } } }),
    input: inputOf(request, takesMarks),
  };
}

function blocksOf(item: OpenAI.Responses.ResponseOutputItem): Block[] {
  if (item.type === 'function_call') return [callFrom(item.call_id, item)];
  // Sent back without its content, a reasoning item would be looked up by id, and nothing is stored.
  if (item.type === 'reasoning') return item.encrypted_content ? [{ type: 'opaque', data: item }] : [];
  if (item.type !== 'message') return [];
  const text = item.content.map((part) => (part.type === 'output_text' ? part.text : '')).join('');
  const phase: Block[] = item.phase ? [{ type: 'opaque', data: { phase: item.phase } }] : [];
  return text ? [...phase, { type: 'text', text }] : [];
}

function stopOf({ status, incomplete_details, output }: Response): Reply['stop'] {
  if (status === 'incomplete') return incomplete_details?.reason === 'content_filter' ? 'refused' : 'cut';
  const parts = output.flatMap((item) => (item.type === 'message' ? item.content : []));
  return parts.some(({ type }) => type === 'refusal') ? 'refused' : 'end';
}

export function fromResponse(response: Response): Completion {
  const { output, model, usage } = response;
  return {
    reply: { content: output.flatMap(blocksOf), stop: stopOf(response) },
    served: model,
    usage: splitUsage(usage?.input_tokens, usage?.output_tokens, usage?.total_tokens, usage?.input_tokens_details),
  };
}
