import type { Order } from './account.js';
import type { ModelCall, Reply } from './request.js';
import { keyOf, type Replies } from './tape.js';

/** Where replies come from when the tape has none. */
export interface ReplySource {
  fetch(orders: Order[]): Promise<Reply[]>;
  /** Called before a tick is committed. */
  settle(): void;
}

/** The one door to the model: a local rule, or else the tape, or else the source. */
export class Gateway {
  /** Calls that were answered from the tape. */
  reused = 0;

  constructor(
    /** Answers the calls that are not for a provider. It must be a pure function, since its replies are not taped. */
    private readonly local: (call: ModelCall) => Reply | undefined,
    private readonly tape: Replies,
    private readonly source: ReplySource,
  ) {}

  /** The replies, in the order of the calls whatever the order of their arrival. */
  async answer(calls: ModelCall[]): Promise<Reply[]> {
    const orders: Order[] = [];
    const known = calls.map((call) => {
      const local = this.local(call);
      if (local) return local;
      const { cause, request } = call;
      const key = keyOf(call);
      const taped = this.tape.get(key);
      if (taped) this.reused++;
      else orders.push({ cause, request, key });
      return taped;
    });
    const fetched = (orders.length > 0 ? await this.source.fetch(orders) : []).values();
    return known.map((reply) => reply ?? (fetched.next().value as Reply));
  }

  endTick(tick: number): void {
    this.source.settle();
    this.tape.forget(tick);
  }
}
