// The judge is a model that passes or refuses a draft. It is asked once, since any reply but a pass is a refusal.

import { memoised } from '../../runtime/memo.js';
import { type ModelRequest, type ModelSettings, prefixOf, type Reply } from '../../runtime/model/request.js';
import { clip, oneLine } from '../../runtime/text.js';
import type { Worded } from '../../runtime/wording.js';
import { block, inert } from '../prompt/quote.js';
import { shortAnswerForm, shortAnswerIn } from '../questioning.js';
import { textSchema } from '../tools/choices.js';
import { type Draft, kindOf } from './gate.js';
import { say } from './wording.js';

const LONGEST = { source: 2000, title: 300, body: 65_536, reason: 200 };

const VERDICT = {
  fields: { verdict: { type: 'string', enum: ['PASS', 'FAIL'] }, reason: textSchema(LONGEST.reason) },
  required: ['verdict'],
};

const prefixFor = memoised((system: string) => prefixOf([], system), 16);

/** The judge sees the draft and its source, and nothing of the writer. */
export function judgeRequest(settings: ModelSettings, draft: Draft, to: Worded = {}): ModelRequest {
  const kind = kindOf(draft);
  const quotes = (['source', 'title', 'body'] as const).flatMap((part) => {
    const text = draft[part];
    return text === undefined ? [] : `## ${say[`${part}Heading`](to)}\n${block(text, LONGEST[part])}`;
  });
  const { style = 'plain' } = draft;
  const order = style === 'plain' ? say.verdict(to, { kind }) : say.verdictOnStyle(to, { kind, style });
  return {
    ...shortAnswerForm(settings, VERDICT, '^\\s*(PASS\\s*$|FAIL)'),
    settings: { ...settings, temperature: 0 },
    prefix: prefixFor(`${say[kind === 'gist' ? 'codeJudge' : 'proseJudge'](to)}\n${say.procedure(to)}`),
    turns: [
      { role: 'user', content: [...quotes, ...(settings.calling ? [say.verdictInJson(to)] : []), order].join('\n\n') },
    ],
  };
}

/** The reason to refuse the draft, or nothing if the whole of a finished reply is `PASS`. */
export function readVerdict(reply: Reply, settings?: ModelSettings, to: Worded = {}): string | undefined {
  const { text: said, object, isWhole } = shortAnswerIn(reply, settings);
  const text = !object ? said : object.verdict === 'PASS' ? 'PASS' : `FAIL: ${object.reason ?? ''}`;
  if (text === 'PASS' && isWhole) return undefined;
  const reason = /^FAIL:(.*)/s.exec(text)?.[1] ?? '';
  return oneLine(inert(clip(oneLine(reason), LONGEST.reason))) || say.noPass(to);
}
