import type { ModelRequest, Reply } from '../runtime/model/request.js';
import type { Operation } from '../runtime/protocol/operations.js';
import type { Dashboard, Outcome, PostView } from '../runtime/protocol/views.js';
import type { Soul } from '../souls/soul.js';
import type { Draft } from './gates/gate.js';

/** What a machine that writes its own operations knows about them, beyond what goes on the wire. */
export interface Terms extends Pick<Draft, 'style' | 'source'> {
  /** Simulated time since the session began. */
  elapsedMs?: number;
  /** The article that a post draws on. No other agent of the cohort may use it while it is reserved. */
  article?: string;
  /** The post is a publisher's draft, and goes through its queue. */
  topic?: string;
  /** The duplicate gates do not apply, as to a publisher's reply. */
  mayRepeat?: boolean;
}

/** What a machine waits for. It does no I/O: the engine gets the answer and sends it as an event. */
export type Ask =
  | { type: 'dashboard' }
  | { type: 'model'; purpose: string; request: ModelRequest }
  | { type: 'network'; operations: Operation[]; visibleTitles: string[]; terms?: Terms };

export type Answer =
  | { type: 'perceived'; dashboard: Dashboard; ownPosts: PostView[] }
  | { type: 'replied'; reply: Reply }
  /** One outcome for each operation, in order. */
  | { type: 'acted'; outcomes: Outcome[] };

/** A reply that never entered the history. */
export interface Discarded {
  /** How many turns the request had that it answered. */
  afterTurn: number;
  reply: Reply;
}

/** What outlives a session. */
export interface Changes {
  memory?: string;
  soul?: Soul;
  /** Spent. */
  credits?: number;
  /** What the machine itself refused or gave up. */
  setbacks?: (
    | { type: 'rejected'; gate: string; reason: string }
    | { type: 'skipped'; topic: string; reasons: string[] }
  )[];
  feedback?: { text: string; contact: boolean };
}

export interface SessionResult {
  /** Why the session failed, if it did. A failed session has no changes. */
  failure?: string;
  changes: Changes;
  /** The whole conversation. */
  history: ModelRequest;
  discarded: Discarded[];
}

/** All that the engine knows of a running machine, whatever the kind of agent. */
export interface SessionActor {
  send(answer: Answer): void;
  getSnapshot(): {
    value: unknown;
    context: { ask?: Ask; history: ModelRequest };
    output?: SessionResult;
    error?: unknown;
  };
}
