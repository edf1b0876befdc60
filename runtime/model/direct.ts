import { Pause } from '../errors.js';
import { type Account, costRecord, type Order, worstCase } from './account.js';
import { withRollingMarks } from './marks.js';
import { ProviderError } from './provider.js';

/** Sends one request: throttled, retried, and with the worst case of each attempt held against the budget. */
export async function sendDirect(account: Account, order: Order): Promise<void> {
  const { provider, throttle, budget, ledger } = account;
  const { model } = order.request.settings;
  const usd = worstCase(account, order, false);
  const attempt = () =>
    budget.within(usd, async (hold) => {
      const completion = await provider.complete(withRollingMarks(order.request, '5m')).catch((error) => {
        const isUnbilled = error instanceof Pause || (error instanceof ProviderError && !error.details.mayBeBilled);
        if (isUnbilled) ledger.release(hold);
        throw error;
      });
      const cost = costRecord(account, model, completion, false);
      account.accept(order.key, cost, completion, order);
      // With no usage in the reply, the worst case is all that is known of its cost.
      if (cost.usd !== null || hold.usd === 0) ledger.release(hold);
    });
  try {
    await throttle.run(attempt, () => budget.shortOf(usd));
  } catch (error) {
    if (!(error instanceof ProviderError)) throw error;
    account.reject(order.key, model, error.message);
  }
}
