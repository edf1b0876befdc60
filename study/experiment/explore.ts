import { isDeepStrictEqual } from 'node:util';
import { InputError } from '../../runtime/errors.js';
import { checkOptions } from '../../sim/run/options.js';
import { loadExtensions } from '../../sim/run/plugins.js';
import { History } from '../analysis/history.js';
import { gaugeAtEnd } from '../analysis/metrics.js';
import { afterRunning, checkOutcomes } from '../analysis/outcomes.js';
import { ownMetrics } from '../analysis/own-metrics.js';
import { type MetricsOptions, metricsFields, wantedBy } from '../analysis/read-metrics.js';
import { outcomesOf } from './folder.js';
import { compared, type ExperimentResult, type ExperimentRun, readExperiment } from './results.js';

/**
 * An experiment's results, with more metrics measured on its runs. Their contrasts and effects are `exploratory`,
 * since they were chosen with the results in view. The folder does not change.
 *
 * @example
 * const { contrasts } = await measureExperiment('runs/herding', { names: ['reciprocity'] });
 */
export async function measureExperiment(
  dir: string,
  options: Omit<MetricsOptions, 'byTick'> = {},
): Promise<ExperimentResult> {
  checkOptions(metricsFields.omit({ byTick: true }), options);
  const result = readExperiment(dir);
  const { design } = result;
  const { registry, ...extensions } = await loadExtensions({ plugins: options.plugins });
  const own = ownMetrics(extensions, options.metrics);
  const added = (wantedBy(options) ?? []).filter((each) => {
    const planned = outcomesOf(design).find(({ name }) => name === each.name);
    if (planned && each.metric !== each.name && !isDeepStrictEqual(planned, each))
      throw new InputError(`${dir}: its design has another metric called "${each.name}". Give this one another name.`);
    return !planned;
  });
  if (added.length === 0 || result.runs.length === 0) return result;
  const gauges = function* (runs: ExperimentRun[]) {
    for (const run of runs) {
      const history = new History(run.dir, registry);
      yield { run, history, gauge: gaugeAtEnd(history, own) };
    }
  };
  let hasTranscripts = true;
  const arms = Array.from(gauges(result.runs.slice(0, design.arms.length)), ({ run, history, gauge }) => {
    hasTranscripts &&= history.manifest.transcripts;
    return afterRunning(history, gauge.questions, run.arm);
  });
  checkOutcomes(added, arms, { place: dir, ownNames: Object.keys(own), hasTranscripts });
  const runs = Array.from(gauges(result.runs), ({ run, gauge }) => ({
    ...run,
    metrics: { ...run.metrics, ...gauge.read(added) },
  }));
  const more = compared(
    design,
    runs,
    added.map(({ name }) => name),
  );
  const marked = <Test>(tests: Test[]) => tests.map((test) => ({ ...test, exploratory: true as const }));
  return {
    ...result,
    runs,
    arms: result.arms.map((arm, index) => ({ ...arm, means: { ...arm.means, ...more.arms[index]?.means } })),
    contrasts: [...result.contrasts, ...marked(more.contrasts)],
    effects: [...result.effects, ...marked(more.effects)],
  };
}
