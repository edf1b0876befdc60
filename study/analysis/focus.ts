import type { Setup } from '../../agents/kit/index.js';
import { compile, FormulaError, type Names, type Value } from '../../runtime/formula.js';
import type { MetricDefinition } from '../../sim/scenarios/outcome-fields.js';
import type { Attributes } from '../../souls/soul.js';

export const FOCUS_KEYS = ['where', 'by', 'of', 'post'] as const;
export type FocusKey = (typeof FOCUS_KEYS)[number];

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
function readerOf(text: string): (person: Person) => Value | undefined {
  const { read, used } = compile(text, namesWith());
  const keys = [...used].map(keyOf);
  return (person) => (keys.every((key) => traitOf(person, key) !== undefined) ? read(person) : undefined);
}

/** What is wrong with the formulas of a definition, for people with these attributes. */
export function formulaFault(definition: MetricDefinition, attributes: Setup['attributes']): string | undefined {
  for (const key of ['where', 'by', 'of'] as const) {
    const text = definition[key];
    try {
      if (text && compile(text, namesWith(attributes)).type === 'string' && key !== 'by')
        return `"${key}" gives a text, where ${key === 'of' ? 'a number' : 'a test such as party == "left"'} is needed.`;
    } catch (error) {
      if (error instanceof FormulaError) return `"${key}" ${error.message.replace(/(?<![.?])$/, '.')}`;
      throw error;
    }
  }
}

/** The part of a run that a metric is about. */
export class Focus {
  /** The agents that `where` picks, by name. */
  readonly picked: ReadonlyMap<string, Person>;
  /** Without `where`, what was written by no agent counts too. */
  readonly includes: (name: string) => boolean;
  readonly groupOf: (person: Person) => Value | undefined;
  readonly amountOf: (person: Person) => Value | undefined;
  readonly post?: string;

  constructor(
    agents: ReadonlyMap<string, Person>,
    { where, by = 'cohort', of = '0', post }: Partial<MetricDefinition>,
  ) {
    const holds = where && readerOf(where);
    this.picked = holds ? new Map([...agents].filter(([, person]) => holds(person))) : agents;
    this.includes = (name) => !where || this.picked.has(name);
    this.groupOf = readerOf(by);
    this.amountOf = readerOf(of);
    this.post = post;
  }
}
