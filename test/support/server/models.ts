import { refuse } from './errors.js';

/** USD per million tokens. */
export type Price = { input: number; output: number; read: number };

export type ClaudeModel = {
  price: Price;
  priceOver100k?: Price;
  minCacheable: number;
  thinking: string[];
  forcedChoice: boolean;
  prefill?: boolean;
  /** Where it does not take them all. */
  efforts?: string[];
};

const ALWAYS_THINKS = { thinking: ['adaptive'], forcedChoice: false };
const ADAPTIVE = { thinking: ['adaptive', 'disabled'], forcedChoice: true };
const V4_6 = {
  thinking: ['adaptive', 'enabled', 'disabled'],
  forcedChoice: true,
  efforts: ['low', 'medium', 'high', 'max'],
};
const V4_5 = {
  thinking: ['enabled', 'disabled'],
  forcedChoice: true,
  prefill: true,
  efforts: ['low', 'medium', 'high'],
};

const priced = (input: number, output: number, read: number, minCacheable: number) => ({
  price: { input, output, read },
  minCacheable,
});

// The 5.6 models' cache prices and minimums are assumed to match their 5.5 counterparts.
const MODELS = new Map<string, ClaudeModel>(
  Object.entries({
    'claude-haiku-5-5': {
      ...priced(0.1, 0.5, 0.01, 512),
      ...ADAPTIVE,
      priceOver100k: { input: 0.5, output: 2.5, read: 0.05 },
    },
    'claude-haiku-4-5': { ...priced(1, 5, 0.1, 4096), ...V4_5, efforts: [] },
    'claude-sonnet-5-6': { ...priced(2, 10, 0.1, 512), ...ALWAYS_THINKS },
    'claude-sonnet-5-5': { ...priced(2, 10, 0.1, 512), ...ALWAYS_THINKS, thinking: ['adaptive', 'between_tools'] },
    'claude-sonnet-5': { ...priced(2, 10, 0.2, 1024), ...ADAPTIVE },
    'claude-sonnet-4-6': { ...priced(3, 15, 0.3, 1024), ...V4_6 },
    'claude-opus-5-6': { ...priced(4, 20, 0.2, 512), ...ALWAYS_THINKS },
    'claude-opus-5-5': { ...priced(4, 20, 0.2, 512), ...ALWAYS_THINKS },
    'claude-opus-5': { ...priced(5, 25, 0.5, 512), ...ADAPTIVE },
    'claude-opus-4-8': { ...priced(5, 25, 0.5, 1024), ...ADAPTIVE },
    'claude-opus-4-7': { ...priced(5, 25, 0.5, 2048), ...ADAPTIVE },
    'claude-opus-4-6': { ...priced(5, 25, 0.5, 4096), ...V4_6 },
    'claude-opus-4-5': { ...priced(5, 25, 0.5, 4096), ...V4_5 },
    'claude-fable-5-2': { ...priced(8, 40, 0.2, 512), ...ALWAYS_THINKS },
    'claude-fable-5-1': { ...priced(10, 50, 0.25, 512), ...ALWAYS_THINKS },
    'claude-fable-5': { ...priced(10, 50, 1, 512), ...ALWAYS_THINKS, forcedChoice: true },
  }),
);

const DATED = new Map([
  ['claude-haiku-4-5-20251001', 'claude-haiku-4-5'],
  ['claude-opus-4-5-20251101', 'claude-opus-4-5'],
]);

/** Any other model costs what `gpt-5-mini` does. */
export const chatPrice = (id: string): Price =>
  id === 'gpt-6-luna' ? { input: 0.1, output: 0.5, read: 0.01 } : { input: 0.25, output: 2, read: 0.025 };

export function claudeModel(id: string): ClaudeModel {
  return MODELS.get(DATED.get(id) ?? id) ?? refuse(`model: ${id}`, 404);
}
