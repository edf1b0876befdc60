import { keywordsOf, overlap } from '../../runtime/keywords.js';
import type { Gate } from './gate.js';

const MOST_OVERLAP = 0.6;

/** The share is of the draft's own keywords, so that a sentence copied out of a long source still counts in full. */
export const restatement: Gate = ({ body, source }) => {
  if (!source) return undefined;
  const ours = keywordsOf(body);
  const shared = overlap(ours, keywordsOf(source));
  if (shared === 0 || shared / ours.size <= MOST_OVERLAP) return undefined;
  return `${shared} of its ${ours.size} keywords come from the text that it answers. Say what that text does not.`;
};
