import type { Price } from './prices.js';

export const PRICES_DATE = '2026-12-25';

/** Writes cost 1.25 and 2 times the input price on every Claude model. Reads differ from model to model. */
function claude(input: number, output: number, cacheRead: number, minimumCached?: number): Price {
  return { input, output, cacheRead, cacheWrite5m: input * 1.25, cacheWrite1h: input * 2, minimumCached };
}

/** The rate for long prompts, of those models from GPT-5.4 on that take one. */
const GPT_LONG = { above: 272_000, times: 2, outputTimes: 1.5 };

/** From GPT-5.6 on, a write costs 1.25 times the input price, for the one lifetime that Stoa asks for. */
function gpt(input: number, output: number, cacheRead: number): Price {
  const write = input * 1.25;
  return { input, output, cacheRead, cacheWrite5m: write, cacheWrite1h: write, minimumCached: 1024, long: GPT_LONG };
}

/**
 * US dollars for a million tokens. The sources are these:
 *
 * - Claude: Anthropic's pricing pages, as of December 2026. The cache prices of Sonnet 5.6 and Opus 5.6 are unverified,
 *   and inferred from a reseller's.
 * - OpenAI's models up to the `gpt-5.6` family, and its embedding models: the copy of OpenAI's pricing page in the
 *   repository `llms-txt-archive/openai-platform`, from the summer of 2026.
 * - `gpt-5.6-sol` and its alias `gpt-5.6`: the price before a promotion of $4 and $20, which was to end in November
 *   2026. What came after is unverified, and the higher price keeps a budget safe.
 * - The `gpt-6` families: third parties' copies of OpenAI's pricing page, from October and November 2026.
 *
 * Models that have been shut down, as `gpt-5` and `o3` were due to be in December 2026, keep a price because stored runs
 * name them.
 */
export const PRICE_TABLE: Record<string, Price> = {
  'anthropic/claude-haiku-5-5': { ...claude(0.1, 0.5, 0.01, 512), long: { above: 100_000, times: 5 } },
  'anthropic/claude-haiku-4-5': claude(1, 5, 0.1, 4096),
  'anthropic/claude-sonnet-5-6': claude(2, 10, 0.1),
  'anthropic/claude-sonnet-5-5': claude(2, 10, 0.1, 512),
  'anthropic/claude-sonnet-5': claude(2, 10, 0.2, 1024),
  'anthropic/claude-sonnet-4-6': claude(3, 15, 0.3, 1024),
  'anthropic/claude-opus-5-6': claude(4, 20, 0.2),
  'anthropic/claude-opus-5-5': claude(4, 20, 0.2, 512),
  'anthropic/claude-opus-5': claude(5, 25, 0.5, 512),
  'anthropic/claude-opus-4-8': claude(5, 25, 0.5, 1024),
  'anthropic/claude-opus-4-7': claude(5, 25, 0.5, 2048),
  'anthropic/claude-opus-4-6': claude(5, 25, 0.5, 4096),
  'anthropic/claude-opus-4-5': claude(5, 25, 0.5, 4096),
  'anthropic/claude-fable-5-2': claude(8, 40, 0.2, 512),
  'anthropic/claude-fable-5-1': claude(10, 50, 0.25, 512),
  'anthropic/claude-fable-5': claude(10, 50, 1, 512),
  'openai/gpt-6.2-astra': gpt(8, 40, 0.4),
  'openai/gpt-6.2-sol': gpt(2, 10, 0.1),
  'openai/gpt-6.1-sol': gpt(2, 10, 0.1),
  'openai/gpt-6.1-terra': gpt(1, 5, 0.05),
  'openai/gpt-6-astra': gpt(10, 50, 1),
  'openai/gpt-6-sol': gpt(2, 10, 0.2),
  'openai/gpt-6-luna': gpt(0.1, 0.5, 0.01),
  'openai/gpt-5.6': gpt(5, 30, 0.5),
  'openai/gpt-5.6-sol': gpt(5, 30, 0.5),
  'openai/gpt-5.6-terra': gpt(2, 12, 0.2),
  'openai/gpt-5.6-luna': gpt(0.2, 1.2, 0.02),
  'openai/gpt-5.5': { input: 5, output: 30, cacheRead: 0.5, long: GPT_LONG },
  'openai/gpt-5.4': { input: 2.5, output: 15, cacheRead: 0.25, long: GPT_LONG },
  'openai/gpt-5.4-mini': { input: 0.75, output: 4.5, cacheRead: 0.075 },
  'openai/gpt-5.4-nano': { input: 0.2, output: 1.25, cacheRead: 0.02 },
  'openai/gpt-5.2': { input: 1.75, output: 14, cacheRead: 0.175 },
  'openai/gpt-5.1': { input: 1.25, output: 10, cacheRead: 0.125 },
  'openai/gpt-5': { input: 1.25, output: 10, cacheRead: 0.125 },
  'openai/gpt-5-mini': { input: 0.25, output: 2, cacheRead: 0.025 },
  'openai/gpt-5-nano': { input: 0.05, output: 0.4, cacheRead: 0.005 },
  'openai/gpt-4.1': { input: 2, output: 8, cacheRead: 0.5 },
  'openai/gpt-4.1-mini': { input: 0.4, output: 1.6, cacheRead: 0.1 },
  'openai/gpt-4.1-nano': { input: 0.1, output: 0.4, cacheRead: 0.025 },
  'openai/gpt-4o': { input: 2.5, output: 10, cacheRead: 1.25 },
  // This one snapshot costs more than the undated name, whose price it would otherwise get.
  'openai/gpt-4o-2024-05-13': { input: 5, output: 15 },
  'openai/gpt-4o-mini': { input: 0.15, output: 0.6, cacheRead: 0.075 },
  'openai/gpt-3.5-turbo': { input: 0.5, output: 1.5 },
  'openai/text-embedding-ada-002': { input: 0.1, output: 0 },
  'openai/text-embedding-3-small': { input: 0.02, output: 0 },
  'openai/text-embedding-3-large': { input: 0.13, output: 0 },
  'openai/o4-mini': { input: 1.1, output: 4.4, cacheRead: 0.275 },
  'openai/o3-mini': { input: 1.1, output: 4.4, cacheRead: 0.55 },
  'openai/o3': { input: 2, output: 8, cacheRead: 0.5 },
};
