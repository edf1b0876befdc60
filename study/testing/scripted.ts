import type { CallContext, Provider } from '../../runtime/model/provider.js';
import type { ModelRequest, Reply } from '../../runtime/model/request.js';

/** A reply in words alone. */
export const saying = (text: string, stop: Reply['stop'] = 'end'): Reply => ({
  stop,
  content: [{ type: 'text', text }],
});

/**
 * A reply that makes these calls.
 * @example calling(['create_post', { community: 'general', title: 'Hello', body: 'I am new here.' }])
 */
export const calling = (...calls: [tool: string, args?: Record<string, unknown>][]): Reply => ({
  stop: 'end',
  content: calls.map(([name, input = {}], index) => ({ type: 'call', id: `call_${index}`, name, input })),
});

export type ScriptedReply = Reply | string | ((request: ModelRequest, call: CallContext) => Reply | string);

export interface ScriptedModel extends Provider {
  /** All that it was asked, in order. */
  requests: ModelRequest[];
}

/**
 * A model that gives these replies in order. After them it ends each session, and keeps a memory that says so.
 * Several agents of a wave ask in no fixed order, so give those one function, and let it look at `call.agent`.
 *
 * @example
 * const model = scriptedModel([calling(['get_inbox']), 'That is all.']);
 * await simulate({ ticks: 1 }, { model: 'mine', models: { mine: model } });
 */
export function scriptedModel(script: ScriptedReply[] | Exclude<ScriptedReply, Reply | string>): ScriptedModel {
  const requests: ModelRequest[] = [];
  return {
    requests,
    async complete(request, call) {
      const index = requests.push(request) - 1;
      const next = typeof script === 'function' ? script : script[index];
      const given = (typeof next === 'function' ? next(request, call) : next) ?? lastWords(request, call);
      return { reply: typeof given === 'string' ? saying(given) : given };
    },
  };
}

function lastWords({ schema }: ModelRequest, { purpose }: CallContext): string {
  const memory = 'The script has ended.';
  if (purpose === 'reflect') return schema ? JSON.stringify({ memory }) : `<memory>${memory}</memory>`;
  return schema ? '{"calls": []}' : memory;
}
