import { CLOSING_WORDING } from '../../agents/closing.js';
import { JUDGE } from '../../agents/gates/list.js';
import { GATE_WORDING } from '../../agents/gates/wording.js';
import type { Feature } from '../../agents/kit/feature.js';
import type { Kind } from '../../agents/kit/kind.js';
import { toolWording } from '../../agents/tools/specs.js';
import { SESSION_WORDING } from '../../agents/wording.js';
import { AMENDMENT_WORDING } from '../../constitution/amend.js';
import { InputError } from '../../runtime/errors.js';
import { didYouMean } from '../../runtime/text.js';
import { slotsOf, type Wording } from '../../runtime/wording.js';
import { MEMORY_WORDING } from '../../souls/memory.js';
import { checked } from './issues.js';
import { featureNames, featuresOf, givenConfig, publicTools } from './platform.js';
import { checkUnique, namesUnder, type Registry } from './registry.js';
import type { Cohort, Scenario } from './scenario.js';
import { actionOf, CORE_ACTIONS } from './study-fields.js';

/** Every fixed sentence that agents of these features and kinds read, by key. */
export function wordingOf(features: readonly Feature[], kinds: Iterable<Kind>): Wording {
  const tools = features.flatMap(({ tools: all = {} }) => Object.entries(all).filter(([, tool]) => !tool.internal));
  const shared = [SESSION_WORDING, CLOSING_WORDING, GATE_WORDING, MEMORY_WORDING, AMENDMENT_WORDING];
  return Object.assign(
    {},
    ...shared,
    ...[...features, ...kinds].map(({ wording }) => wording),
    ...tools.map(([name, tool]) => toolWording(name, tool)),
  );
}

function checkWording(given: Wording = {}, own: Wording, place: string): void {
  for (const [key, sentence] of Object.entries(given)) {
    if (!Object.hasOwn(own, key))
      throw new InputError(
        `${place}: no sentence of this platform has the key "${key}".${didYouMean(key, Object.keys(own))} "stoa wording" lists them.`,
      );
    const slots = [...slotsOf(own[key] as string), ...(`${key}.one` in own || key.endsWith('.one') ? ['count'] : [])];
    const stray = slotsOf(sentence).find((slot) => !slots.includes(slot));
    if (stray)
      throw new InputError(
        `${place}: the sentence "${key}" has no slot {{${stray}}}. It has ${[...new Set(slots)].map((slot) => `{{${slot}}}`).join(', ') || 'none'}.`,
      );
  }
}

/** The names in a scenario that the registry lacks, such as `the feature "notes"`. */
function missingIn(scenario: Scenario, registry: Registry): string[] {
  const { cohorts, interventions = [] } = scenario;
  const lacking = (sort: string, names: string[], known: Iterable<string>) =>
    [...new Set(names)].filter((name) => ![...known].includes(name)).map((name) => `the ${sort} "${name}"`);
  const feeds = [scenario.feed, ...interventions.flatMap(({ set }) => set?.feed ?? [])];
  return [
    ...lacking('feature', featureNames(scenario), [...registry.features.keys()]),
    ...lacking(
      'kind',
      cohorts.map(({ kind }) => kind),
      [...registry.kinds.keys()],
    ),
    ...lacking('feed', feeds, [...Object.keys(registry.feeds), ...namesUnder(registry.features.values(), 'feeds')]),
    ...lacking(
      'gate',
      cohorts.flatMap(({ gates }) => gates),
      [...Object.keys(registry.gates), JUDGE],
    ),
  ];
}

