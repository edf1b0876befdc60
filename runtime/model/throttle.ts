import { setTimeout as sleep } from 'node:timers/promises';
import PQueue from 'p-queue';
import { Pause } from '../errors.js';
import { ProviderError } from './provider.js';

const FIRST_WAIT_MS = 250;
const LONGEST_WAIT_MS = 30_000;
/** So many server errors in a row are an outage. Any of them may be billed, so one request at a time then tries. */
const OUTAGE_FAILURES = 3;

export interface Limits {
  concurrency: number;
  /** Requests a minute. */
  rpm?: number;
  /** How long one call may go on failing before the run pauses. */
  patienceMs: number;
  onNotice?: (message: string) => void;
}

const REMEDIES = {
  key: 'refused the key. Check the key and what it may do',
  balance: 'is out of credit or over a spending limit. Add credit, or raise the limit',
  model: "does not serve this model here. Check the model's name and --base-url",
};

/** A wait that must pass before a request may start, or nothing if it may start now. */
type Obstacle = () => Promise<void> | undefined;

/** The pause for an error that only a person can mend, if this is one. */
export function pauseFor(provider: string, { fault, message }: ProviderError): Pause | undefined {
  if (fault === 'shape') {
    return new Pause(
      'model',
      `${provider} gave no usable reply (${message}). It must give { reply: { stop, content } }.`,
    );
  }
  if (fault === 'bug') return new Pause('model', `The code of ${provider} failed. Mend it.\n${message}`);
  if (fault === 'key' || fault === 'balance' || fault === 'model') {
    return new Pause(fault, `${provider} ${REMEDIES[fault]}. It said: ${message}`);
  }
  return undefined;
}

/** Waits, unless the run is halted first. */
export async function wait(milliseconds: number, halt: AbortSignal): Promise<void> {
  await sleep(milliseconds, undefined, { signal: halt }).catch(() => halt.throwIfAborted());
}

/** How long to wait after a number of failures. A server that keeps asking for no wait at all still gets a growing one. */
function waitAfter(failures: number, { details: { retryAfterMs } }: ProviderError): number {
  const backoff = Math.min(LONGEST_WAIT_MS, FIRST_WAIT_MS * 2 ** failures) * (1 - Math.random() / 4);
  return retryAfterMs === undefined ? backoff : Math.max(retryAfterMs, backoff / 50);
}

/** Paces and retries the requests to one provider. */
export class Throttle {
  retries = 0;
  private readonly queue: PQueue;
  /** Halves on a rate limit, and grows back by one for each full window of successes. */
  private window: number;
  private narrowedAt = 0;
  private quietUntil = 0;
  private nextStart = 0;
  private succeededAt = 0;
  private mentionedMs = 0;
  /** The server errors since the last answer: how many, when the first came, and how many were lone tries. */
  private streak?: { failures: number; since: number; tries: number };

  constructor(
    private readonly provider: string,
    private readonly limits: Limits,
    private readonly halt: AbortSignal,
  ) {
    this.window = limits.concurrency;
    this.queue = new PQueue({ concurrency: limits.concurrency });
  }

  run<T>(attempt: () => Promise<T>, obstacle?: Obstacle): Promise<T> {
    // A retry goes ahead of new work, or its wait in the queue would count as an outage.
    return this.retry((failures) => this.paced(attempt, failures, obstacle));
  }

  paced<T>(attempt: () => Promise<T>, priority = 0, obstacle?: Obstacle): Promise<T> {
    return this.queue.add(() => this.once(attempt, obstacle), { priority });
  }

  /** Tries until `attempt` succeeds or throws a `request` error. Whatever else cannot be outwaited becomes a pause. */
  async retry<T>(attempt: (failures: number) => Promise<T>): Promise<T> {
    let failingSince: number | undefined;
    for (let failures = 0; ; failures++) {
      try {
        return await attempt(failures);
      } catch (error) {
        if (!(error instanceof ProviderError) || error.fault === 'request') throw error;
        failingSince = Math.min(failingSince ?? Date.now(), this.streak?.since ?? Date.now());
        // A rate limit that lets other calls through is no outage, however often it stops this one.
        if (error.fault === 'rate') failingSince = Math.max(failingSince, this.succeededAt);
        const pause = pauseFor(this.provider, error) ?? this.outage(error, Date.now() - failingSince);
        if (pause) throw pause;
        this.retries++;
        await wait(waitAfter(failures, error), this.halt);
      }
    }
  }

