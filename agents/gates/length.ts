import { createRequire } from 'node:module';
import { counted } from '../../runtime/text.js';
import { type Gate, kindOf } from './gate.js';

const SHORTEST = { post: 120, comment: 40, brief: 12 };
const HEAVIEST = 280;
/** The library's search for links takes quadratic time on some texts. */
const MOST_WEIGHED = 5000;

export const length: Gate = (draft) => {
  const isBrief = draft.style === 'one-liner' || draft.style === 'question';
  const least = isBrief ? SHORTEST.brief : kindOf(draft) === 'post' ? SHORTEST.post : SHORTEST.comment;
  const size = [...draft.body.trim()].length;
  if (size >= least) return undefined;
  return `This has ${counted(size, 'character')} and needs at least ${least}. Add something specific.`;
};

// The library and its polyfills are slow to load, and most runs have no use for them.
let twitterText: typeof import('twitter-text') | undefined;

export const weightedLength: Gate = ({ body }) => {
  if (body.length > MOST_WEIGHED) return `This is far over the limit of ${HEAVIEST} characters. Shorten it.`;
  twitterText ??= createRequire(import.meta.url)('twitter-text') as typeof import('twitter-text');
  const weight = twitterText.parseTweet(body).weightedLength;
  if (weight <= HEAVIEST) return undefined;
  return `This counts as ${weight} characters, and the limit is ${HEAVIEST}. A link counts 23 and an emoji 2. Shorten it.`;
};
