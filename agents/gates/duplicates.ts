import { quoted } from '../prompt/quote.js';
import type { Gate } from './gate.js';
import { similarity, trigramsOf } from './trigrams.js';

export const exactDuplicate: Gate = ({ body }, context) =>
  context.hasPublished(body) ? 'You have already published exactly this text. Say something new.' : undefined;

export const nearDuplicate: Gate = ({ body }, context) => {
  const ours = trigramsOf(body);
  const threshold = context.nearDuplicate ?? 0.6;
  const twin = context.earlierPosts?.().find((post) => similarity(ours, trigramsOf(post)) > threshold);
  return twin && `This is too close to your earlier post ${quoted(twin, 80)}. Take another angle, in other words.`;
};
