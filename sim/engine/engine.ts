import { setImmediate } from 'node:timers/promises';
import { offlineReply } from '../../agents/offline/model.js';
import { Gateway, type Source } from '../../runtime/model/gateway.js';
import type { ModelCall, Reply } from '../../runtime/model/request.js';
import type { Replies } from '../../runtime/model/tape.js';
import type { Outcome } from '../../runtime/protocol/views.js';
import type { Lens } from '../network/lens.js';
import { type Cohort, officialsOf, type Scenario, settingsOf } from '../scenarios/scenario.js';
import { type ScheduledAgent, startActor } from './casting.js';
import { briefCohort, type Inspect, type LiveCohort } from './cohorts.js';
import { convene } from './council.js';
import { reviewDrafts } from './drafts.js';
import { Exposures } from './exposures.js';
import { type Input, InputIndex } from './inputs.js';
import { intervene, planted, sleepers } from './interventions.js';
import { moderate } from './moderation.js';
import { type ProbeAnswer, probe } from './off-record.js';
import { openingEvents, type ScenarioRevision } from './revision.js';
import { commissioned, wakersOf } from './schedule.js';
import { type Ended, Session } from './session.js';
import { Sittings } from './sittings.js';
import { takeInputs } from './take-inputs.js';
import { timeOf } from './waking.js';
import { type Transition, Wave } from './wave.js';
import type { WaveContext } from './wave-context.js';
import type { Agent, World, WorldEvent } from './world.js';

export interface EngineParts {
  /** As of a commit, or new. */
  world: World;
  revisions: [ScenarioRevision, ...ScenarioRevision[]];
  /** It may grow while the engine waits between two steps. */
  inputs: readonly Input[];
  tape: Replies;
  source: Source;
  journal: { append(event: WorldEvent): void };
  transcripts?: { add(tick: number, session: Ended): void; endTick(): void };
  probes?(ticks: number, answers: ProbeAnswer[]): void;
  /** Its reason is thrown between two rounds. */
  signal?: AbortSignal;
  inspect?: Inspect;
}

/** Where the engine stands when it hands control back. */
export type Step =
  /** An input that is added now for this wave still takes effect. */
  | { type: 'boundary'; tick: number; wave: number }
  /** `outcomes` answers the inputs of this wave. */
  | { type: 'wave'; tick: number; wave: number; sessions: Session[]; outcomes: Map<Input, Outcome> }
  /** Every machine has had its answer before control is handed back, so a step never shows half a phase. */
  | { type: 'phase'; transitions: Transition[] }
  /** `done` is the share of the tick that has passed. */
  | { type: 'round'; tick: number; done: number }
  | { type: 'commit'; ticks: number };

const REBRIEFING = new Set<WorldEvent['type']>(['constitution', 'joined', 'edited', 'retired']);

function delivered(transitions: Transition[]): Step {
  for (const { session, answer } of transitions) session.send(answer);
  return { type: 'phase', transitions };
}

/** Runs ticks. Whoever drives it, a command or a person stepping, gets the same events in the same order. */
export class Engine {
  readonly gateway: Gateway;
  private readonly inputs: InputIndex;
  private revision: ScenarioRevision;
  /** The one in progress. After the last of a tick come the officials. */
  private wave = 0;
  private briefed?: Map<string, LiveCohort>;

  constructor(private readonly parts: EngineParts) {
    const { revisions, world, tape, source } = parts;
    this.revision = revisions.findLast(({ from }) => from < world.totals.ticks) ?? revisions[0];
    this.inputs = new InputIndex(parts.inputs);
    this.gateway = new Gateway((call) => this.localReply(call), tape, source);
  }

  /** The scenario in force. */
  get scenario(): Scenario {
    return this.revision.scenario;
  }

  get cohorts(): Map<string, LiveCohort> {
    const { constitution, network, agents } = this.parts.world;
    const brief = (cohort: Cohort) => {
      const members = [...agents.values()].filter((agent) => agent.cohort === cohort.name && !agent.retired);
      return briefCohort(cohort, constitution, [...network.communities.keys()], members);
    };
    this.briefed ??= new Map(this.scenario.cohorts.map((cohort) => [cohort.name, brief(cohort)]));
    return this.briefed;
  }

  lensOf({ name, soul, cohort }: Agent): Lens {
    const { feed = this.scenario.feed, hideScores = this.scenario.hideScores } =
      this.parts.world.lab.conditionsOf(cohort);
    return { reader: name, feed, hideScores, topics: soul.interests.topics };
  }

  async *steps(untilTick: number): AsyncGenerator<Step, void> {
    const { world, revisions } = this.parts;
    if (world.totals.ticks < 0) {
      this.record({ type: 'started', seed: String(revisions[0].scenario.seed) });
      this.open(0, revisions[0]);
      yield await this.commit(0);
    }
    for (let tick = world.totals.ticks; tick < untilTick; tick++) {
      for (const revision of revisions.slice(1).filter(({ from }) => from === tick))
        this.open(tick, revision, this.revision);
      intervene(this.settingOf(tick, 0), this.revision);
      const waves = wakersOf(world, this.scenario, this.cohorts, tick);
      for (const [wave, wakers] of waves.entries()) yield* this.runWave(tick, wave, wakers);
      await this.sit(tick);
      yield await this.commit(tick + 1);
    }
  }

