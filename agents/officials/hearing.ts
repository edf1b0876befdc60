import { provisionsOf } from '../../constitution/provisions.js';
import { callsSchema } from '../../runtime/model/json-calling.js';
import { callsOf, extended, type ModelRequest, type Reply } from '../../runtime/model/request.js';
import { replayable } from '../../runtime/model/tidy.js';
import { refusal } from '../../runtime/protocol/views.js';
import type { Discarded } from '../session.js';
import { parseArgs } from '../tools/calls.js';
import { offered } from '../tools/choices.js';
import { renderOutcome } from '../tools/results.js';
import { type Findings, FORMS, type FormName, type Law } from './forms.js';

export interface HearingInput extends Law {
  history: ModelRequest;
}

/** The context of an official's machine. It waits for the model while it has a `form` to be filled in. */
export interface Hearing extends HearingInput {
  form?: FormName;
  discarded: Discarded[];
  strikes: number;
  findings: Findings;
}

/** The request for `form`. With `calling: json`, only a provision that exists can be cited. */
export function requestFor(form: FormName, { history, constitution }: Hearing): ModelRequest {
  if (!history.settings.calling) return { ...history, needs: 'call' };
  const provisions = provisionsOf(constitution.text);
  const articles = provisions.filter(({ article }) => article);
  const tools = offered(form, FORMS[form].args, {
    provision: provisions.map(({ label }) => label),
    article: articles.length > 0 ? articles.map(({ label }) => label) : provisions.map(({ heading }) => heading),
  });
  return { ...history, needs: 'call', schema: callsSchema(tools, 1, 1) };
}

/** Takes the first call of the wanted form. Every call gets a result, and anything short of a valid answer is a strike. */
export function hear(now: Hearing, reply: Reply): Partial<Hearing> {
  const { history, form = 'give_ruling' } = now;
  const content = replayable(reply.content, history.turns);
  const calls = callsOf(content);
  if (reply.stop !== 'end' || calls.length === 0) {
    return {
      strikes: now.strikes + 1,
      discarded: [...now.discarded, { afterTurn: history.turns.length, reply }],
      history: extended(history, {
        role: 'user',
        content: `That reply could not be used. Answer briefly, by calling ${form}.`,
      }),
    };
  }
  const answer = calls.find(({ name }) => name.toLowerCase() === form);
  const parsed = answer && parseArgs(answer, form, FORMS[form].args);
  const finding = parsed && ('args' in parsed ? FORMS[form].find(parsed.args, now) : parsed.message);
  const results = calls.map((call) => {
    const fault = call === answer ? finding : `Call ${form} now, once, and nothing else.`;
    const isError = typeof fault === 'string';
    return {
      id: call.id,
      isError,
      text: renderOutcome(isError ? refusal('not_accepted', fault) : { kind: 'done' }, ''),
    };
  });
  const answered = extended(extended(history, { role: 'assistant', content }), { role: 'user', content: results });
  if (typeof finding !== 'object') return { history: answered, strikes: now.strikes + 1 };
  return { history: answered, strikes: 0, form: undefined, findings: { ...now.findings, [form]: finding } };
}
