import type { Budget } from './budget.js';
import type { Ledger } from './ledger.js';
import { costOf, findPrice, listCostOf, type Prices, worstCaseOf } from './prices.js';
import type { Completion, Provider } from './provider.js';
import type { ModelCall } from './request.js';
import type { Cost } from './spend.js';
import type { TapeKey } from './tape.js';
import type { Throttle } from './throttle.js';

/** A call that the tape could not answer. */
export interface Order extends ModelCall {
  key: TapeKey;
}

/** What the direct and the batch way of sending both work with. */
export interface Account {
  name: string;
  provider: Provider;
  throttle: Throttle;
  budget: Budget;
  ledger: Ledger;
  prices: Prices;
  halt: AbortSignal;
  /** Puts a reply on the tape. `call` is absent for an item of a batch that an earlier process submitted. */
  accept(key: TapeKey, cost: Cost, completion: Completion, call?: ModelCall): void;
  /** Makes an error the reply to its one request. */
  reject(key: TapeKey, model: string, message: string): void;
}

export function worstCase({ prices }: Account, { request }: ModelCall, batch: boolean): number {
  const price = findPrice(prices, request.settings.model);
  return price ? worstCaseOf(request, price, batch) : 0;
}

export function costRecord({ prices }: Account, model: string, completion: Completion, batch: boolean): Cost {
  const { usage, served } = completion;
  const price = findPrice(prices, model);
  const priced = price && usage && { usd: costOf(usage, price, batch), listUsd: listCostOf(usage, price) };
  const isFree = price?.input === 0 && price.output === 0;
  const usd = completion.usd ?? priced?.usd ?? (isFree ? 0 : null);
  return { model, served, usage, ...priced, usd, ...(batch && { batch }) };
}
