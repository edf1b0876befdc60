import type { ItemRef, Reader } from '../../agents/kit/context.js';
import type { Conditions, CoreEvent, FeatureEvent } from '../../agents/kit/events.js';
import type { Inspect } from '../../agents/officials/sitting.js';
import type { SessionResult } from '../../agents/session.js';
import type { Instant } from '../../runtime/clock.js';
import { perObject } from '../../runtime/memo.js';
import type { Gateway } from '../../runtime/model/gateway.js';
import { isMap, shallow } from '../../runtime/nesting.js';
import type { Platform } from '../scenarios/platform.js';
import type { LiveCohort } from './cohorts.js';
import { FeatureContext } from './context.js';
import type { Input } from './inputs.js';
import { timeOf } from './waking.js';
import { isPluginEvent, type World } from './world.js';

/** What a period needs of the engine. */
export interface Surroundings {
  readonly world: World;
  readonly platform: Platform;
  readonly cohorts: Map<string, LiveCohort>;
  readonly gateway: Gateway;
  readonly inputs: readonly Input[];
  readonly inspect?: Inspect;
  /** The ids that writes have taken in this tick, and how many events it has had. */
  readonly thisTick: { ids: Set<string>; events: number };
  /** Journals an event and applies it. */
  append(event: FeatureEvent): void;
  keepSitting(tick: number, name: string, result: SessionResult): void;
}

type Hides = (item: ItemRef) => boolean;

/** The same two functions always give the same one, so that readers can be compared by it. */
const either = perObject((first: Hides) =>
  perObject(
    (second: Hides): Hides =>
      (item) =>
        first(item) || second(item),
  ),
);

/** The engine's events that a feature or a machine may give too. */
const SHARED_EVENTS = ['constitution', 'account', 'sitting', 'memory', 'soul', 'feedback', 'rejected', 'retired'];

/** A stretch of simulated time: one wave or, for the end of a tick, all of it. Every event is recorded through one. */
export class Period {
  readonly world: World;
  readonly platform: Platform;
  readonly seed: string;
  readonly start: Instant;
  readonly end: Instant;
  private readonly conditions = new Map<string | undefined, ReturnType<Period['conditionsOf']> & { layers: number }>();
  /** For everyone, and for the reader who asked last. */
  private readonly hidden: { version: symbol; reader: string; hides?: Hides }[] = [];

  constructor(
    readonly engine: Surroundings,
    readonly tick: number,
    wave = 0,
    waves = 1,
  ) {
    ({ world: this.world, platform: this.platform } = engine);
    const { scenario } = this.platform;
    this.seed = String(scenario.seed);
    this.start = timeOf(scenario, tick, wave);
    this.end = timeOf(scenario, tick, wave + waves);
  }

  /** What a feature or a kind is given, outside any agent's turn. */
  contextOf(owner = '', at = this.start, id?: (purpose?: string) => string): FeatureContext {
    return new FeatureContext(this, owner, at, this.platform.wording, { id });
  }

  /** Records an event, between those that the hooks of features give for it. */
  record(event: CoreEvent): void {
    const hooked = this.platform.hookedOn(event.type);
    for (const feature of hooked) this.accept(feature.before?.(this.contextOf(feature.name), event));
    this.engine.append(event);
    for (const feature of hooked) this.accept(feature.after?.(this.contextOf(feature.name), event));
  }

  /** Records what a feature or a machine gave. A plugin's event is applied as the journal will give it back. */
  accept(events: Iterable<FeatureEvent> = []): void {
    for (const event of events) {
      const { type } = event;
      if (!this.platform.eventTypes.has(type) && !SHARED_EVENTS.includes(type))
        throw new RangeError(
          `No feature of the platform has an event "${type}". List it under "events", as "FEATURE.NAME".`,
        );
      this.record(isPluginEvent(event) ? shallow(JSON.parse(JSON.stringify({ ...{ type }, ...event })), type) : event);
    }
  }

  /** What holds for a cohort or, with none, for an onlooker: the scenario's values, under what interventions have set. */
  conditionsOf(cohort?: string): Pick<Reader, 'feed' | 'hideScores' | 'conditions'> {
    const { scenario, conditions: declared } = this.platform;
    const layers: Conditions[] = [scenario, ...(cohort === undefined ? [] : this.world.setFor(cohort))];
    function inForce(key: string): unknown {
      const given = layers.flatMap(({ [key]: value }) => (value === undefined ? [] : [value]));
      return given.length > 0 && given.every(isMap) ? Object.assign({}, ...given) : given.at(-1);
    }
    const known = this.conditions.get(cohort);
    if (known?.layers === layers.length) return known;
    const conditions = Object.fromEntries(
      Object.entries(declared).map(([key, schema]) => [key, schema.optional().parse(inForce(key))]),
    );
    const made = {
      feed: inForce('feed') as Reader['feed'],
      hideScores: Boolean(inForce('hideScores')),
      conditions,
      layers: layers.length,
    };
    this.conditions.set(cohort, made);
    return made;
  }

  hiddenFrom(reader: string): Hides | undefined {
    const [place, { version }] = [Number(reader !== ''), this.world];
    const known = this.hidden[place];
    if (known?.version === version && known.reader === reader) return known.hides;
    let hides: Hides | undefined;
    for (const feature of this.platform.features) {
      const own = feature.hides?.(this.contextOf(feature.name), reader);
      if (own) hides = hides ? either(hides)(own) : own;
    }
    this.hidden[place] = { version, reader, hides };
    return hides;
  }
}