function checkCohort(cohort: Cohort, kinds: Registry['kinds'], place: string): void {
  const { kind: name, closing } = cohort;
  const kind = kinds.get(name) as Kind;
  const stray = [...kinds.keys(), 'atoms'].find(
    (key) =>
      key in cohort && (key === 'atoms' ? 'publisher' : key) !== name && (key === 'atoms' || kinds.get(key)?.config),
  );
  if (stray)
    throw new InputError(
      `${place} has "${stray}", which a ${name} would ignore. Add "kind: ${stray === 'atoms' ? 'publisher' : stray}".`,
    );
  const closes: readonly string[] = kind.closes ?? [];
  const [phase] = Object.entries(closing || {}).find(([each, chance]) => chance && !closes.includes(each)) ?? [];
  if (phase)
    throw new InputError(
      `${place} has "${phase}" under "closing", but a ${name} ${closes.length > 0 ? 'only reflects' : 'has no closing'}.`,
    );
  if (kind.config)
    checked(kind.config, givenConfig(kind, cohort), (path) => [`${place}: ${name}`, ...path.slice(0, -1)].join('.'));
}

/** Throws unless all that a scenario uses is on its platform, and its features and kinds take their settings. */
export function checkPlatform(scenario: Scenario, registry: Registry, place: string): void {
  const missing = missingIn(scenario, registry);
  if (missing.length > 0)
    throw new InputError(
      `${place}: it needs ${missing.join(' and ')}. Give the plugin that has ${missing.length > 1 ? 'them' : 'it'} with --plugin.`,
    );
  const { cohorts, interventions = [] } = scenario;
  const [names, features] = [featureNames(scenario), featuresOf(scenario, registry)];
  const kinds = cohorts.map(({ kind }) => registry.kinds.get(kind) as Kind);
  const need = (user: string, feature?: string) => {
    if (feature && !names.includes(feature))
      throw new InputError(`${place}: ${user} needs the feature "${feature}". Add it to "platform".`);
  };
  const needOwner = (sort: string, member: 'tools' | 'interventions' | 'feeds', name: string) => {
    const has = (feature: Feature) => Object.hasOwn(feature[member] ?? {}, name);
    const owner = features.find(has) ?? [...registry.features.values()].find(has);
    if (!owner)
      throw new InputError(`${place}: no feature has the ${sort} "${name}" any more. Give the plugin that had it.`);
    need(`the ${sort} "${name}"`, owner.name);
  };

  checkUnique('features', names, place);
  for (const member of ['tools', 'interventions', 'sections'] as const)
    checkUnique(member, namesUnder(features, member), place);
  checkUnique('feeds', [...namesUnder(features, 'feeds'), ...Object.keys(registry.feeds)], place);
  for (const { name, needs = [] } of features) for (const other of needs) need(`the feature "${name}"`, other.name);
  for (const { name, needs = [] } of kinds) for (const other of needs) need(`the kind "${name}"`, other.name);
  for (const feature of registry.features.values()) {
    const { name, config } = feature;
    if (config && Object(scenario)[name] !== undefined) need(`the key "${name}"`, name);
    if (config && names.includes(name))
      checked(config, givenConfig(feature, scenario), (path) => [`${place}: ${name}`, ...path.slice(0, -1)].join('.'));
  }
  for (const action of interventions.map(actionOf)) {
    if (!CORE_ACTIONS.includes(action))
      needOwner('intervention', 'interventions', action === 'post' ? 'posts' : action);
  }
  // The default feed is no choice of the scenario's, so a platform with no feeds may keep it.
  for (const feed of [
    ...(scenario.feed === 'hot' ? [] : [scenario.feed]),
    ...interventions.flatMap(({ set }) => set?.feed ?? []),
  ]) {
    if (!Object.hasOwn(registry.feeds, feed)) needOwner('feed', 'feeds', feed);
    else need(`the feed "${feed}"`, 'forum');
  }
  const [tools, wording] = [publicTools(features), wordingOf(features, kinds)];
  checkWording(scenario.wording, wording, place);
  for (const cohort of cohorts) {
    checkCohort(cohort, registry.kinds, `${place}: cohort "${cohort.name}"`);
    checkWording(cohort.wording, wording, place);
    for (const tool of cohort.tools) if (!tools.includes(tool)) needOwner('tool', 'tools', tool);
  }
}
