import type { ModelSettings } from '../runtime/model/request.js';
import type { Nameable } from '../runtime/protocol/fields.js';
import { shortened } from './prompt/short-ids.js';
import type { Choices } from './tools/choices.js';

/** What a session has shown its agent so far. */
export interface Shown {
  /** With `ids: short`: the real ids, in the order of their numbers. */
  ids: string[];
  /** With `calling: json`: the ids and names that it can use, as it would write them. */
  choices: Choices;
}

const NAME_KEYS = ['author', 'agent', 'from', 'repostedBy', 'friends', 'requests', 'blocked'];

function kindsOf(view: Record<string, unknown>, reader: string): Nameable[] {
  if ('type' in view) return ['entry'];
  if ('from' in view) return view.kind === 'message' ? ['message'] : [];
  if (view.kind === 'created') return view.private ? [] : ['own'];
  const kind = view.author === reader ? 'own' : 'title' in view ? 'post' : 'comment';
  return view.proposal || view.status ? [kind, 'proposal'] : [kind];
}

/** Every id and agent's name in a view, at any depth. */
function* namedIn(view: unknown, reader: string): Generator<[Nameable, string]> {
  if (typeof view !== 'object' || view === null) return;
  for (const [key, value] of Object.entries(view)) {
    if (key === 'id') for (const kind of kindsOf(Object(view), reader)) yield [kind, value];
    else if (!NAME_KEYS.includes(key)) yield* namedIn(value, reader);
    // An official's name holds a space, and no agent's does.
    else for (const name of [value ?? []].flat()) if (name !== reader && !name.includes(' ')) yield ['agent', name];
  }
}

/** Shows an agent `text`, which was rendered from `view`. Gives the text as the agent reads it. */
export function show(before: Shown, settings: ModelSettings, reader: string, view: unknown, text: string) {
  if (!settings.ids && !settings.calling) return { shown: before, text };
  const [ids, choices] = [[...before.ids], { ...before.choices }];
  const read = shortened(text, settings, ids);
  for (const [kind, real] of settings.calling ? namedIn(view, reader) : []) {
    const value = kind === 'agent' ? real : text.includes(real) && shortened(real, settings, ids);
    if (value && !choices[kind]?.includes(value)) choices[kind] = [...(choices[kind] ?? []), value];
  }
  return { shown: { ids, choices }, text: read };
}