  private outage({ message, details }: ProviderError, failingMs: number): Pause | undefined {
    const { patienceMs } = this.limits;
    const asked = details.retryAfterMs ?? 0;
    if (asked > 10 * patienceMs) {
      return new Pause(
        'outage',
        `${this.provider} asks for a wait of ${Math.ceil(asked / 1000)} s. It said: ${message}`,
      );
    }
    if (failingMs < patienceMs) return undefined;
    return new Pause('outage', `${this.provider} has failed for ${Math.round(failingMs / 1000)} s. Last: ${message}`);
  }

  private async once<T>(attempt: () => Promise<T>, obstacle?: Obstacle): Promise<T> {
    // Either wait may outlast what the other allowed, so both must be clear in the same instant.
    for (;;) {
      this.halt.throwIfAborted();
      const left = this.untilTurn();
      const delay = left > 0 ? wait(left, this.halt) : obstacle?.();
      if (!delay) break;
      await delay;
    }
    const started = Date.now();
    if (this.limits.rpm) this.nextStart = started + 60_000 / this.limits.rpm;
    const watch = setInterval(() => this.mentionWait(started), this.quietMs).unref();
    try {
      const result = await attempt().finally(() => clearInterval(watch));
      this.succeededAt = Date.now();
      this.endStreak();
      this.resize(this.window + 1 / this.window);
      return result;
    } catch (error) {
      if (error instanceof ProviderError && error.fault === 'rate') this.backOff(error, started);
      if (error instanceof ProviderError && error.fault === 'transient') this.noteFailure(error);
      if (error instanceof ProviderError && error.fault === 'request') this.endStreak();
      throw error;
    }
  }

  private get quietMs(): number {
    return Math.min(60_000, Math.max(1000, this.limits.patienceMs));
  }

  /** Ever less often, since a slow model can keep a whole run waiting like this. */
  private mentionWait(started: number): void {
    const waitedMs = Date.now() - Math.max(started, this.succeededAt);
    if (waitedMs < Math.max(0.9 * this.quietMs, 2 * this.mentionedMs)) return;
    this.mentionedMs = waitedMs;
    this.limits.onNotice?.(
      `Waiting for ${this.provider}, which has not answered for ${Math.round(waitedMs / 1000)} s. --timeout limits a request (default for a server: 600 s).`,
    );
  }

  private untilTurn(): number {
    return Math.max(this.quietUntil, this.nextStart) - Date.now();
  }

  private backOff({ details }: ProviderError, started: number): void {
    // The limit is the account's, so the wait holds for every request and not for this one alone.
    this.quietUntil = Math.max(this.quietUntil, Date.now() + (details.retryAfterMs ?? 0));
    // Requests that were already out when the window narrowed say nothing about the new one.
    if (started < this.narrowedAt) return;
    this.narrowedAt = Date.now() + 1;
    this.resize(Math.min(this.window, this.queue.pending) / 2);
  }

  private noteFailure(error: ProviderError): void {
    this.streak ??= { failures: 0, since: Date.now(), tries: 0 };
    if (++this.streak.failures < OUTAGE_FAILURES) return;
    this.resize(this.window);
    // Of the requests that were out together, only the first to fail lengthens the wait.
    if (Date.now() >= this.quietUntil) this.quietUntil = Date.now() + waitAfter(this.streak.tries++, error);
  }

  private endStreak(): void {
    this.streak = undefined;
    this.resize(this.window);
  }

  private resize(window: number): void {
    this.window = Math.max(1, Math.min(this.limits.concurrency, window));
    this.queue.concurrency = (this.streak?.failures ?? 0) >= OUTAGE_FAILURES ? 1 : Math.floor(this.window);
  }
}
