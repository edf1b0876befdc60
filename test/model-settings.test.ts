import { describe, expect, test } from 'vitest';
import { remedyFor } from '../runtime/model/flaws.js';
import { PRICE_TABLE } from '../runtime/model/price-table.js';
import { costOf, findPrice } from '../runtime/model/prices.js';
import { checkClaude } from '../runtime/model/providers/anthropic-models.js';
import { checkSettings, paysForRegion, wireSettings } from '../runtime/model/providers/openai-models.js';
import { prefixOf } from '../runtime/model/request.js';
import { TruncationWatch } from '../runtime/model/truncation.js';

const gpt = (id, given) => ({ model: `openai/${id}`, maxTokens: 100, ...given });
const [OFF, WARM] = [{ thinking: 'disabled' }, { temperature: 0.3 }];

describe.each(['openai', 'local'])('on a server of the dialect %s', (dialect) => {
  test.each([
    ['gpt-4o-mini', { ...OFF, ...WARM }, undefined, WARM],
    ['gpt-5.1', WARM, undefined, WARM],
    ['gpt-5.2', { ...OFF, ...WARM }, 'none', WARM],
    ['gpt-5.4-nano-2026-03-17', { ...OFF, ...WARM }, 'none', WARM],
    ['gpt-5.4', { thinking: 'adaptive' }, 'medium', {}],
    ['gpt-6-luna', { ...OFF, ...WARM }, 'none', WARM],
    ['gpt-6-luna', { effort: 'max' }, 'max', {}],
  ])('%s takes %j', (id, given, effort, sampling) => {
    expect(checkSettings(gpt(id, given), dialect)).toBeUndefined();
    expect(wireSettings(gpt(id, given), dialect)).toEqual({ id, effort, sampling });
  });

  test.each([
    ['gpt-4o-mini', { effort: 'low' }, 'does not think. Remove "effort"'],
    ['gpt-4.1', { thinking: 'adaptive' }, 'does not think. Remove "thinking"'],
    ['gpt-5-mini', OFF, 'always thinks'],
    ['o4-mini', OFF, 'always thinks'],
    ['gpt-6.1-sol', OFF, 'always thinks'],
    ['gpt-6.2-sol', { ...OFF, ...WARM }, 'takes no temperature. Remove'],
    ['gpt-5.1', { effort: 'xhigh' }, 'one of low, medium, high.'],
    ['gpt-5.4', { effort: 'low', ...WARM }, 'or set "thinking: disabled"'],
    ['gpt-5.5', WARM, 'while it thinks'],
  ])('%s is refused %j', (id, given, words) => {
    expect(checkSettings(gpt(id, given), dialect)).toContain(words);
  });
});

test('Claude Sonnet 5.5 can go without thinking up to the effort high', () => {
  const at = (effort) => checkClaude({ model: 'anthropic/claude-sonnet-5-5', maxTokens: 100, ...OFF, effort });
  expect([at('high'), at('xhigh')]).toEqual([undefined, expect.stringContaining('must think at effort xhigh')]);
});

test.each([
  ['gpt-4o', 13.75],
  ['gpt-4o-2024-08-06', 13.75],
  ['gpt-4o-2024-05-13', 25],
  ['gpt-4.1-nano', 0.525],
  ['gpt-5.4-nano', 1.47],
])('a million tokens each of input, cached input and output cost %s $%d', (id, usd) => {
  const usage = { input: 1e6, cacheRead: 1e6, output: 1e6 };
  expect(costOf(usage, findPrice(PRICE_TABLE, `openai/${id}`), false)).toBeCloseTo(usd, 9);
});

test("only a recent model at one of OpenAI's regional addresses costs more", () => {
  const at = (host) => ['gpt-4.1', 'gpt-5.4'].map((id) => paysForRegion(id, `https://${host}/v1`));
  expect([at('eu.api.openai.com'), at('api.openai.com')]).toEqual([
    [false, true],
    [false, false],
  ]);
});

test.each([
  ['shorter', 10, undefined],
  ['as long', 3000, 'truncated'],
  ['longer', 4000, 'truncated'],
])('fewer tokens a turn later, with a schema that is %s', (_, length, kind) => {
  const watch = new TruncationWatch();
  const asking = (size, ...texts) => ({
    settings: gpt('qwen3', { calling: 'json' }),
    prefix: prefixOf([], 'Be brief.'),
    turns: texts.map((content) => ({ role: 'user', content })),
    schema: { description: 'x'.repeat(size) },
  });
  expect(watch.check(asking(3000, 'Act.'), 3000)).toBeUndefined();
  expect(watch.check(asking(length, 'Act.', 'Now write your memory.'), 2300)?.kind).toBe(kind);
});

test('a pause advises only what the model takes, and what reaches whoever asked', () => {
  const advice = (model, agent) => remedyFor('unfit', model, { agent, purpose: 'act' });
  expect(advice('anthropic/claude-haiku-5-5', 'ada')).toBe('Choose a stronger model with --model.');
  expect(advice('openai/qwen3', 'ada')).toContain("--with 'calling: json'");
  expect(advice('openai/qwen3', 'Moderator 1a2b')).toContain("--with 'officials: {calling: json}'");
});
