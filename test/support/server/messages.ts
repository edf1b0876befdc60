import { charge, freshTokens, type Tokens } from './billing.js';
import { NO_CACHE } from './cache.js';
import { thoughtTokens } from './dialects.js';
import { refuse } from './errors.js';
import { randomId } from './ids.js';
import type { MessageRequest } from './message-shape.js';
import { layOut, resultText } from './prompt.js';
import { addToTurns, fitReply, type ScriptedBlock, type Turn } from './script.js';
import type { State } from './state.js';
import { checkThinkingBlocks, thinkingBlock } from './thinking.js';
import { forcesTool, validate } from './validation.js';

const CONTEXT_WINDOW = 1_000_000;
const PRE_WARM = { content: [], stop_reason: 'max_tokens' };

function turnsOf({ messages }: MessageRequest): Turn[] {
  const turns: Turn[] = [];
  for (const { role, content } of messages) {
    for (const block of content) {
      addToTurns(turns, {
        role,
        text: block.type === 'text' ? block.text : '',
        results: block.type === 'tool_result' ? [{ text: resultText(block), isError: block.is_error ?? false }] : [],
        calls: block.type === 'tool_use' ? [{ name: block.name, input: block.input }] : [],
      });
    }
  }
  return turns;
}

function usageOf(tokens: Tokens, batch: boolean) {
  return {
    input_tokens: freshTokens(tokens),
    output_tokens: tokens.output,
    cache_read_input_tokens: tokens.read,
    cache_creation_input_tokens: tokens.write5m + tokens.write1h,
    cache_creation: { ephemeral_5m_input_tokens: tokens.write5m, ephemeral_1h_input_tokens: tokens.write1h },
    server_tool_use: tokens.searches ? { web_search_requests: tokens.searches, web_fetch_requests: 0 } : null,
    service_tier: batch ? 'batch' : 'standard',
  };
}

function wireBlock(state: State, block: ScriptedBlock, thinks: boolean) {
  if (block.type === 'text') return { citations: null, ...block };
  if (block.type === 'web_search_tool_result') return block;
  const id = block.id ?? randomId('toolu');
  if (thinks) state.reasonedCalls.add(id);
  return { ...block, id, caller: { type: 'direct' } };
}

/**
 * Validates a request and reads the cache, as on arrival. The returned function answers it: only
 * then is it billed, and only then can other requests read what it wrote.
 */
export function admitMessage(state: State, body: unknown, batch: boolean) {
  const { options } = state;
  const { request, model } = validate(body, batch);
  const prefixes = layOut(request);
  const prompt = prefixes[prefixes.length - 1];
  if (prompt.tokens > CONTEXT_WINDOW) refuse(`prompt is too long: ${prompt.tokens} tokens > ${CONTEXT_WINDOW} maximum`);
  checkThinkingBlocks(prefixes, state.reasonedCalls);
  const lookup = options.cache ? state.cache.atBreakpoints(prefixes, model.minCacheable) : NO_CACHE;
  const preWarm = request.max_tokens === 0;
  const thinks = options.thinking && !preWarm && request.thinking?.type !== 'disabled' && !forcesTool(request);

  return async () => {
    const reply = preWarm ? PRE_WARM : await options.model({ api: 'anthropic', body, turns: turnsOf(request) });
    const thought = thoughtTokens(options, request.max_tokens, !thinks);
    const { content, stopReason, output } = fitReply('anthropic', reply, request.max_tokens, thought);
    const searches = content.filter((block) => block.type === 'web_search_tool_result' && Array.isArray(block.content));
    const tokens = { ...lookup.use, prompt: prompt.tokens, output, searches: searches.length };
    const list = prompt.tokens > 100_000 ? (model.priceOver100k ?? model.price) : model.price;
    const times = options.usOnly ? 1.1 : 1;
    const price = { input: list.input * times, output: list.output * times, read: list.read * times };
    const usage = { ...usageOf(tokens, batch), inference_geo: options.usOnly ? 'us' : 'global' };
    state.requests.push({ api: 'anthropic', batch, body, usage, usd: charge(state.bill, price, tokens, batch) });
    lookup.publish();
    return {
      id: randomId('msg'),
      type: 'message',
      role: 'assistant',
      model: request.model,
      content: [...(thinks ? [thinkingBlock(prompt)] : []), ...content.map((block) => wireBlock(state, block, thinks))],
      stop_reason: stopReason,
      stop_sequence: null,
      stop_details: stopReason === 'refusal' ? { type: 'refusal', category: null, explanation: null } : null,
      usage,
    };
  };
}
