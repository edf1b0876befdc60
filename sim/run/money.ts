import { InputError } from '../../runtime/errors.js';
import type { Allowance } from '../../runtime/model/budget.js';
import { isLocal } from '../../runtime/model/local/names.js';
import { PRICE_TABLE } from '../../runtime/model/price-table.js';
import { findPrice, isCheaper, type Prices } from '../../runtime/model/prices.js';
import { splitModel } from '../../runtime/model/request.js';
import { counted, didYouMean, dollars } from '../../runtime/text.js';
import type { ProviderOptions } from './options.js';

export const DEFAULT_BUDGET_USD = 5;
const DEFAULT_MAX_CALLS = 1000;
/** This machine, or a private network. */
const NEARBY = /^(localhost|\[::1\]|(127|10|192\.168|172\.(1[6-9]|2\d|3[01]))(\.\d+)+|.*\.local)$/;

type Notice = (message: string) => void;

export interface Money {
  /** A budget that somebody set. */
  budgetUsd?: number;
  /** What a folder that goes on has kept. It may have come from anyone. */
  stored?: { prices: Prices };
}

/** The bundled table, under the prices that a folder has `stored`, under those that were `given` now. */
export function pricesFor(models: string[], given: Prices, notice?: Notice, stored: Prices = {}): Prices {
  // A price under a misspelt name would silently leave the bundled one in force.
  for (const [name, price] of Object.entries(given)) {
    if (Object.hasOwn(PRICE_TABLE, name) || models.some((model) => findPrice({ [name]: price }, model))) continue;
    const meant = models.find((model) => splitModel(model).id === name);
    const hint = meant ? ` Did you mean "${meant}"?` : didYouMean(name, models);
    if (hint) notice?.(`The price given for "${name}" fits no model of this run.${hint}`);
  }
  const prices: Prices = {};
  for (const model of models) {
    const [now, kept, bundled] = [given, stored, PRICE_TABLE].map((each) => findPrice(each, model));
    const isSuspect = !now && kept && bundled && isCheaper(kept, bundled);
    if (isSuspect)
      notice?.(
        `The folder's price for ${model} is below the bundled one, which holds. Give --prices FILE to use another.`,
      );
    else if (!now && kept && !bundled)
      notice?.(
        `The folder prices ${model} at ${dollars(kept.input)} in and ${dollars(kept.output)} out for a million tokens.`,
      );
    const price =
      now ?? (isSuspect ? bundled : kept) ?? bundled ?? (isLocal(model) ? { input: 0, output: 0 } : undefined);
    if (price) prices[model] = price;
  }
  return prices;
}

/** The limits on spending, said aloud. `hosted` are the providers that are reached over HTTP, and `urls` their addresses. */
export function allowanceFor(
  models: string[],
  prices: Prices,
  { budgetUsd: given, stored, hosted, urls }: Money & { hosted: string[]; urls: Map<string, string> },
  { maxCalls, onNotice }: ProviderOptions,
): Allowance {
  // Under a budget, one call is enough to learn that a server reports no cost.
  const allowance = {
    budgetUsd: given ?? DEFAULT_BUDGET_USD,
    maxCalls: maxCalls ?? (given === undefined ? DEFAULT_MAX_CALLS : 1),
  };
  for (const model of models.filter((each) => !findPrice(prices, each))) {
    const { provider } = splitModel(model);
    const url = provider === 'openai' && urls.get(provider);
    const mayBeFree =
      !hosted.includes(provider) || (url && NEARBY.test(new URL(url).hostname) && !/\/(gpt-|o\d)/.test(model));
    const remedy =
      `Give its price with --prices FILE, as "${model}: {input: IN, output: OUT}" in dollars for a million tokens` +
      (mayBeFree ? ' (0 and 0, only if it runs on your own machine)' : '');
    if (given !== undefined && !stored && provider !== 'openrouter' && maxCalls === undefined) {
      const near = didYouMean(
        model,
        Object.keys(PRICE_TABLE).filter((each) => splitModel(each).provider === provider),
      );
      throw new InputError(
        `${model} has no known price, so it cannot run under a budget.${near} ${remedy}, or drop the budget.`,
      );
    }
    const otherwise = hosted.includes(provider)
      ? `the run pauses after ${counted(allowance.maxCalls, 'call')} (--max-calls)`
      : 'nothing limits its calls';
    onNotice?.(
      `${model} has no known price. The budget of ${dollars(allowance.budgetUsd)} holds on the cost that it reports; if it reports none, ${otherwise}. ${remedy}.`,
    );
  }
  const isPaid = models.some((model) => Object.values(findPrice(prices, model) ?? {}).some((rate) => rate !== 0));
  if (isPaid && given !== undefined) onNotice?.(`Budget: ${dollars(given)}.`);
  else if (isPaid)
    onNotice?.(
      `No budget was given, so the default of ${dollars(DEFAULT_BUDGET_USD)} holds. Set another with --budget.`,
    );
  return allowance;
}
