/** The one rule by which a file, a scenario or a command finds an agent by its name or id. */
import { InputError } from '../runtime/errors.js';
import { fileUnder } from '../runtime/grouping.js';
import { plainHeading } from '../runtime/table.js';
import { clip, didYouMean } from '../runtime/text.js';
import { safeName } from './names.js';
import type { Character } from './soul.js';

const ID_ATTRIBUTES = ['id', 'userid', 'agentid', 'nodeid'];

export type Person = Pick<Character, 'name' | 'attributes'> & { soul?: { name: string } };

/** `@Ada Lovelace` and `ada-lovelace` are one name. */
const nameKey = (text: string) => (/[\p{L}\p{N}_]/u.test(text) ? safeName(text).toLowerCase() : '');

/** pandas may print 7 as `7.0` and numpy as `7.0e+00`, and a spreadsheet reads `007` as 7. `7.000` could be thousands. */
function idKey(text: string): string {
  const isWhole = /^\d+(?:\.00?|\.\d+e\+\d+)?$/i.test(text) && Number.isSafeInteger(Number(text));
  return isWhole ? String(Number(text)) : text.toLowerCase();
}

/** What a person was called before the name was made safe and unique is among these. */
const spellingsOf = ({ soul, attributes = {} }: Person) => [soul?.name ?? '', ...Object.values(attributes).map(String)];

/** The key of the name that a namesake had, such as `jo-ng` for the `Jo Ng` who became `Jo-Ng-2`. */
function formerKey(person: Person): string | undefined {
  const stem = /^(.+)-\d+$/.exec(person.name)?.[1]?.toLowerCase();
  return stem && spellingsOf(person).some((text) => nameKey(text) === stem) ? stem : undefined;
}

/**
 * A text means the agent of that name, in any letter case and punctuation, or the one with that id.
 * One that could mean two is refused, and a name as Stoa spells it never means a namesake.
 *
 * @example new Roster([{ name: 'ada', attributes: { id: 7 } }]).find('7', () => 'edges.csv:2') // 'ada'
 */
export class Roster {
  private readonly people = new Map<string, Person>();
  private readonly byName = new Map<string, string[]>();
  private readonly byId = new Map<string, string[]>();

  constructor(people: Iterable<Person>) {
    for (const person of people) this.people.set(person.name, person);
    const namesakes: [string, string][] = [];
    for (const [name, person] of this.people) {
      fileUnder(this.byName, nameKey(name), name);
      const former = formerKey(person);
      if (former) namesakes.push([former, name]);
      for (const [key, value] of Object.entries(person.attributes ?? {}))
        if (value !== '' && ID_ATTRIBUTES.includes(plainHeading(key))) fileUnder(this.byId, idKey(String(value)), name);
    }
    // A former name casts doubt and finds nobody, or it would pass to the namesake when a sample leaves its owner out.
    for (const [former, name] of namesakes) this.byName.get(former)?.push(name);
  }

  isName(text: string): boolean {
    return this.byName.has(nameKey(text));
  }

  knows(text: string): boolean {
    return this.isName(text) || this.byId.has(idKey(text));
  }

  /** Whether an agent's own table spelled its name just so, as with the `#` of `#citynews`. */
  isSpelling(text: string): boolean {
    const names = this.byName.get(nameKey(text)) ?? [];
    return names.some((name) => spellingsOf(this.people.get(name) as Person).includes(text));
  }

  /** The name of the agent that a cell of a file means, if any. `place` is worked out only for an error. */
  find(text: string, place: () => string): string | undefined {
    const bare = text.replace(/^@/, '');
    const named = this.people.has(bare) ? [bare] : (this.byName.get(nameKey(text)) ?? []);
    const [name, other] = new Set([...named, ...(this.byId.get(idKey(text)) ?? [])]);
    if (other === undefined) return name;
    throw new InputError(
      `${place()}: "${clip(text, 64)}" is a name or id of both "${name}" and "${other}". Write @${name} or @${other}, or give each agent an id of its own.`,
    );
  }

  /** As `find`, for a name in a scenario or a command. Stoa prints names for these, so no id overrules one. */
  findTyped(text: string, place: string): string | undefined {
    return this.people.has(text) ? text : this.find(text, () => place);
  }

  /** The same, where the agent must exist. */
  get(text: string, place: string): string {
    const name = this.findTyped(text, place);
    if (name !== undefined) return name;
    throw new InputError(`${place}: there is no agent "${clip(text, 64)}".${this.remedyFor(text)}`);
  }

  /** ` Did you mean "ada"?`, or nothing. */
  nearest(text: string): string {
    return didYouMean(text.replace(/^@/, ''), [...this.people.keys()].slice(0, 100_000));
  }

  /** A sentence for a text that means nobody. */
  remedyFor(text: string): string {
    if (!/^\d+$/.test(idKey(text)))
      return this.nearest(text) || ` Some of the agents: ${[...this.people.keys()].slice(0, 8).join(', ')}.`;
    return this.byId.size > 0
      ? ' No agent has that id either.'
      : ' A number is not taken for a row. Write names, or give the agents an attribute "id" that holds these numbers.';
  }
}
