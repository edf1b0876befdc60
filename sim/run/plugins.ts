import { resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { z } from 'zod';
import { InputError, messageOf } from '../../runtime/errors.js';
import { readText } from '../../runtime/files.js';
import { sha256 } from '../../runtime/hash.js';
import type { Prices } from '../../runtime/model/prices.js';
import type { Provider } from '../../runtime/model/provider.js';
import { metricsSchema, type OwnMetrics } from '../../study/analysis/own-metrics.js';
import { readData } from '../scenarios/document.js';
import { checked } from '../scenarios/issues.js';
import { modelsSchema, type ProviderOptions, pricesSchema } from './options.js';

const SIZE_LIMIT = 1 << 26;

/** The default export of a `--plugin` file. */
export interface Plugin {
  models?: Record<string, Provider>;
  prices?: Prices;
  /** By name. Each computes a number from the tables of `stoa export`. */
  metrics?: OwnMetrics;
}

export interface Extensions extends Required<Plugin> {
  /** Of each plugin's file. */
  hashes: string[];
}

const pluginSchema = z.strictObject({ models: modelsSchema, prices: pricesSchema, metrics: metricsSchema }).partial();

async function loadPlugin(path: string): Promise<Plugin> {
  const module = await import(pathToFileURL(resolve(path)).href).catch((error) => {
    throw new InputError(`${path}: the plugin did not load: ${messageOf(error)}. It must be a JavaScript module.`);
  });
  if (!module.default)
    throw new InputError(`${path}: the plugin has no default export. Export { models, prices, metrics }.`);
  return checked(pluginSchema, module.default, () => path);
}

/** The user's own models, prices and metrics. Options win over plugins, and a later plugin over an earlier one. */
export async function loadExtensions({ plugins = [], models, prices }: ProviderOptions): Promise<Extensions> {
  const hashes = plugins.map((path) => sha256(readText(path, SIZE_LIMIT)));
  const all = await Promise.all(plugins.map(loadPlugin));
  all.push({ models, prices: typeof prices === 'string' ? readData(prices, pricesSchema) : prices });
  return {
    models: Object.assign({}, ...all.map((each) => each.models)),
    prices: Object.assign({}, ...all.map((each) => each.prices)),
    metrics: Object.assign({}, ...all.map((each) => each.metrics)),
    hashes,
  };
}
