import { z } from 'zod';
import { inputTokens, type Usage } from './provider.js';
import type { ModelRequest } from './request.js';

/** One web search: its fee, and an allowance for its results, whose size no request can bound. */
const SEARCH = { usd: 0.01, tokens: 64_000 };

const rate = z.number().min(0);

export const priceSchema = z.strictObject({
  input: rate,
  output: rate,
  cacheRead: rate.optional(),
  cacheWrite5m: rate.optional(),
  cacheWrite1h: rate.optional(),
  /** A shorter prompt is never cached. */
  minimumCached: z.int().min(0).optional(),
  /** A prompt of more than `above` tokens costs `times` as much, output and all. */
  long: z.strictObject({ above: z.int().min(0), times: z.number().min(1) }).optional(),
});

/** US dollars for a million tokens. A read that is not priced costs as much as input; writes cost 1.25 and 2 times that. */
export type Price = z.infer<typeof priceSchema>;
export type Prices = Record<string, Price>;

/** A dated id, such as `claude-haiku-4-5-20251001`, has the price of the undated one. */
export function findPrice(prices: Prices, model: string): Price | undefined {
  const name = [model, model.replace(/-(\d{8}|\d{4}-\d\d-\d\d)$/, '')].find((key) => Object.hasOwn(prices, key));
  return name === undefined ? undefined : prices[name];
}

function ratesOf({ input, output, cacheRead = input, cacheWrite5m = input * 1.25, cacheWrite1h = input * 2 }: Price) {
  return { input, output, cacheRead, cacheWrite5m, cacheWrite1h };
}

function scale(price: Price, promptTokens: number, batch: boolean): number {
  return ((price.long && promptTokens > price.long.above ? price.long.times : 1) * (batch ? 0.5 : 1)) / 1e6;
}

export function costOf(usage: Usage, price: Price, batch: boolean): number {
  const rates = Object.entries(ratesOf(price)) as [keyof Usage, number][];
  return (
    rates.reduce((sum, [kind, rate]) => sum + (usage[kind] ?? 0) * rate, 0) * scale(price, inputTokens(usage), batch) +
    (usage.searches ?? 0) * SEARCH.usd
  );
}

/** What the same call would have cost with no cache and no batch. */
export function listCostOf(usage: Usage, price: Price): number {
  return costOf({ input: inputTokens(usage), output: usage.output, searches: usage.searches }, price, false);
}

/** Room for the provider's own framing of tools and turns. */
const FRAMING_TOKENS = 1024;

export function bytesOf({ prefix, turns }: ModelRequest): number {
  return Buffer.byteLength(JSON.stringify([prefix.tools, prefix.system, turns]));
}

/**
 * No reply to this request can cost more. A token is at least one byte; hidden thinking in an earlier turn
 * may be as long as that turn was allowed to be; and all input may be written to the cache at the dearest rate.
 */
export function worstCaseOf(request: ModelRequest, price: Price, batch: boolean): number {
  const { maxTokens, webSearch } = request.settings;
  const thoughts = request.turns.filter(
    (turn) => turn.role === 'assistant' && turn.content.some((block) => block.type === 'opaque'),
  );
  const tokens = bytesOf(request) + FRAMING_TOKENS + thoughts.length * maxTokens + (webSearch ? SEARCH.tokens : 0);
  const { output, ...inputs } = ratesOf(price);
  return (
    (tokens * Math.max(...Object.values(inputs)) + maxTokens * output) * scale(price, tokens, batch) +
    (webSearch ? SEARCH.usd : 0)
  );
}

/** Cents, or two significant digits where that says more: `$1.25`, `$0.0042`. */
export function dollars(usd: number): string {
  return `$${usd.toFixed(usd > 0 ? Math.min(8, Math.max(2, 1 - Math.floor(Math.log10(usd)))) : 2)}`;
}

/** A sum without the noise of floating-point addition. */
export function exact(usd: number): number {
  return Number(usd.toFixed(10));
}
