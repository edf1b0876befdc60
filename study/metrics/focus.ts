// Turns the "where", "by", "of", "post" and "label" of a definition into the focus that a metric gets.
import type { Focus, Setup } from '../../agents/kit/index.js';
import { compile, FormulaError, type Names, type Value } from '../../runtime/formula.js';
import type { Label, MetricDefinition } from '../../sim/scenarios/outcome-fields.js';
import type { Attributes } from '../../souls/soul.js';
import { ideaOf } from '../tables/adoptions.js';
import { labelsOf } from '../tables/labels.js';
import type { RunReader } from '../tables/reader.js';

export interface Person {
  name: string;
  cohort: string;
  attributes?: Attributes;
}

const keyOf = (name: string) => name.replace(/^agent\./, '');

function traitOf(person: Person, key: string): Value | undefined {
  if (key === 'name' || key === 'cohort') return person[key];
  return person.attributes && Object.hasOwn(person.attributes, key) ? person.attributes[key] : undefined;
}

/** Only what an agent has from the start, since picking by an outcome would bias a contrast. With no `attributes`, any name may be one. */
function namesWith(attributes?: Setup['attributes']): Names<Person> {
  return {
    find(name) {
      const key = keyOf(name);
      const type = key === 'name' || key === 'cohort' ? 'string' : attributes ? attributes.get(key) : 'any';
      return type && { type, read: (person) => traitOf(person, key) ?? '' };
    },
    list: () => ['name', 'cohort', ...(attributes?.keys() ?? [])],
  };
}

/** An agent who lacks an attribute that the formula names has no value. */
export function readerOf(text: string): (person: Person) => Value | undefined {
  const { read, used } = compile(text, namesWith());
  const keys = [...used].map(keyOf);
  return (person) => (keys.every((key) => traitOf(person, key) !== undefined) ? read(person) : undefined);
}

/** A formula's error as a sentence about the key that holds it. Any other error is thrown on. */
function faultUnder(key: string, error: unknown): string {
  if (!(error instanceof FormulaError)) throw error;
  return `"${key}" ${error.message.replace(/(?<![.?])$/, '.')}`;
}

/** What is wrong with the formulas of a definition, for people with these attributes. */
export function formulaFault(definition: MetricDefinition, attributes: Setup['attributes']): string | undefined {
  for (const key of ['where', 'by', 'of'] as const) {
    const text = definition[key];
    try {
      if (text && compile(text, namesWith(attributes)).type === 'string' && key !== 'by')
        return `"${key}" gives a text, where ${key === 'of' ? 'a number' : 'a test such as party == "left"'} is needed.`;
    } catch (error) {
      return faultUnder(key, error);
    }
  }
}

/** What is wrong with the test of a definition's `label`, in a run with these labels. */
export function labelFault(formula: string, labels: Label[]): string | undefined {
  try {
    const idea = ideaOf(formula, labels);
    if (idea.type !== 'boolean' || idea.labels.length === 0) return '"label" must test a label, as in claim == "yes".';
    // A misspelt choice would give an adoption of zero.
    const choices = labels.flatMap(({ name, choices = [] }) => (idea.labels.includes(name) ? choices : []));
    const stranger = [...formula.matchAll(/(["'])(.*?)\1/g)]
      .map(([, , text = '']) => text)
      .find((text) => !choices.includes(text));
    return stranger === undefined
      ? undefined
      : `"label" names the answer "${stranger}". The choices are: ${choices.join(', ') || 'none'}.`;
  } catch (error) {
    return faultUnder('label', error);
  }
}

/** `kept` holds what the metrics of one run keep from tick to tick. */
export function focusOn(
  run: RunReader,
  { where, by = 'cohort', of = '0', post, label = 'false' }: MetricDefinition,
  kept: Map<() => unknown, unknown>,
): Focus {
  const { world, manifest } = run;
  const byName = (text: string) => {
    const read = readerOf(text);
    return (name: string) => {
      const agent = world.agents.get(name);
      return agent && read(agent);
    };
  };
  const [holds, amountOf] = [where ? byName(where) : () => true, byName(of)];
  return {
    seed: String(manifest.scenario.seed),
    post,
    includes: (name) => Boolean(holds(name)),
    groupOf: byName(by),
    amountOf(name) {
      const amount = Number(amountOf(name));
      return Number.isFinite(amount) ? amount : undefined;
    },
    labelled: (rows) => ideaOf(label, labelsOf(run)).textsAmong(rows as Iterable<never>),
    kept<Kept>(make: () => Kept) {
      if (!kept.has(make)) kept.set(make, make());
      return kept.get(make) as Kept;
    },
  };
}
