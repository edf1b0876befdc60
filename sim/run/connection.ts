import { InputError } from '../../runtime/errors.js';
import { isLocal } from '../../runtime/model/local/names.js';
import { checkLocal, connectLocal } from '../../runtime/model/local/provider.js';
import { PRICE_TABLE } from '../../runtime/model/price-table.js';
import { dollars, findPrice, type Prices } from '../../runtime/model/prices.js';
import type { Provider } from '../../runtime/model/provider.js';
import { connect, HOSTED_PROVIDERS, isHosted } from '../../runtime/model/providers/connect.js';
import type { RemoteSettings } from '../../runtime/model/remote.js';
import { splitModel } from '../../runtime/model/request.js';
import { didYouMean } from '../../runtime/text.js';
import { settingsOf } from '../scenarios/scenario.js';
import type { ProviderOptions } from './options.js';
import type { Extensions } from './plugins.js';

export const DEFAULT_BUDGET_USD = 5;
export const DEFAULT_CONCURRENCY = 8;

/** A cohort, or another user of a model, which has the `place` where its model was chosen. */
type Caller = Parameters<typeof settingsOf>[0] & { name: string; place?: string };

const placeOf = ({ name, place }: Caller) => place ?? `cohort "${name}"`;

export function remoteCohorts<Each extends Caller>(cohorts: Each[]): Each[] {
  return cohorts.filter(({ model }) => model !== 'offline');
}

/** Throws unless some provider could serve each cohort's model. No key is needed for this. */
export function checkModels(cohorts: Caller[], own: Record<string, Provider>): void {
  for (const cohort of remoteCohorts(cohorts)) {
    const { model } = cohort;
    const { provider, id } = splitModel(model);
    if (Object.hasOwn(own, provider) || (isHosted(provider) && id) || isLocal(model)) continue;
    const known = ['offline', 'local', ...Object.keys(own), ...Object.keys(PRICE_TABLE)];
    const withProvider = known.find((each) => splitModel(each).id === model);
    throw new InputError(
      `${placeOf(cohort)}: there is no model "${model}".${withProvider ? ` Did you mean "${withProvider}"?` : didYouMean(model, known)} ` +
        `Use offline, local, ${HOSTED_PROVIDERS.map((each) => `${each}/ID`).join(', ')}, or one from --plugin.`,
    );
  }
}

/** By provider. An address with no provider in front of it serves all that have none of their own. */
function addresses(given: string | string[] = [], hosted: string[]): Map<string, string> {
  const urls = new Map<string, string>();
  for (const entry of [given].flat()) {
    const [, provider, url = ''] = /^(?:(\w+)=)?(.*)$/s.exec(entry) ?? [];
    if (provider && !isHosted(provider)) {
      throw new InputError(
        `--base-url: there is no provider "${provider}". Use one of ${HOSTED_PROVIDERS.join(', ')}.`,
      );
    }
    if (!/^https?:\/\//i.test(url) || !URL.canParse(url)) {
      throw new InputError('--base-url: this is no HTTP address. Give one such as http://127.0.0.1:8080/v1.');
    }
    const { username, password } = new URL(url);
    if (username || password) {
      throw new InputError("--base-url: an address cannot hold a name or password. Use the provider's key variable.");
    }
    for (const name of provider ? [provider] : hosted.filter((each) => !urls.has(each))) urls.set(name, url);
  }
  return urls;
}

