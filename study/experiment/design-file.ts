import { existsSync, statSync } from 'node:fs';
import { basename, dirname, extname, resolve } from 'node:path';
import { z } from 'zod';
import { InputError } from '../../runtime/errors.js';
import { bundled, readText } from '../../runtime/files.js';
import { didYouMean } from '../../runtime/text.js';
import { parseYaml } from '../../runtime/yaml.js';
import { withChanges } from '../../sim/scenarios/changes.js';
import { parseData, tidied } from '../../sim/scenarios/document.js';
import { checked } from '../../sim/scenarios/issues.js';
import { bundledOrPath, readSource, withPluginHint } from '../../sim/scenarios/load.js';
import { definitionOf, type MetricDefinition, metricList } from '../../sim/scenarios/outcome-fields.js';
import { confirmReach, outsideOf, pathsOf, type ReachOptions } from '../../sim/scenarios/reach.js';
import type { Registry } from '../../sim/scenarios/registry.js';
import { anchored, type Scenario, withDefaults } from '../../sim/scenarios/scenario.js';
import {
  changeSchemaOf,
  type PartialScenario,
  type ScenarioInput,
  scenarioFields,
  scenarioSchemaOf,
} from '../../sim/scenarios/schema.js';
import { publishedSchema } from '../metrics/published.js';
import { checkArmCount, crossed, type Treatment } from './arms.js';
import { type Seed, type StoredDesign, seedField } from './folder.js';

const SIZE_LIMIT = 1 << 20;
const MOST_SEEDS = 100_000;
const DEFAULT_SEEDS = 10;
const DEFAULT_METRICS = ['posts', 'comments', 'votes'];

export const seedCount = z.int().min(1).max(MOST_SEEDS);

const isDistinct = (values: unknown[]) => new Set(values.map(String)).size === values.length;
const notInArm = (why: string) => z.undefined({ error: `cannot be set by an arm, since ${why}` }).optional();

const armSchema = (registry: Registry) =>
  changeSchemaOf(registry).extend({
    seed: notInArm('the arms share their seeds'),
    metrics: notInArm('the arms are compared on the same ones'),
    budgetUsd: notInArm('one budget covers the whole experiment'),
  });

