import { randomBytes } from 'node:crypto';
import { parseArgs } from '../../agents/tools/calls.js';
import type { Instant } from '../../runtime/clock.js';
import { sha256 } from '../../runtime/hash.js';
import type { ToolCall } from '../../runtime/model/request.js';
import { type Dashboard, type Outcome, type PostView, refusal } from '../../runtime/protocol/views.js';
import { drawOf } from '../../runtime/random.js';
import { clip, didYouMean } from '../../runtime/text.js';
import { timeOf } from '../engine/waking.js';
import { Dashboards } from '../network/dashboards.js';
import type { Lens } from '../network/lens.js';
import { read } from '../network/reads.js';
import type { LiveRun } from '../run/live-run.js';
import { Allowance, type Limits } from './limits.js';
import { type Call, METHOD_NAMES, METHODS } from './methods.js';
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

export type Result =
  | Outcome
  | { kind: 'registered'; name: string; token: string }
  | { kind: 'signed_in'; name: string }
  | { kind: 'constitution'; text: string; version: number; hash: string }
  | ({ kind: 'dashboard'; ownPosts: PostView[]; communities: string[] } & Dashboard);

/** Answers guests, whatever their protocol. Only through the queue can a call change the run. */
export class GuestApi {
  /** The start of the latest wave. */
  now: Instant;
  /** By the hash of the token, so that the time of a look-up tells nothing about one. Never written anywhere. */
  private readonly guests = new Map<string, Guest>();
  private registering = 0;
  private shown?: { version: number; now: Instant; dashboards: Dashboards };

  constructor(
    private readonly run: Pick<LiveRun, 'world' | 'engine'>,
    private readonly queue: WriteQueue,
    private readonly limits: Limits,
  ) {
    this.now = timeOf(run.engine.scenario, 0);
  }

  async call(caller: Caller, method: string, params: unknown): Promise<Result> {
    const name = METHOD_NAMES.find((each) => each === method);
    if (!name) {
      const hint = didYouMean(method, METHOD_NAMES);
      return refusal('unknown_method', `There is no method "${clip(method, 100)}".${hint}`);
    }
    const input = Object(params ?? {});
    const malformed = typeof (params ?? {}) !== 'object' || (Array.isArray(params) && params.length > 0);
    const given: ToolCall = { type: 'call', id: '', name, input, malformed: malformed || undefined };
    const parsed = parseArgs(given, name, METHODS[name].args);
    return 'args' in parsed ? this.answer(caller, { name, args: parsed.args } as Call) : parsed;
  }

  /** A wrong token signs the caller out, so that it cannot go on as an agent that it did not mean. */
  signIn(caller: Caller, token: string): Result {
    caller.guest = this.guests.get(sha256(token));
    return caller.guest ? { kind: 'signed_in', name: caller.guest.name } : WRONG_TOKEN;
  }

  private answer(caller: Caller, call: Call): Result | Promise<Result> {
    const { world, engine } = this.run;
    if (call.name === 'register') return this.register(caller, call.args.name);
    if (call.name === 'login') return this.signIn(caller, call.args.token);
    if (call.name === 'get_constitution') {
      const { text, version = 1, hash } = world.constitution;
      return { kind: 'constitution', text, version, hash };
    }
    const { guest } = caller;
    if (!guest) return refusal('not_signed_in', 'Call register first, or login with your token.');
    if (!guest.allowance.take()) return TOO_FAST;
    const lens = engine.lensOf(world.agent(guest.name));
    if (call.name === 'get_dashboard') return this.dashboard(lens, call.args.since);
    if (!METHODS[call.name].writes) return read(world.network, call, lens, this.now);
    return this.queue.add({ type: 'guest', agent: guest.name, operation: call }, guest);
  }

  private async register(caller: Caller, name: string): Promise<Result> {
    if (this.guests.size + this.registering >= this.limits.guests)
      return refusal('full', 'This run takes no more guests. If you have registered before, call login.');
    this.registering++;
    const outcome = await this.queue.add({ type: 'register', agent: name }, caller);
    this.registering--;
    if (outcome.kind === 'refused') return outcome;
    const token = randomBytes(24).toString('hex');
    caller.guest = { name, allowance: new Allowance(this.limits) };
    this.guests.set(sha256(token), caller.guest);
    return { kind: 'registered', name, token };
  }

  private dashboard(lens: Lens, since?: Instant): Result {
    const { network } = this.run.world;
    const { now } = this;
    if (this.shown?.version !== network.version || this.shown.now !== now)
      this.shown = { version: network.version, now, dashboards: new Dashboards(network, now) };
    const luck = drawOf(String(this.run.engine.scenario.seed), 'guest', lens.reader, now);
    const { dashboard, ownPosts } = this.shown.dashboards.of(lens, luck, since);
    return { kind: 'dashboard', ...dashboard, ownPosts, communities: [...network.communities.keys()] };
  }
}
