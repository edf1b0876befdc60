import { quoted } from '../prompt/quote.js';
import type { Gate } from './gate.js';
import { phraseFinder } from './phrases.js';
import { say } from './wording.js';

const stockPhraseIn = phraseFinder([
  '(?:great|excellent|nice|awesome|fantastic|insightful) (?:points?|post|article|read|write ?up|insights?|question)',
  'good (?:points?|post|article)',
  'i (?:(?:totally|completely|fully|absolutely) )?agree',
  '(?:totally|completely|absolutely) agree',
  "(?:couldn't|could not|can't) agree more",
  '(?:thanks|thank you) for (?:sharing|posting)',
  'spot on',
  'well said',
  'so true',
  'love this',
  'nailed it',
  'this resonates',
  'very insightful',
  'food for thought',
  'came here to say this',
  'keep up the (?:good|great) work',
  "you(?:'re| are) absolutely right",
]);

export const filler: Gate = ({ body }, context) => {
  const phrase = stockPhraseIn(body);
  return phrase && say.filler(context, { phrase: quoted(phrase, 40) });
};
