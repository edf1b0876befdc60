import type { Gate } from './gate.js';
import { keywordsOf } from './repetitive-title.js';

const MOST_OVERLAP = 0.6;

/** The share is of the draft's own keywords, so that a sentence copied out of a long source still counts in full. */
export const restatement: Gate = ({ body, source }) => {
  if (!source) return undefined;
  const ours = [...keywordsOf(body)];
  const theirs = keywordsOf(source);
  const shared = ours.filter((word) => theirs.has(word)).length;
  if (shared === 0 || shared / ours.length <= MOST_OVERLAP) return undefined;
  return `${shared} of its ${ours.length} keywords come from the text that it answers. Say what that text does not.`;
};
