import type { CacheUse } from './cache.js';
import type { Price } from './models.js';

export type Bill = {
  usd: number;
  inputUsd: number;
  /** What the same input would cost at list price, with no cache and no batch. */
  uncachedInputUsd: number;
};

/** `prompt` counts all input, cached or not. */
export type Tokens = CacheUse & { prompt: number; output: number; searches?: number };

const USD_PER_SEARCH = 0.01;

export const countTokens = (text: string) => Math.ceil(Buffer.byteLength(text) / 4);

export const freshTokens = ({ prompt, read, write5m, write1h }: Tokens) => prompt - read - write5m - write1h;

/** Adds one request to the bill and returns its cost. */
export function charge(bill: Bill, price: Price, tokens: Tokens, batch: boolean): number {
  const perToken = (batch ? 0.5 : 1) / 1e6;
  const unread = freshTokens(tokens) + 1.25 * tokens.write5m + 2 * tokens.write1h;
  const inputUsd = (unread * price.input + tokens.read * price.read) * perToken;
  const usd = inputUsd + tokens.output * price.output * perToken + (tokens.searches ?? 0) * USD_PER_SEARCH;
  bill.usd += usd;
  bill.inputUsd += inputUsd;
  bill.uncachedInputUsd += (tokens.prompt * price.input) / 1e6;
  return usd;
}
