import { refuse } from './errors.js';
import { digest } from './ids.js';
import type { PromptPrefix } from './prompt.js';

// A signature holds no secret, so that a conversation can be resumed against a second server.
const sign = (before: PromptPrefix | undefined, thinking: string) => digest('signature', before?.hash, thinking);

export const thinkingBlock = (prompt: PromptPrefix) => ({
  type: 'thinking',
  thinking: '',
  signature: sign(prompt, ''),
});

/** Stripping every thinking block is allowed. Once one is kept, all later ones must be kept too. */
export function checkThinkingBlocks(prefixes: PromptPrefix[], reasonedCalls: Set<string>) {
  let keptAny = false;
  let keptThisTurn = false;
  for (const [index, { block }] of prefixes.entries()) {
    if (block?.type === 'thinking') {
      if (block.signature !== sign(prefixes[index - 1], block.thinking)) {
        refuse('messages: Invalid signature in thinking block: it was altered or moved, or earlier content changed');
      }
      keptAny = true;
      keptThisTurn = true;
    } else if (block?.type === 'tool_result') {
      keptThisTurn = false;
    } else if (block?.type === 'tool_use' && keptAny && !keptThisTurn && reasonedCalls.has(block.id)) {
      refuse(`messages: the thinking block before ${block.id} was dropped`);
    }
  }
}
