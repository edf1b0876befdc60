import { listed } from '../warning.js';
import { type Field, isRecord, type PersonRecord } from './fields.js';

/** These instruct a chat program, and would overrule the researcher's wording. */
const INSTRUCTIONS = ['system_prompt', 'post_history_instructions', 'character_book'];

/** Versions 2 and 3 name themselves. Version 1 is known by its greeting. */
export function isCard(profile: Record<string, unknown>): boolean {
  return /^chara_card/.test(String(profile.spec)) || ('first_mes' in profile && 'name' in profile);
}

/** A character card, as chat programs such as SillyTavern save one. */
export function cardOf(file: Record<string, unknown>): Pick<PersonRecord, 'fields' | 'warnings'> {
  const card = isRecord(file.data) ? file.data : file;
  const name = String(card.name ?? '');
  // There is no one user on a network.
  const textOf = (key: string) =>
    String(card[key] ?? '')
      .replace(/\{\{char\}\}|<(?:bot|char)>/gi, () => name)
      .replace(/\{\{user\}\}|<user>/gi, 'someone')
      .replace(/<start>/gi, '');
  const fields: Field[] = [
    ['name', name],
    ['identity', textOf('description')],
    ['identity', textOf('personality')],
    ['voice', textOf('first_mes')],
    ['voice', textOf('mes_example')],
    ['topics', card.tags],
    ['scenario', textOf('scenario')],
  ];
  const dropped = INSTRUCTIONS.filter((key) => card[key]);
  const message = `This card's ${listed(dropped)} ${dropped.length > 1 ? 'are' : 'is'} left out.`;
  return { fields, warnings: dropped.length > 0 ? [{ kind: 'with instructions that are left out', message }] : [] };
}
