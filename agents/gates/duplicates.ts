import { quoted } from '../prompt/quote.js';
import type { Gate } from './gate.js';
import { similarity, trigramsOf } from './trigrams.js';
import { say } from './wording.js';

export const exactDuplicate: Gate = ({ body }, context) =>
  context.hasPublished(body) ? say.exactDuplicate(context) : undefined;

export const nearDuplicate: Gate = ({ body }, context) => {
  const ours = trigramsOf(body);
  const threshold = context.nearDuplicate ?? 0.6;
  const twin = context.earlierPosts?.().find((post) => similarity(ours, trigramsOf(post)) > threshold);
  return twin && say.nearDuplicate(context, { post: quoted(twin, 80) });
};
