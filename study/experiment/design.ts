import { existsSync, statSync } from 'node:fs';
import { basename, dirname, extname, resolve } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { z } from 'zod';
import { InputError } from '../../runtime/errors.js';
import { bundled, readText } from '../../runtime/files.js';
import { clip } from '../../runtime/text.js';
import { parseYaml } from '../../runtime/yaml.js';
import { checkModels } from '../../sim/run/connection.js';
import { plan } from '../../sim/run/create.js';
import type { RunOptions } from '../../sim/run/options.js';
import { type Extensions, loadExtensions } from '../../sim/run/plugins.js';
import type { Cast } from '../../sim/scenarios/cast.js';
import { withChanges } from '../../sim/scenarios/changes.js';
import { parseData, tidied } from '../../sim/scenarios/document.js';
import { overridden } from '../../sim/scenarios/idle.js';
import { checked } from '../../sim/scenarios/issues.js';
import { bundledOrPath, readSource, withPluginHint } from '../../sim/scenarios/load.js';
import { checkReach, pathsOf, type ReachOptions } from '../../sim/scenarios/reach.js';
import type { Registry } from '../../sim/scenarios/registry.js';
import { anchored, callersOf, type Scenario, withDefaults } from '../../sim/scenarios/scenario.js';
import {
  changeSchemaOf,
  type PartialScenario,
  type ScenarioInput,
  scenarioFields,
  scenarioSchemaOf,
} from '../../sim/scenarios/schema.js';
import { numericProbes } from '../../sim/scenarios/study-fields.js';
import { checkMetric } from '../analysis/metrics.js';
import { ownMetrics } from '../analysis/own-metrics.js';

const SIZE_LIMIT = 1 << 20;
const MOST_SEEDS = 100_000;
const MOST_ARMS = 50;
const DEFAULT_SEEDS = 10;
const DEFAULT_METRICS = ['posts', 'comments', 'votes'];

/** It names a folder on any system. */
export const ARM_NAME = /^[\p{L}\p{N}](?:[\p{L}\p{N} _.+=-]{0,62}[\p{L}\p{N}])?$/u;

export const seedCount = z.int().min(1).max(MOST_SEEDS);
export const seedField = scenarioFields.shape.seed;
export type Seed = z.output<typeof seedField>;

const isDistinct = (values: unknown[]) => new Set(values.map(String)).size === values.length;
const notInArm = (why: string) => z.undefined({ error: `cannot be set by an arm, since ${why}` }).optional();

const armSchema = (registry: Registry) =>
  changeSchemaOf(registry).extend({
    seed: notInArm('the arms share their seeds'),
    budgetUsd: notInArm('one budget covers the whole experiment'),
  });

function fileSchema<Base extends z.ZodType, Seeds extends z.ZodType>(scenario: Base, seeds: Seeds, registry: Registry) {
  return z.strictObject({
    scenario: scenario.optional(),
    seeds: seeds.optional(),
    arms: z.record(z.string(), armSchema(registry)),
    metrics: z.array(z.string()).min(1).max(200).refine(isDistinct, 'must not name a metric twice').optional(),
    budgetUsd: scenarioFields.shape.budgetUsd.optional(),
  });
}

const scenarioPath = z.string().min(1);
const seedList = z.array(seedField).min(1).max(MOST_SEEDS).refine(isDistinct, 'must not hold a seed twice');

/** A union could only say that neither form fits, so the form that was meant is chosen first. */
function schemaFor(data: unknown, registry: Registry) {
  const given = (key: string) => (data instanceof Map ? data.get(key) : Object(data)[key]);
  return fileSchema(
    typeof given('scenario') === 'string' ? scenarioPath : scenarioSchemaOf(registry),
    Array.isArray(given('seeds')) ? seedList : seedCount,
    registry,
  );
}

/** An experiment as a user writes it. */
export type ExperimentInput = Omit<z.input<ReturnType<typeof schemaFor>>, 'scenario' | 'arms'> & {
  scenario?: string | ScenarioInput;
  arms: Record<string, ScenarioInput | Record<string, unknown>>;
};
/** The path of a YAML or JSON file, the name of a bundled study, or an object. */
export type ExperimentSource = string | ExperimentInput;

export interface Arm {
  name: string;
  /** What the file says of it. */
  changes: PartialScenario;
  scenario: Scenario;
  cast: Cast;
}

/** An experiment with all that it points to read and checked. */
export interface Design {
  name: string;
  seeds: Seed[];
  /** The first is the baseline. */
  arms: Arm[];
  /** The first is the primary one. */
  metrics: string[];
  budgetUsd?: number;
  extensions: Extensions;
  /** The paths that lead outside its folder and the working folder. */
  outside: string[];
}

const pathOf = (source: string) => bundledOrPath(source, 'sim/scenarios/bundled/studies');

/** With its keys in the order of the file, and the empty ones kept. Whatever is wrong with it is reported later. */
function outline(text: string): unknown {
  try {
    const { document } = parseYaml(tidied(text), '', { merge: true });
    return document.errors.length === 0 ? document.toJS({ mapAsMap: true }) : undefined;
  } catch {
    return undefined;
  }
}

export function isExperimentFile(source: string): boolean {
  const path = pathOf(source);
  const data = existsSync(path) && statSync(path).isFile() && outline(readText(path, SIZE_LIMIT));
  return data instanceof Map && data.has('arms');
}

