import type { Reader } from '../../agents/kit/context.js';
import { offlineEmbedding } from '../../agents/offline/embedding.js';
import type { ModelAsk } from '../../agents/session.js';
import { textHash } from '../../runtime/hash.js';
import { embeddingReply, embeddingRequest } from '../../runtime/model/embedding.js';
import { textOf } from '../../runtime/model/request.js';
import { embedderOf } from '../scenarios/scenario.js';
import { answerRound } from './asking.js';
import type { Period } from './period.js';
import type { World } from './world.js';

/** Embeds the texts that features need for these readers, and that the run has not embedded yet. */
export async function embed(period: Period, readers: readonly Reader[]): Promise<void> {
  const { platform, world, engine, tick } = period;
  const texts = new Set<string>();
  for (const feature of platform.features)
    for (const text of feature.embeds?.(period.contextOf(feature.name), readers) ?? [])
      if (!world.embeddings.has(textHash(text))) texts.add(text);
  if (texts.size === 0) return;
  const model = embedderOf(platform.scenario);
  if (!model) throw new RangeError('A feature embeds texts, and the scenario names no "embedder".');
  const askers = [...texts].map((text) => {
    const ask: ModelAsk = { type: 'model', purpose: 'embed', request: embeddingRequest(model, text) };
    // Its name holds a space, as an official's does.
    return {
      name: `Embedder ${textHash(text).slice(0, 8)}`,
      calls: 0,
      ask,
      text,
      offline: () => embeddingReply(offlineEmbedding(text)),
    };
  });
  for (const [{ text }, { content }] of await answerRound(engine.gateway, tick, askers))
    period.record({ type: 'embedded', text: textHash(text), vector: textOf(content) });
}

/** The sums are of whole numbers, and so are exact on every machine. */
export function similarity({ embeddings }: World, one: string, other: string): number {
  const [left, right] = [embeddings.get(textHash(one)), embeddings.get(textHash(other))];
  if (!left || left.length !== right?.length) return 0;
  let [product, leftSize, rightSize] = [0, 0, 0];
  for (let index = 0; index < left.length; index++) {
    const [a = 0, b = 0] = [left[index], right[index]];
    product += a * b;
    leftSize += a * a;
    rightSize += b * b;
  }
  return product === 0 ? 0 : product / Math.sqrt(leftSize * rightSize);
}
