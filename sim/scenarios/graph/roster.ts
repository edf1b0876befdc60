import { InputError } from '../../../runtime/errors.js';
import { fileUnder } from '../../../runtime/grouping.js';
import { plainName } from '../../../runtime/table.js';
import { clip, didYouMean } from '../../../runtime/text.js';
import { safeName } from '../../../souls/names.js';
import type { Character } from '../../../souls/soul.js';

const ID_ATTRIBUTES = ['id', 'userid', 'agentid', 'nodeid'];

export type Person = Pick<Character, 'name' | 'attributes'>;

/** `@Ada Lovelace` and `ada-lovelace` are one name. */
const nameKey = (text: string) => (/[\p{L}\p{N}_]/u.test(text) ? safeName(text).toLowerCase() : '');

/** pandas may print 7 as `7.0` and numpy as `7.0e+00`, and a spreadsheet reads `007` as 7. `7.000` could be thousands. */
function idKey(text: string): string {
  const isWhole = /^\d+(?:\.00?|\.\d+e\+\d+)?$/i.test(text) && Number.isSafeInteger(Number(text));
  return isWhole ? String(Number(text)) : text.toLowerCase();
}

/** Finds whom a file means by a name or an id. */
export class Roster {
  private readonly agents: Set<string>;
  private readonly byName = new Map<string, string>();
  private readonly byId = new Map<string, string[]>();
  /** A file names each agent many times over. */
  private readonly found = new Map<string, string>();

  /** `others` are known people who may not be in the run. Where a sample left out people who are not known, `isOpen` is set. */
  constructor(
    agents: Person[],
    others: Person[],
    readonly isOpen: boolean,
  ) {
    this.agents = new Set(agents.map(({ name }) => name));
    for (const { name, attributes = {} } of [...others.filter(({ name }) => !this.agents.has(name)), ...agents]) {
      this.byName.set(nameKey(name), name);
      for (const [key, value] of Object.entries(attributes))
        if (value !== '' && ID_ATTRIBUTES.includes(plainName(key))) fileUnder(this.byId, idKey(String(value)), name);
    }
  }

  isName(text: string): boolean {
    return this.byName.has(nameKey(text));
  }

  knows(text: string): boolean {
    return this.isName(text) || this.byId.has(idKey(text));
  }

  /** The name of the agent that `text` means, or nothing for someone who was left out of the run. */
  agent(text: string, place: () => string): string | undefined {
    const name = this.found.get(text) ?? this.find(text, place);
    return name !== undefined && this.agents.has(name) ? name : undefined;
  }

  /** A sentence with the nearest name to a wrong one, or else with an example. */
  remedyFor(text: string): string {
    const names = [...this.byName.values()];
    return didYouMean(text.replace(/^@/, ''), names) || ` The agents have names such as "${names.at(-1)}".`;
  }

  private find(text: string, place: () => string): string | undefined {
    const named = this.byName.get(nameKey(text));
    const [name, other] = new Set([...(named === undefined ? [] : [named]), ...(this.byId.get(idKey(text)) ?? [])]);
    if (other !== undefined) {
      throw new InputError(
        `${place()}: "${clip(text, 64)}" is a name or id of both "${name}" and "${other}". Give each agent an id of its own, or write names.`,
      );
    }
    if (name !== undefined) this.found.set(text, name);
    else if (!this.isOpen) throw new InputError(`${place()}: ${this.unknown(text)}`);
    return name;
  }

  private unknown(text: string): string {
    const shown = JSON.stringify(clip(text, 64));
    if (/^\d+$/.test(idKey(text))) {
      return this.byId.size > 0
        ? `no agent has the name or id ${shown}. Mend it, or remove this edge.`
        : `no agent is called ${shown}, and a number is not taken for a row. Write names, or give the agents an attribute "id" that holds these numbers.`;
    }
    return `no agent is called ${shown}.${this.remedyFor(text)}`;
  }
}
