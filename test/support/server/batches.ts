import { z } from 'zod';
import { errorBody, type Failure, failureOf, parseOrRefuse, refuse } from './errors.js';
import { randomId } from './ids.js';
import { admitMessage } from './messages.js';
import type { State } from './state.js';

type Result = { type: 'succeeded' | 'errored' | 'canceled' | 'expired'; message?: object; error?: object };
type Line = { custom_id: string; result: Result };

type Batch = {
  id: string;
  size: number;
  polls: number;
  createdAt: number;
  work: Promise<Line[]>;
  canceledAt?: number;
  ended?: { at: number; lines: Line[] };
};

const DAY = 86_400_000;

const batchRequest = z.strictObject({
  requests: z
    .array(z.strictObject({ custom_id: z.string().regex(/^[\w-]{1,64}$/), params: z.record(z.string(), z.unknown()) }))
    .min(1)
    .max(100_000),
});

const errored = (failure: Failure): Result => ({ type: 'errored', error: errorBody('anthropic', failure) });
const timestamp = (ms?: number) => (ms === undefined ? null : new Date(ms).toISOString());

/** A batch is run and billed as soon as it is created, so one that the client loses track of still costs money. */
export class Batches {
  #batches = new Map<string, Batch>();
  #state: State;
  #url: string;

  constructor(state: State, url: string) {
    this.#state = state;
    this.#url = url;
  }

  create(body: unknown) {
    const { requests } = parseOrRefuse(batchRequest, body);
    const customIds = requests.map(({ custom_id }) => custom_id);
    if (new Set(customIds).size < customIds.length) refuse('requests: each custom_id must be unique within a batch');
    // Every item reads the cache before any is answered, so none sees another's writes.
    const answers = requests.map(({ custom_id, params }) => this.#admit(custom_id, params));
    const work = Promise.all(answers.map(async (answer, i) => ({ custom_id: customIds[i], result: await answer() })));
    const batch = { id: randomId('msgbatch'), size: requests.length, polls: 0, createdAt: Date.now(), work };
    this.#batches.set(batch.id, batch);
    this.#state.batches.push({ id: batch.id, customIds });
    return this.#describe(batch);
  }

  async retrieve(id: string) {
    const batch = this.#find(id);
    if (++batch.polls >= this.#state.options.batchPolls || batch.canceledAt) {
      batch.ended ??= { lines: await batch.work, at: Date.now() };
    }
    return this.#describe(batch);
  }

  /** Cancelling saves nothing here: it is the case where every item had already started. */
  cancel(id: string) {
    const batch = this.#find(id);
    if (!batch.ended) batch.canceledAt ??= Date.now();
    return this.#describe(batch);
  }

  list(query: URLSearchParams) {
    const newestFirst = [...this.#batches.values()].reverse();
    const indexOf = (id: string) => newestFirst.indexOf(this.#find(id));
    const [after, before] = [query.get('after_id'), query.get('before_id')];
    const limit = Number(query.get('limit') ?? 20);
    if (!(limit >= 1 && limit <= 1000)) refuse('limit: must be from 1 to 1000');
    const rest = newestFirst.slice(after ? indexOf(after) + 1 : 0, before ? indexOf(before) : undefined);
    const data = (before ? rest.slice(-limit) : rest.slice(0, limit)).map((batch) => this.#describe(batch));
    return { data, has_more: rest.length > limit, first_id: data[0]?.id ?? null, last_id: data.at(-1)?.id ?? null };
  }

  results(id: string): string {
    const { lines } = this.#find(id).ended ?? refuse(`Batch ${id} has not ended`);
    const shuffled = lines.map((line) => ({ line, order: Math.random() })).sort((a, b) => a.order - b.order);
    // A client that relies on the order must never pass by luck.
    if (shuffled.every(({ line }, index) => line === lines[index])) shuffled.reverse();
    return shuffled.map(({ line }) => `${JSON.stringify(line)}\n`).join('');
  }

  #admit(customId: string, params: unknown): () => Result | Promise<Result> {
    const fail = (error: unknown) => errored(failureOf(error, this.#state.refusals));
    try {
      const fault = this.#state.options.batchItem?.({ customId, params });
      if (fault) return () => (typeof fault === 'string' ? { type: fault } : errored({ status: 500, ...fault }));
      const answer = admitMessage(this.#state, params, true);
      return () => answer().then((message): Result => ({ type: 'succeeded', message }), fail);
    } catch (error) {
      return () => fail(error);
    }
  }

  #find(id: string): Batch {
    return this.#batches.get(id) ?? refuse(`No batch with id ${id}`, 404);
  }

  #describe({ id, size, createdAt, canceledAt, ended }: Batch) {
    const counts = { processing: ended ? 0 : size, succeeded: 0, errored: 0, canceled: 0, expired: 0 };
    for (const { result } of ended?.lines ?? []) counts[result.type]++;
    const running = canceledAt ? 'canceling' : 'in_progress';
    return {
      id,
      type: 'message_batch',
      processing_status: ended ? 'ended' : running,
      request_counts: counts,
      created_at: timestamp(createdAt),
      expires_at: timestamp(createdAt + DAY),
      ended_at: timestamp(ended?.at),
      cancel_initiated_at: timestamp(canceledAt),
      archived_at: null,
      results_url: ended ? `${this.#url}/v1/messages/batches/${id}/results` : null,
    };
  }
}