  private readonly record = (event: WorldEvent): void => {
    this.parts.journal.append(event);
    this.parts.world.apply(event);
    // An amendment, or a change in who makes up a cohort, reaches every prompt that is built from now on.
    if (REBRIEFING.has(event.type)) this.briefed = undefined;
    for (const next of planted(this.parts.world, String(this.scenario.seed), event)) this.record(next);
  };

  /** All that shaped a tick, and all that was learnt from it, is on disk before it counts. */
  private async commit(ticks: number): Promise<Step> {
    const answers = await probe(this, this.parts.world, ticks);
    if (answers.length > 0) this.parts.probes?.(ticks, answers);
    this.gateway.endTick(ticks - 1);
    this.parts.transcripts?.endTick();
    this.record({ type: 'commit', ticks });
    return { type: 'commit', ticks };
  }

  private open(tick: number, revision: ScenarioRevision, before?: ScenarioRevision): void {
    const { world } = this.parts;
    const { scenario } = revision;
    const joined: string[] = [];
    for (const event of openingEvents(world, timeOf(scenario, tick), revision, before?.cast())) {
      this.record(event);
      if (event.type === 'joined' || event.type === 'edited') joined.push(event.agent);
    }
    for (const event of sleepers(world, scenario, joined, tick)) this.record(event);
    // A fork's change must win over what an intervention has set before.
    for (const key of ['feed', 'hideScores'] as const) {
      const isNamed = scenario[key] !== before?.scenario[key] || revision.restates?.includes(key);
      if (!isNamed || !world.lab.hasSet(key)) continue;
      this.record({
        type: 'intervention',
        kind: 'set',
        summary: `${key} ${scenario[key]}`,
        set: { [key]: scenario[key] },
      });
    }
    this.revision = revision;
    this.briefed = undefined;
  }

  private settingOf(tick: number, wave: number, waves = 1): WaveContext {
    const { scenario, record } = this;
    return {
      world: this.parts.world,
      tick,
      seed: String(scenario.seed),
      openMessages: scenario.messages === 'open',
      record,
      start: timeOf(scenario, tick, wave),
      end: timeOf(scenario, tick, wave + waves),
      answer: (calls) => this.gateway.answer(calls),
    };
  }

  /** Moderators and the council, at the end of a tick. */
  private async sit(tick: number): Promise<void> {
    const { transcripts, inspect } = this.parts;
    const { scenario } = this;
    const sittings = new Sittings(
      this.settingOf(tick, 0, scenario.waves),
      settingsOf(officialsOf(scenario)),
      inspect,
      (name, result) => transcripts?.add(tick, { agent: { name }, slot: { wave: scenario.waves }, result }),
    );
    await moderate(sittings);
    await convene(sittings, scenario, (proposal) => this.inputs.stewardOn(proposal, tick));
  }

  private async *runWave(tick: number, index: number, wakers: ScheduledAgent[]): AsyncGenerator<Step, void> {
    const { transcripts, signal, inspect } = this.parts;
    const { scenario } = this;
    yield { type: 'boundary', tick, wave: index };
    this.wave = index;
    const setting = this.settingOf(tick, index);
    const inputs = this.inputs.at(tick, index);
    const outcomes = takeInputs(setting, inputs);
    reviewDrafts(setting, inputs, this.cohorts);
    const sessions = commissioned(wakers, inputs, setting, this.cohorts, index).map((waker) => {
      const lens = this.lensOf(waker.agent);
      return new Session(
        waker.agent,
        waker.cohort,
        waker.slot,
        lens,
        startActor(waker, setting, lens, inspect),
        transcripts && new Exposures(setting.world.network),
      );
    });
    const wave = new Wave(setting, sessions);
    yield { type: 'wave', tick, wave: index, sessions, outcomes };
    yield delivered(wave.perceive());
    // A run on the offline model never waits for anything, and would otherwise never hear a signal.
    await setImmediate();
    signal?.throwIfAborted();
    while (wave.live.length > 0) {
      yield delivered(await wave.think());
      yield delivered(await wave.act());
      for (const session of wave.close()) transcripts?.add(tick, session);
      yield { type: 'round', tick, done: (index + 1 - wave.live.length / sessions.length) / scenario.waves };
      signal?.throwIfAborted();
    }
  }

  private localReply({ cause: { tick, agent, round }, request }: ModelCall): Reply | undefined {
    const given = this.inputs.replyTo(tick, this.wave, agent, round);
    if (given || request.settings.model !== 'offline') return given;
    const dials = this.cohorts.get(this.parts.world.agents.get(agent)?.cohort ?? '')?.offline;
    return offlineReply(request, String(this.scenario.seed), dials);
  }
}
