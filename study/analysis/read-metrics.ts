import { z } from 'zod';
import { InputError } from '../../runtime/errors.js';
import { checkOptions, type ProviderOptions, providerFields } from '../../sim/run/options.js';
import { metricsSchema } from '../../sim/run/plugin-schema.js';
import { loadExtensions } from '../../sim/run/plugins.js';
import { checkMetric } from './catalogue.js';
import { History } from './history.js';
import { gaugeAtEnd, type Metrics, metricsByTick, type TickMetrics } from './metrics.js';
import { type OwnMetrics, ownMetrics } from './own-metrics.js';
import { PUBLISHED_FIGURES, type PublishedFigure } from './published.js';

export interface MetricsOptions {
  /** Default: all. */
  names?: string[];
  /** Also give the values after each tick: at most 50 evenly spaced ones, or at most this many. */
  byTick?: boolean | number;
  /** Your own metrics, by name. */
  metrics?: OwnMetrics;
  /** For their metrics, and their features' tables. */
  plugins?: ProviderOptions['plugins'];
}

export interface RunMetrics {
  metrics: Metrics;
  byTick?: TickMetrics[];
  /** Figures from papers for these metrics. They are context, and no target. */
  published: PublishedFigure[];
  /** Some agent ran on the offline model, whose behaviour is no evidence about language models. */
  ruleBased: boolean;
}

const fields = z.strictObject({
  names: z.array(z.string()),
  byTick: z.union([z.boolean(), z.int().min(1)], { error: 'must be true, false or a number of points' }),
  metrics: metricsSchema,
  plugins: providerFields.shape.plugins,
});

/**
 * Measures a saved run, without re-executing it.
 * @example const { metrics } = await readMetrics('runs/demo', { names: ['scoreGini'] });
 */
export async function readMetrics(dir: string, options: MetricsOptions = {}): Promise<RunMetrics> {
  checkOptions(fields, options);
  const { names, byTick, plugins } = options;
  const { registry, ...extensions } = await loadExtensions({ plugins });
  const own = ownMetrics(extensions, options.metrics);
  const history = new History(dir, registry);
  const gauge = gaugeAtEnd(history, own);
  for (const name of names ?? []) {
    const fault = checkMetric(name, gauge.probes, Object.keys(own));
    if (fault) throw new InputError(`${dir}: ${fault}`);
    if (name === 'reach' && !own.reach && !history.manifest.transcripts)
      throw new InputError(`${dir}: reach is read from transcripts, and this run kept none.`);
  }
  const metrics = gauge.read(names);
  return {
    metrics,
    ...(byTick && { byTick: metricsByTick(dir, names, byTick === true ? undefined : byTick, own, registry) }),
    published: PUBLISHED_FIGURES.filter(({ metric }) => metric in metrics),
    ruleBased: history.ruleBased,
  };
}
