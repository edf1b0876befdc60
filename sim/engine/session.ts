import type { Answer, Ask, SessionActor, SessionResult } from '../../agents/session.js';
import { messageOf } from '../../runtime/errors.js';
import type { ModelRequest } from '../../runtime/model/request.js';
import type { Lens } from '../network/lens.js';
import type { LiveCohort } from './cohorts.js';
import type { Exposures } from './exposures.js';
import type { Slot } from './waking.js';
import type { Agent } from './world.js';

/** What a transcript is made from: a session, or the sitting of an official. */
export interface Ended {
  agent: { name: string };
  slot: { wave: number };
  result: Session['result'];
  seen?: Exposures;
}

/** One agent's machine, from its waking to its end. */
export class Session {
  /** Model requests that have been answered. */
  calls = 0;
  /** Requests to the judge on its behalf. */
  judged = 0;

  constructor(
    readonly agent: Agent,
    readonly cohort: LiveCohort,
    readonly slot: Slot,
    readonly lens: Lens,
    private readonly actor: SessionActor,
    /** Absent where no transcript is kept. */
    readonly seen?: Exposures,
  ) {}

  get state(): string {
    return String(this.actor.getSnapshot().value);
  }

  /** The conversation so far. */
  get history(): ModelRequest {
    return this.actor.getSnapshot().context.history;
  }

  /** Nothing, once the session has ended. */
  get ask(): Ask | undefined {
    const { context, error } = this.actor.getSnapshot();
    return error ? undefined : context.ask;
  }

  /** A machine that throws fails its own session, and no other. */
  get result(): Omit<SessionResult, 'history'> & Partial<SessionResult> {
    const { output, error } = this.actor.getSnapshot();
    return output ?? { failure: `error: ${messageOf(error)}`, changes: {}, discarded: [] };
  }

  send(answer: Answer): void {
    if (answer.type === 'replied') this.calls++;
    this.actor.send(answer);
  }
}