function readFile(source: ExperimentSource, registry: Registry, onNotice?: (message: string) => void) {
  if (typeof source !== 'string') {
    const file = checked(schemaFor(source, registry), source, (path) => ['experiment', ...path].join('.'));
    return { file, names: Object.keys(file.arms), folder: '.' };
  }
  const path = pathOf(source);
  const text = readText(path, SIZE_LIMIT);
  const data = outline(text);
  if (data instanceof Map && !data.has('arms') && data.has('cohorts')) {
    throw new InputError(`${source}: this is a scenario. An experiment names one under "scenario", and has "arms".`);
  }
  const file = parseData(text, path, schemaFor(data, registry), onNotice);
  // An object would move an arm called "10" to the front and lose a bare "control:". Either would change the baseline.
  const arms = data instanceof Map && data.get('arms');
  // YAML reads an arm called "null" as no key at all.
  if (file.arms['']) file.arms.null = file.arms[''];
  return { file, names: [...(arms instanceof Map ? arms.keys() : [])].map(String), folder: dirname(path) };
}

function checkArmNames(names: string[], place: string): void {
  if (names.length === 0 || names.length > MOST_ARMS) {
    throw new InputError(`${place}: "arms" must hold from 1 to ${MOST_ARMS} arms. The first is the baseline.`);
  }
  const folded = names.map((name) => name.normalize('NFC').toLowerCase());
  for (const [index, name] of names.entries()) {
    if (!ARM_NAME.test(name)) {
      throw new InputError(
        `${place}: "${clip(name, 70)}" cannot name an arm. Use up to 64 letters and digits, with "-" or "_" between them.`,
      );
    }
    if (folded.indexOf(folded[index] ?? '') < index)
      throw new InputError(`${place}: two arms are called "${name}". Give each its own name.`);
  }
}

function baseOf(scenario: string | PartialScenario, folder: string, options: ReachOptions, registry: Registry) {
  if (typeof scenario !== 'string') return { given: anchored(scenario, folder), outside: [] };
  const path = resolve(folder, scenario);
  const isBundled = /^[a-z-]+$/.test(scenario) && existsSync(bundled(`sim/scenarios/bundled/${scenario}.yaml`));
  return readSource(isBundled && !existsSync(path) ? scenario : path, scenarioSchemaOf(registry), options);
}

function checkMetrics({ arms, metrics, extensions }: Design, place: string, notice: (message: string) => void): void {
  for (const { name, scenario } of arms) {
    const probes = numericProbes(scenario.probes);
    for (const metric of metrics) {
      const fault = checkMetric(metric, probes, Object.keys(ownMetrics(extensions)));
      if (!fault) continue;
      throw new InputError(
        metric.startsWith('probe.')
          ? `${place}: arm "${name}": ${fault} Every arm needs the probe, with "scale" or "choices".`
          : `${place}: ${fault}`,
      );
    }
    const planted = metrics.find((metric) => metric.startsWith('planted'));
    if (planted && !scenario.interventions?.some(({ plantVotes }) => plantVotes))
      notice(`Arm "${name}" plants no votes, so it will have no ${planted}.`);
  }
}

/** Reads and checks an experiment. It writes nothing and needs no key. Options override every arm. */
export async function readDesign(
  source: ExperimentSource,
  { seeds: seedsGiven, ...options }: RunOptions & { seeds?: number },
): Promise<Design> {
  const place = typeof source === 'string' ? source : 'experiment';
  const extensions = await loadExtensions(options);
  const { registry } = extensions;
  const { file, names, folder } = withPluginHint(() => readFile(source, registry, options.onNotice));
  checkArmNames(names, place);
  const { scenario: named = {} } = file;
  const paths = [named, ...Object.values(file.arms)].flatMap((part) =>
    typeof part === 'string' ? resolve(folder, part) : pathsOf(anchored(part ?? {}, folder)),
  );
  const outside = typeof source === 'string' || options.confine ? checkReach(paths, folder, place, options) : [];
  const read = baseOf(named, folder, options, registry);
  const { budgetUsd, ...base } = withDefaults(read.given, place, registry);
  const wanted = file.seeds ?? DEFAULT_SEEDS;
  const listed = Array.isArray(wanted) && wanted;
  if (listed && seedsGiven && seedsGiven > listed.length)
    throw new InputError(`${place}: it lists ${listed.length} seeds, fewer than --seeds ${seedsGiven}. List more.`);
  const seeds = listed
    ? listed.slice(0, seedsGiven)
    : Array.from({ length: seedsGiven ?? Number(wanted) }, (_, index) => index + 1);

  const said = new Set<string>();
  const onNotice = (message: string) => said.has(message) || (said.add(message) && options.onNotice?.(message));
  const arms: Arm[] = [];
  for (const name of names) {
    const changes: PartialScenario = Object.hasOwn(file.arms, name) ? (file.arms[name] ?? {}) : {};
    const where = `${place}: arm "${name}"`;
    const changed = withChanges(base, anchored(changes, folder), where, registry);
    try {
      const planned = await plan({ ...changed, seed: seeds[0] }, { ...options, confine: false, onNotice });
      for (const finding of overridden(changes, planned.scenario, 0)) onNotice(`Arm "${name}": ${finding}`);
      checkModels(callersOf(planned.scenario), extensions.models);
      const twin = arms.find(({ scenario }) => isDeepStrictEqual(scenario, planned.scenario));
      if (twin) onNotice(`The arms "${twin.name}" and "${name}" have the same scenario.`);
      arms.push({ name, changes, scenario: planned.scenario, cast: planned.cast });
    } catch (error) {
      throw error instanceof InputError ? new InputError(`${where}: ${error.message}`) : error;
    }
  }
  const design = {
    name: typeof source === 'string' ? basename(source, extname(source)) : 'experiment',
    seeds,
    arms,
    metrics: file.metrics ?? DEFAULT_METRICS,
    budgetUsd: options.budget ?? file.budgetUsd ?? budgetUsd,
    extensions,
    outside: [...outside, ...read.outside],
  };
  checkMetrics(design, place, onNotice);
  return design;
}
