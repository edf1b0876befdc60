import type { Block, Reply } from './request.js';

const OPEN = String.raw`<(?:think|thinking|thought|reasoning|seed:think)>|\[THINK\]|◁think▷|<\|channel\|>analysis`;
const CLOSE = String.raw`</(?:think|thinking|thought|reasoning|seed:think)>|\[/THINK\]|◁/think▷|<\|channel\|>final<\|message\|>`;

/**
 * Thinking that is closed; or that opens the text and never ends; or that ends on a line of its own with no start,
 * since the chat template wrote the opening tag.
 */
const INLINE = new RegExp(
  String.raw`(?:${OPEN})(?:(?!${OPEN})[^])*?(?:${CLOSE})\s*|^\s*(?:${OPEN})[^]*|^(?:(?!${OPEN})[^])*?(?:${CLOSE})(?=\s*\n|\s*\{|\s*$)\s*`,
  'gi',
);

/** A reply with the thinking that its model wrote inline moved out of its text and its calls' arguments. */
export function withoutThinking(reply: Reply): Reply {
  const thoughts: string[] = [];
  const bare = (text: string) =>
    text.replace(INLINE, (thought) => {
      thoughts.push(thought.trim());
      return '';
    });
  const content = reply.content.map((block): Block => {
    if (block.type === 'text') return { ...block, text: bare(block.text) };
    if (block.type !== 'call' || typeof block.input !== 'object' || !block.input || Array.isArray(block.input))
      return block;
    const args = Object.entries(block.input).map(([key, value]) => [
      key,
      typeof value === 'string' ? bare(value) : value,
    ]);
    return { ...block, input: Object.fromEntries(args) };
  });
  return thoughts.length > 0 ? { ...reply, content, thinking: thoughts.join('\n') } : reply;
}
