// Asks a model, reads its reply, and asks again while the reply is of no use. Probes, labels, "stoa ask" and mining
// all go through this one loop. A machine cannot hold a generator in its snapshot, so it counts its own strikes.

import { objectIn, objectSchema } from '../runtime/model/json-calling.js';
import {
  callsOf,
  type JsonSchema,
  type ModelRequest,
  type ModelSettings,
  type Reply,
  textOf,
} from '../runtime/model/request.js';

/** Yields each request and takes its reply. It does no I/O, so its caller can send many requests as one batch. */
export type Questioning<Answer, Request = ModelRequest> = Generator<Request, Answer, Reply>;

interface Tries<Answer, Request> {
  most: number;
  /** The request that follows so many useless replies. */
  request(failures: number): Request;
  /** Nothing, if the reply is of no use. */
  read(reply: Reply): Answer | undefined;
}

/** Ends with the first usable answer, or with nothing once the tries are spent. */
export function* questioning<Answer, Request>(tries: Tries<Answer, Request>): Questioning<Answer | undefined, Request> {
  for (let failures = 0; failures < tries.most; failures++) {
    const answer = tries.read(yield tries.request(failures));
    if (answer !== undefined) return answer;
  }
  return undefined;
}

/** What a request adds to get a short answer: an object with `calling: json`, and otherwise text that fits `pattern`. */
export function shortAnswerForm(
  { calling }: ModelSettings,
  object: { fields: Record<string, JsonSchema>; required?: string[] },
  pattern: string,
): Pick<ModelRequest, 'schema' | 'needs'> {
  return calling ? { schema: objectSchema(object.fields, object.required) } : { needs: { text: pattern } };
}

/** The reply to such a request. It is whole if the model finished it and called no tool. */
export function shortAnswerIn({ content, stop }: Reply, settings?: ModelSettings) {
  const text = textOf(content).trim();
  return {
    text,
    object: settings?.calling ? objectIn(text) : undefined,
    isWhole: stop === 'end' && callsOf(content).length === 0,
  };
}
