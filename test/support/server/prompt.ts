import { countTokens } from './billing.js';
import type { Prefix, Ttl } from './cache.js';
import { refuse } from './errors.js';
import { digest } from './ids.js';
import type { Block, MessageRequest, Tool } from './message-shape.js';
import { blockTokens } from './script.js';

/** `hash` covers content alone. The cache `key` adds the model and the settings that invalidate an entry. */
export type PromptPrefix = Prefix & { hash: string; block?: Block };

type Mark = { ttl?: Ttl } | null | undefined;

export const resultText = (block: Block & { type: 'tool_result' }) =>
  (block.content ?? []).map(({ text }) => text).join('\n');

/** What the model sees of a block: marks and optional fields can change without counting as an edit. */
function identity(block: Block): unknown[] {
  switch (block.type) {
    case 'text':
      return [block.text];
    case 'thinking':
      return [block.thinking, block.signature];
    case 'tool_result':
      return [block.tool_use_id, resultText(block), block.is_error ?? false];
    case 'web_search_tool_result':
      return [block.tool_use_id, block.content];
    default:
      return [block.id, block.name, block.input];
  }
}

function tokensOf(block: Block): number {
  if (block.type === 'thinking') return countTokens(block.thinking);
  return block.type === 'tool_result' ? countTokens(resultText(block)) : blockTokens(block);
}

function marksOf(block: Block): Mark[] {
  if (block.type === 'thinking') return [];
  const inner = block.type === 'tool_result' ? (block.content ?? []) : [];
  return [...inner.map(({ cache_control }) => cache_control), block.cache_control];
}

const toolText = (tool: Tool) => JSON.stringify({ ...tool, cache_control: undefined });

function checkBreakpoints(ttls: Ttl[]) {
  if (ttls.length > 4) refuse(`A maximum of 4 blocks with cache_control may be provided. Found ${ttls.length}.`);
  if (ttls.includes('5m') && ttls.indexOf('5m') < ttls.lastIndexOf('1h')) {
    refuse('cache_control: a 1h breakpoint must not come after a 5m breakpoint');
  }
}

/** One prefix for each block, in the order the model reads them: tools, system, messages. */
export function layOut(request: MessageRequest): PromptPrefix[] {
  const { model, output_config, speed, tool_choice = { type: 'auto' }, thinking } = request;
  const toolScope = digest(model, output_config?.format);
  const systemScope = digest(toolScope, speed ?? 'standard');
  const messageScope = digest(systemScope, tool_choice, thinking, output_config?.effort);
  const prefixes: PromptPrefix[] = [];
  const ttls: Ttl[] = [];

  function mark(prefix: PromptPrefix | undefined, control: Mark) {
    if (!prefix || !control) return;
    prefix.mark = control.ttl ?? '5m';
    ttls.push(prefix.mark);
  }

  function append(scope: string, content: unknown[], tokens: number, marks: Mark[], block?: Block) {
    const last = prefixes.at(-1);
    const hash = digest(last?.hash, ...content);
    const grouped = (block?.type === 'tool_use' || block?.type === 'tool_result') && block.type === last?.block?.type;
    const position = (last?.position ?? 0) + (grouped ? 0 : 1);
    const prefix = { hash, key: scope + hash, tokens: (last?.tokens ?? 0) + tokens, position, block };
    prefixes.push(prefix);
    for (const control of marks) mark(prefix, control);
  }

  for (const tool of request.tools ?? []) {
    const text = toolText(tool);
    append(toolScope, ['tool', text], countTokens(text), [tool.cache_control]);
  }
  for (const { text, cache_control } of request.system ?? []) {
    append(systemScope, ['system', text], countTokens(text), [cache_control]);
  }
  for (const { role, content } of request.messages) {
    for (const block of content) {
      append(messageScope, [role, block.type, ...identity(block)], tokensOf(block), marksOf(block), block);
    }
  }
  const lastCacheable = prefixes.findLast(({ block }) => block?.type !== 'thinking');
  mark(lastCacheable, request.cache_control);
  checkBreakpoints(ttls);
  return prefixes;
}
