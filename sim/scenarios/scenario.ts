import { resolve } from 'node:path';
import { CLOSING_CHANCES, type ClosingPhase } from '../../agents/closing.js';
import { InputError } from '../../runtime/errors.js';
import { isLocal } from '../../runtime/model/local/names.js';
import type { ModelSettings } from '../../runtime/model/request.js';
import { safeName } from '../../souls/names.js';
import { featuresOf, publicTools } from './platform.js';
import { BUILT_IN } from './registry.js';
import type { PartialCohort, PartialScenario } from './schema.js';

const SCENARIO_DEFAULTS = {
  seed: 1,
  ticks: 24,
  tickMinutes: 60,
  start: '2026-01-01T00:00:00.000Z',
  waves: 4,
  feed: 'hot',
  hideScores: false,
} satisfies PartialScenario;

export const DEFAULT_ROUNDS = 5;
export const DEFAULT_ACTIVITY = 0.3;

const COHORT_DEFAULTS = {
  kind: 'citizen' as string,
  model: 'offline',
  activity: DEFAULT_ACTIVITY,
  rounds: DEFAULT_ROUNDS,
  maxTokens: 4096,
  tools: [] as string[],
  gates: [] as string[],
} satisfies PartialCohort;

const LOCAL_DEFAULTS = { calling: 'json', ids: 'short' } satisfies PartialCohort;

type Filled<Partial, Keys extends keyof Partial> = Partial & Required<Pick<Partial, Keys>>;

export type Cohort = Filled<PartialCohort, keyof typeof COHORT_DEFAULTS | 'name'>;

/** A scenario with its defaults filled in. */
export type Scenario = Filled<Omit<PartialScenario, 'cohorts'>, keyof typeof SCENARIO_DEFAULTS> & { cohorts: Cohort[] };

type Defined<T> = { [Key in keyof T]?: Exclude<T[Key], undefined> };

/** An object without its `undefined` values, which would otherwise override others in a spread. */
export function defined<T extends object>(object: T): Defined<T> {
  return Object.fromEntries(Object.entries(object).filter(([, value]) => value !== undefined)) as Defined<T>;
}

export function withDefaults(
  { $schema: _, cohorts = [{}], ...partial }: PartialScenario,
  place: string,
  registry = BUILT_IN,
): Scenario {
  const tools = publicTools(featuresOf(partial, registry));
  const named = cohorts.map(({ name, ...cohort }, index) => {
    const { gates = [], count } = registry.kinds.get(cohort.kind ?? COHORT_DEFAULTS.kind) ?? {};
    return {
      name: name ?? (index === 0 ? 'residents' : `cohort-${index + 1}`),
      ...{ ...COHORT_DEFAULTS, tools, gates: [...gates] },
      ...(count && !cohort.souls && { generate: count }),
      ...defined(cohort),
    };
  });
  const folders = named.map(({ name }) => safeName(name).toLowerCase());
  const twin = named[folders.findIndex((folder, index) => folders.indexOf(folder) < index)];
  if (twin) throw new InputError(`${place}: two cohorts are called "${twin.name}". Give each its own name.`);
  return { ...SCENARIO_DEFAULTS, ...defined(partial), cohorts: named };
}

/** A scenario with each of its paths changed. `key` says what the path is for. */
export function withPaths<T extends PartialScenario>(scenario: T, change: (path: string, key: string) => string): T {
  function changed<Holder extends object>(holder: Holder, ...keys: (keyof Holder & string)[]): Holder {
    const paths = keys.flatMap((key) => (typeof holder[key] === 'string' ? [[key, change(holder[key], key)]] : []));
    return { ...holder, ...Object.fromEntries(paths) };
  }
  const cohorts = scenario.cohorts?.map((cohort) => changed(cohort, 'souls', 'atoms'));
  const interventions = scenario.interventions?.map((each) => changed(each, 'posts', 'constitution'));
  return {
    ...changed(scenario, 'constitution', 'articles', 'graph'),
    ...defined({ cohorts, interventions }),
  };
}

/** Makes the paths of a scenario absolute. */
export function anchored<T extends PartialScenario>(scenario: T, folder: string): T {
  return withPaths(scenario, (path) => resolve(folder, path));
}

/** Officials use the first cohort's model, unless the scenario gives them their own. */
export function officialsOf({ cohorts: [first], officials }: Scenario): Cohort {
  const base = officials?.model || !first ? COHORT_DEFAULTS : first;
  return { ...base, name: 'officials', ...defined(officials ?? {}) };
}

/** What goes with each request of a cohort. A setting at its general default is left out, and so is in no hash. */
export function settingsOf(cohort: Pick<Cohort, 'model' | 'maxTokens'> & PartialCohort): ModelSettings {
  const { model, maxTokens, thinking, effort, temperature } = cohort;
  const { calling, ids } = { ...(isLocal(model) && LOCAL_DEFAULTS), ...defined(cohort) };
  return {
    ...{ model, maxTokens, thinking, effort, temperature },
    calling: calling === 'json' ? calling : undefined,
    ids: ids === 'short' ? ids : undefined,
  };
}

export function closingOf({ closing }: Cohort): Record<ClosingPhase, number> {
  return closing === false
    ? { reflect: 0, mutate: 0, evolve: 0, survey: 0 }
    : { ...CLOSING_CHANCES, ...defined(closing ?? {}) };
}

export function countGenerated({ cohorts }: Scenario): number {
  return cohorts.reduce((sum, { generate = 0 }) => sum + generate, 0);
}

/** All who call a model. */
export function callersOf(scenario: Scenario): Cohort[] {
  return [...scenario.cohorts, officialsOf(scenario)];
}

/** The models that these call, each once: the arms of an experiment, or the revisions of a run. */
export function modelsIn(parts: readonly { scenario: Scenario }[]): string[] {
  return [...new Set(parts.flatMap(({ scenario }) => callersOf(scenario).map(({ model }) => model)))];
}
