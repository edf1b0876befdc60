import { randomBytes } from 'node:crypto';
import type { Reader } from '../../agents/kit/context.js';
import { isRefusal, type Refusal, refusal, type Shown } from '../../agents/kit/tool.js';
import { renderDashboard } from '../../agents/prompt/assemble.js';
import type { Operation, Outcome } from '../../agents/session.js';
import { parseArgs } from '../../agents/tools/calls.js';
import { outcomeOf } from '../../agents/tools/results.js';
import type { Instant } from '../../runtime/clock.js';
import { Pause } from '../../runtime/errors.js';
import { sha256 } from '../../runtime/hash.js';
import { drawOf } from '../../runtime/random.js';
import { clip, didYouMean } from '../../runtime/text.js';
import type { Text } from '../../runtime/wording.js';
import { callRead, dashboardOf } from '../engine/dispatch.js';
import { withEmbeddingsAside } from '../engine/embeddings.js';
import type { Moment } from '../engine/inputs.js';
import type { Period } from '../engine/period.js';
import type { LiveRun } from '../run/live-run.js';
import { Allowance, type Limits } from './limits.js';
import { type Method, methodsOf } from './methods.js';
import { TOO_FAST, WRONG_TOKEN } from './refusals.js';
import type { WriteQueue } from './write-queue.js';

interface Guest {
  name: string;
  allowance: Allowance;
}

/** A connection or an MCP session, and who has signed in on it. */
export interface Caller {
  guest?: Guest;
}

const shown = (view: object, text: string): Shown => ({ view, text: text as Text });

/** Answers guests, whatever their protocol. Only through the queue can a call change the run. */
export class GuestApi {
  /** The latest wave. */
  now: Moment = { tick: 0, wave: 0 };
  readonly methods: Map<string, Method>;
  /** By the hash of the token, so that the time of a look-up tells nothing about one. Never written anywhere. */
  private readonly guests = new Map<string, Guest>();
  private registering = 0;

  constructor(
    private readonly run: Pick<LiveRun, 'world' | 'engine'>,
    private readonly queue: WriteQueue,
    private readonly limits: Limits,
  ) {
    this.methods = methodsOf(run.engine.platform);
  }

  /** The `view` of the outcome is for a program, and its `text` is what a cohort's agent would read in the guest's place. */
  async call(caller: Caller, name: string, params: unknown): Promise<Outcome> {
    const { platform } = this.run.engine;
    const method = this.methods.get(name);
    if (!method) {
      const hint = didYouMean(name, [...this.methods.keys()]);
      return outcomeOf(refusal('unknown_method', `There is no method "${clip(name, 100)}".${hint}`), platform);
    }
    const malformed = typeof (params ?? {}) !== 'object' || (Array.isArray(params) && params.length > 0);
    const parsed = parseArgs(
      { name, args: Object(params ?? {}), malformed: malformed || undefined },
      method.args,
      platform,
    );
    return outcomeOf(isRefusal(parsed) ? parsed : await this.answer(caller, { name, ...parsed }), platform);
  }

  /** A wrong token signs the caller out, so that it cannot go on as an agent that it did not mean. */
  signIn(caller: Caller, token: string): Shown | Refusal {
    caller.guest = this.guests.get(sha256(token));
    const { name } = caller.guest ?? {};
    return name ? shown({ kind: 'signed_in', name }, `You are signed in as ${name}.`) : WRONG_TOKEN;
  }

  private answer(caller: Caller, call: Operation): Shown | Refusal | Promise<Shown | Refusal> {
    const { world, engine } = this.run;
    if (call.name === 'register') return this.register(caller, call.args.name as string);
    if (call.name === 'login') return this.signIn(caller, call.args.token as string);
    if (call.name === 'get_constitution') {
      const { text, version = 1, hash } = world.constitution;
      return shown({ kind: 'constitution', text, version, hash }, text);
    }
    const { guest } = caller;
    if (!guest) return refusal('not_signed_in', 'Call register first, or login with your token.');
    if (!guest.allowance.take()) return TOO_FAST;
    if (this.methods.get(call.name)?.writes)
      return this.queue.add({ type: 'guest', agent: guest.name, operation: call }, guest);
    const period = engine.periodOf(this.now.tick, this.now.wave);
    const reader = period.reader(guest.name);
    const look = () =>
      call.name === 'get_dashboard'
        ? guestDashboard(period, {
            ...reader,
            luck: drawOf(period.seed, 'guest', guest.name, period.start),
            since: call.args.since as Instant | undefined,
          })
        : callRead(period, reader, call);
    return withEmbeddingsAside(period, look).catch((error) => {
      if (error instanceof Pause)
        return refusal('unavailable', 'The embedding model cannot be used now. Try again later.');
      throw error;
    });
  }

  private async register(caller: Caller, name: string): Promise<Shown | Refusal> {
    if (this.guests.size + this.registering >= this.limits.guests)
      return refusal('full', 'This run takes no more guests. If you have registered before, call login.');
    this.registering++;
    const outcome = await this.queue.add({ type: 'register', agent: name }, caller);
    this.registering--;
    if (isRefusal(outcome) || outcome.refusal) return outcome;
    const token = randomBytes(24).toString('hex');
    caller.guest = { name, allowance: new Allowance(this.limits) };
    this.guests.set(sha256(token), caller.guest);
    return shown(
      { kind: 'registered', name, token },
      `You are signed in as ${name}. Keep your token to yourself; login takes it.\nToken: ${token}`,
    );
  }
}

/** The view has one key for each section, but for the forum's `feeds`, whose own keys stand at the top. */
function guestDashboard(period: Period, reader: Reader): Shown {
  const dashboard = dashboardOf(period, reader);
  const { feeds, ...views } = Object.fromEntries(
    Object.entries(dashboard.sections).map(([name, { view }]) => [name, view]),
  );
  const parts = renderDashboard(dashboard, reader.name, reader).map(([heading, body], index) =>
    index > 0 ? `## ${heading}\n\n${body}` : body,
  );
  const { at, communities } = period.contextOf();
  return shown(
    { ...views, ...Object(feeds), kind: 'dashboard', at, communities },
    [...parts, ...(communities.length > 0 ? [`Communities: ${communities.join(', ')}.`] : [])].join('\n\n'),
  );
}
