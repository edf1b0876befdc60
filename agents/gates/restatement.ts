import { keywordsOf, overlap } from '../../runtime/keywords.js';
import type { Gate } from './gate.js';
import { say } from './wording.js';

const MOST_OVERLAP = 0.6;

/** The share is of the draft's own keywords, so that a sentence copied out of a long source still counts in full. */
export const restatement: Gate = ({ body, source }, context) => {
  if (!source) return undefined;
  const ours = keywordsOf(body);
  const shared = overlap(ours, keywordsOf(source));
  if (shared === 0 || shared / ours.size <= MOST_OVERLAP) return undefined;
  return say.restatement(context, { shared, all: ours.size });
};
