import { clip } from '../text.js';
import { type Completion, type Provider, ProviderError } from './provider.js';
import { type ModelRequest, type ModelSettings, prefixOf, type Reply } from './request.js';

/** Characters of a text that are embedded. Small models read about this many. */
const EMBEDDED = 1500;
const NO_PREFIX = { ...prefixOf([], ''), mark: undefined };

export const embeddingSettings = (model: string): ModelSettings => ({ model, maxTokens: 1, embeds: true });

/** An embedding is asked for as any reply is, so that it is taped, budgeted and retried in the same way. */
export function embeddingRequest(model: string, text: string): ModelRequest {
  return {
    settings: embeddingSettings(model),
    prefix: NO_PREFIX,
    turns: [{ role: 'user', content: clip(text, EMBEDDED) }],
  };
}

/** A signed byte for each dimension, in base 64. That is a tenth of the size, and moves a cosine by about 0.001. */
export function embeddingReply(vector: readonly number[]): Reply {
  const largest = vector.reduce((most, each) => Math.max(most, Math.abs(each)), 0) || 1;
  const bytes = Int8Array.from(vector, (each) => Math.round((127 * each) / largest));
  return { stop: 'end', content: [{ type: 'text', text: Buffer.from(bytes).toString('base64') }] };
}

export async function embedWith(provider: Provider, { settings, turns }: ModelRequest): Promise<Completion> {
  const { vector, ...rest } = (await provider.embed?.(String(turns[0]?.content), settings.model)) ?? {};
  const numbers = Array.from(vector ?? []);
  if (numbers.length > 0 && numbers.every(Number.isFinite)) return { ...rest, reply: embeddingReply(numbers) };
  throw new ProviderError('shape', 'vector: it must be a list of numbers', { mayBeBilled: true });
}