function budgetFor(
  models: string[],
  prices: Prices,
  given: number | undefined,
  notice: (message: string) => void,
): number {
  const unpriced = models.filter((model) => !findPrice(prices, model));
  for (const model of unpriced) {
    const remedy = `Give its price with --prices FILE, as "${model}: {input: 0, output: 0}" in dollars for a million tokens`;
    if (given !== undefined) {
      const near = didYouMean(
        model,
        Object.keys(prices).filter((each) => splitModel(each).provider === splitModel(model).provider),
      );
      throw new InputError(
        `${model} has no known price, so it cannot run under a budget.${near} ${remedy}, or drop the budget.`,
      );
    }
    notice(
      `${model} has no known price. No budget holds its calls back, and their cost is counted only if the provider reports it. ${remedy}.`,
    );
  }
  const isPaid = models.some((model) => Object.values(findPrice(prices, model) ?? {}).some((rate) => rate !== 0));
  if (isPaid && given !== undefined) notice(`Budget: ${dollars(given)}.`);
  else if (isPaid)
    notice(`No budget was given, so the default of ${dollars(DEFAULT_BUDGET_USD)} holds. Set another with --budget.`);
  return given ?? DEFAULT_BUDGET_USD;
}

/** A price under a misspelt name would silently leave the bundled one in force. */
export function pricesFor(models: string[], own: Prices, notice?: (message: string) => void): Prices {
  for (const [name, price] of Object.entries(own)) {
    if (Object.hasOwn(PRICE_TABLE, name) || models.some((model) => findPrice({ [name]: price }, model))) continue;
    const meant = models.find((model) => splitModel(model).id === name);
    const hint = meant ? ` Did you mean "${meant}"?` : didYouMean(name, models);
    if (hint) notice?.(`The price given for "${name}" fits no model of this run.${hint}`);
  }
  const free = models.filter(isLocal).map((model) => [model, { input: 0, output: 0 }]);
  return { ...PRICE_TABLE, ...Object.fromEntries(free), ...own };
}

/** Checks models, keys, addresses and prices, and connects the providers. It sends nothing. */
export async function connectModels(
  cohorts: Caller[],
  options: ProviderOptions,
  { models: own, prices: ownPrices }: Extensions,
  budgetUsd: number | undefined,
): Promise<RemoteSettings> {
  const { concurrency = DEFAULT_CONCURRENCY, rpm, patience = 60, batch = false, signal, onNotice = () => {} } = options;
  checkModels(cohorts, own);
  const models = [...new Set(remoteCohorts(cohorts).map(({ model }) => model))];
  const names = [...new Set(models.map((model) => splitModel(model).provider))];
  const urls = addresses(options.baseUrl, names.filter(isHosted));

  const providers = new Map(Object.entries(own).filter(([name]) => names.includes(name)));
  for (const name of names) {
    if (isHosted(name) && !providers.has(name))
      providers.set(name, await connect(name, urls.get(name), options.apiKeys?.[name]));
  }
  for (const cohort of remoteCohorts(cohorts)) {
    const settings = settingsOf(cohort);
    const fault = isLocal(cohort.model)
      ? checkLocal(settings)
      : providers.get(splitModel(cohort.model).provider)?.check?.(settings);
    if (fault) throw new InputError(`${placeOf(cohort)}: ${fault}`);
  }

  const unbatched = names.filter((name) => !providers.get(name)?.batches);
  if (batch && names.length > 0 && unbatched.length === names.length) {
    throw new InputError(
      `--batch: ${unbatched.join(' and ')} cannot take Message Batches. Drop --batch, or use an anthropic model.`,
    );
  }
  if (batch && unbatched.length > 0)
    onNotice(`Calls to ${unbatched.join(' and ')} are sent one by one, since it takes no batches.`);

  const prices = pricesFor(models, ownPrices, onNotice);
  const limits = {
    concurrency,
    rpm,
    patienceMs: patience * 1000,
    budgetUsd: budgetFor(models, prices, budgetUsd, onNotice),
  };
  // Last, since it may download gigabytes.
  const local = models.filter(isLocal);
  if (local.length > 0) providers.set('local', await connectLocal(local, { ...options, concurrency }));
  else if (options.context && cohorts.length > 0)
    onNotice('--context has no effect, since no model is local. A server sets its own.');
  return { ...limits, providers, prices, batch, signal, keepGoing: options.keepGoing };
}