function fileSchema<Base extends z.ZodType, Seeds extends z.ZodType>(scenario: Base, seeds: Seeds, registry: Registry) {
  const treatments = z.record(z.string(), armSchema(registry));
  return z.strictObject({
    scenario: scenario.optional(),
    seeds: seeds.optional(),
    arms: treatments.optional(),
    factors: z.record(z.string(), treatments).optional(),
    metrics: metricList.optional(),
    published: publishedSchema.optional(),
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

type TreatmentsInput = Record<string, ScenarioInput | Record<string, unknown>>;

/** An experiment as a user writes it. */
export type ExperimentInput = Omit<z.input<ReturnType<typeof schemaFor>>, 'scenario' | 'arms' | 'factors'> & {
  scenario?: string | ScenarioInput;
  arms?: TreatmentsInput;
  /** In place of `arms`: the levels of each factor. */
  factors?: Record<string, TreatmentsInput>;
};
/** The path of a YAML or JSON file, the name of a bundled study, the folder of an experiment, or an object. */
export type ExperimentSource = string | ExperimentInput;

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

const hasArms = (data: unknown) => data instanceof Map && (data.has('arms') || data.has('factors'));

export function isExperimentFile(source: string): boolean {
  const path = pathOf(source);
  const data = existsSync(path) && statSync(path).isFile() && outline(readText(path, SIZE_LIMIT));
  return hasArms(data);
}

/** In the order of the outline. An object would move a name such as "10" to the front and lose a bare "control:". */
function inOrder<T>(parsed: Record<string, T> = {}, outlined: unknown) {
  const entries = outlined instanceof Map ? [...outlined] : Object.keys(parsed).map((name) => [name, undefined]);
  return entries.map(([key, inner]) => {
    // YAML reads the name "null" as no key at all.
    const stored = String(key ?? '');
    return { name: String(key), value: Object.hasOwn(parsed, stored) ? parsed[stored] : undefined, inner };
  });
}

function treatmentsIn(parsed: Record<string, PartialScenario> | undefined, outlined: unknown): Treatment[] {
  return inOrder(parsed, outlined).map(({ name, value }) => ({ name, changes: value ?? {} }));
}

function readFile(source: ExperimentSource, registry: Registry, onNotice?: (message: string) => void) {
  if (typeof source !== 'string') {
    const file = checked(schemaFor(source, registry), source, (path) => ['experiment', ...path].join('.'));
    return { file, outlined: new Map(), folder: '.' };
  }
  const path = pathOf(source);
  const text = readText(path, SIZE_LIMIT);
  const data = outline(text);
  if (data instanceof Map && !hasArms(data) && data.has('cohorts')) {
    throw new InputError(`${source}: this is a scenario. An experiment names one under "scenario", and has "arms".`);
  }
  const file = parseData(text, path, schemaFor(data, registry), onNotice);
  return { file, outlined: data instanceof Map ? data : new Map(), folder: dirname(path) };
}

function baseOf(scenario: string | PartialScenario, folder: string, options: ReachOptions, registry: Registry) {
  if (typeof scenario !== 'string') return { given: anchored(scenario, folder), folder: undefined };
  const path = resolve(folder, scenario);
  const isBundled = /^[a-z-]+$/.test(scenario) && existsSync(bundled(`sim/scenarios/bundled/${scenario}.yaml`));
  return readSource(isBundled && !existsSync(path) ? scenario : path, scenarioSchemaOf(registry), options);
}

/** What an experiment's file or folder says, before its souls are read. */
export interface WrittenDesign extends Pick<StoredDesign, 'name' | 'factors' | 'published'> {
  /** A number stands for the seeds from 1 to that. */
  seeds: number | Seed[];
  arms: (Treatment & { scenario: Scenario })[];
  metrics: (string | MetricDefinition)[];
  budgetUsd?: number;
}

export const placeOf = (source: ExperimentSource) => (typeof source === 'string' ? source : 'experiment');

function checkPublished({ published, arms, metrics }: WrittenDesign, place: string): void {
  const exists = (what: string, name: string, known: string[]) => {
    if (!known.includes(name))
      throw new InputError(`${place}: "published" names no ${what} "${name}".${didYouMean(name, known)}`);
  };
  for (const [arm, figures] of Object.entries(published?.figures ?? {})) {
    exists(
      'arm',
      arm,
      arms.map(({ name }) => name),
    );
    for (const metric of Object.keys(figures))
      exists(
        'metric',
        metric,
        metrics.map((each) => definitionOf(each).name),
      );
  }
}

export async function designInFile(
  source: ExperimentSource,
  registry: Registry,
  options: ReachOptions,
): Promise<WrittenDesign> {
  const place = placeOf(source);
  const { file, outlined, folder } = withPluginHint(() => readFile(source, registry, options.onNotice));
  if (!file.arms === !file.factors) throw new InputError(`${place}: give either "arms" or "factors".`);
  const written = treatmentsIn(file.arms, outlined.get('arms'));
  const factors = inOrder(file.factors, outlined.get('factors')).map(({ name, value, inner }) => ({
    name,
    levels: treatmentsIn(value, inner),
  }));
  const { scenario: named = {} } = file;
  const given = [...written, ...factors.flatMap(({ levels }) => levels)].map(({ changes }) => changes);
  const paths = [named, ...given].flatMap((part) =>
    typeof part === 'string' ? resolve(folder, part) : pathsOf(anchored(part, folder)),
  );
  const home = typeof source === 'string' || options.confine ? folder : undefined;
  await confirmReach(outsideOf(paths, home, options), place, options);
  const read = baseOf(named, folder, options, registry);
  // A file's scenario is held to the same folder, which a scenario that it names elsewhere must not widen.
  if (read.folder)
    await confirmReach(outsideOf(pathsOf(read.given), home ?? read.folder, options), String(named), options);
  const { budgetUsd, metrics = DEFAULT_METRICS, ...base } = withDefaults(read.given, place, registry);
  const cohortNames = base.cohorts.map(({ name }) => name);
  const treatments = file.factors ? crossed(factors, cohortNames, place) : written;
  checkArmCount(treatments.length, place);
  const design: WrittenDesign = {
    name: typeof source === 'string' ? basename(source, extname(source)) : 'experiment',
    seeds: file.seeds ?? DEFAULT_SEEDS,
    arms: treatments.map(({ name, changes }) => ({
      name,
      changes,
      scenario: withChanges(base, anchored(changes, folder), `${place}: arm "${name}"`, registry),
    })),
    factors: file.factors && factors.map(({ name, levels }) => ({ name, levels: levels.map((level) => level.name) })),
    metrics: file.metrics ?? metrics,
    published: file.published,
    budgetUsd: file.budgetUsd ?? budgetUsd,
  };
  checkPublished(design, place);
  return design;
}
