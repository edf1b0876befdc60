// The `c` that a feature or a kind is given: a view of one period, for one owner and one turn.
import type { Draft, Rejection } from '../../agents/gates/gate.js';
import type { Authored, Context, Feed, ItemRef, Reader, Stateful } from '../../agents/kit/context.js';
import { isRefusal, type Refusal, type Written } from '../../agents/kit/tool.js';
import type { Office } from '../../agents/officials/office.js';
import type { Sitting } from '../../agents/officials/sitting.js';
import type { Dashboard } from '../../agents/prompt/assemble.js';
import { parseArgs, unknownTool } from '../../agents/tools/calls.js';
import type { Instant } from '../../runtime/clock.js';
import { idOf } from '../../runtime/ids.js';
import { type KeyPart, Random } from '../../runtime/random.js';
import type { Text, Wording } from '../../runtime/wording.js';
import { authoredBy, callWrite, screen } from './dispatch.js';
import { labelOf } from './labels.js';
import type { Period } from './period.js';
import { timeOf } from './waking.js';

/** What is particular to one write, intervention or input. */
export interface Turn {
  /** Default: the start of the period. */
  at?: Instant;
  /** Default: the scenario's. */
  wording?: Wording;
  id?(purpose?: string): string;
  dashboard?: Dashboard;
}

/** The kit's `Context`, which documents its members. It has none for the engine. */
export class FeatureContext implements Context {
  readonly at: Instant;
  readonly wording?: Wording;

  constructor(
    private readonly period: Period,
    /** The feature or kind whose code gets it. */
    private readonly owner: string,
    private readonly turn: Turn,
    /** How many events the tick had had when it was made. That tells its ids from those of an earlier hook. */
    private readonly eventsBefore: number,
  ) {
    this.at = turn.at ?? period.start;
    this.wording = turn.wording ?? period.platform.wording;
  }

  get seed() {
    return this.period.seed;
  }
  get tick() {
    return this.period.tick;
  }
  get start() {
    return this.period.start;
  }
  get end() {
    return this.period.end;
  }
  get began() {
    return timeOf(this.period.platform.scenario, 0);
  }
  get version() {
    return this.period.world.version;
  }
  get agents() {
    return this.period.world.agents;
  }
  get constitution() {
    return this.period.world.constitution;
  }
  get communities() {
    return this.period.world.communities;
  }
  get articles() {
    return this.period.world.articles;
  }
  get inputs() {
    return this.period.inputs;
  }

  get<State>(feature: Stateful<State>): Readonly<State> {
    const { world } = this.period;
    if (world.parts.has(feature.name)) return world.get(feature);
    throw new RangeError(`The feature "${feature.name}" is not on the platform. List it under "needs".`);
  }

  config<Config>({ name }: { name: string }): Config {
    const { platform, world } = this.period;
    // A feature that a fork has taken off the platform can still be asked for its tables.
    return (
      platform.configs.has(name)
        ? platform.configs.get(name)
        : world.installed.find(([each]) => each.name === name)?.[1]
    ) as Config;
  }

  agent(name: string) {
    return this.period.world.agent(name);
  }

  reader(name: string): Reader {
    return this.period.reader(name);
  }

  atoms(cohort: string) {
    return this.period.world.atoms.get(cohort) ?? [];
  }

  feed<Ranked, Viewing>(name: string): Feed<Ranked, Viewing> {
    const feed = this.period.platform.feeds[name];
    if (!feed) throw new RangeError(`There is no feed "${name}".`);
    return feed as Feed<Ranked, Viewing>;
  }

  random(...key: KeyPart[]): Random {
    return new Random(this.seed, 'feature', this.owner, this.tick, ...key);
  }

  id(purpose?: string): string {
    return (
      this.turn.id?.(purpose) ?? idOf(this.seed, 'feature', this.owner, this.tick, this.eventsBefore, purpose ?? '')
    );
  }

  shown<View>(section: string): View | undefined {
    return this.turn.dashboard?.sections[section]?.view as View | undefined;
  }

  similarity(one: string, other: string): number {
    return this.period.similarities.between(one, other);
  }

  label(name: string, text: string): number | string | undefined {
    return labelOf(this.period, name, text);
  }

  hiddenFrom(reader: string) {
    return this.period.hiddenFrom(reader);
  }

  hiddenBy(item: ItemRef): string | undefined {
    if (!this.hiddenFrom('')?.(item)) return undefined;
    return this.period.platform.features.find((feature) => feature.hides?.(this.for(feature.name), '')?.(item))?.name;
  }

  captions(item: ItemRef): Text[] | undefined {
    let all: Text[] | undefined;
    for (const feature of this.period.platform.features) {
      const caption = feature.caption?.(this.for(feature.name), item);
      if (caption) all = [...(all ?? []), caption];
    }
    return all;
  }

  recent(agent: string): readonly string[] {
    return authoredBy(this.period, agent, this.turn).recent();
  }

  write(agent: string, name: string, args: Record<string, unknown>, id?: string): Written | Refusal {
    const { tools, toolNames } = this.period.platform;
    const tool = tools.get(name);
    if (!tool?.write) return unknownTool(name, toolNames, this);
    const parsed = parseArgs({ name, args }, tool.args, this);
    if (isRefusal(parsed)) return parsed;
    const turn = { ...this.turn, id: (purpose?: string) => (id && !purpose ? id : this.id(purpose)) };
    return callWrite(this.period, agent, { name, ...parsed }, turn);
  }

  screen(
    agent: string,
    draft: Draft,
    past = authoredBy(this.period, agent, this.turn, draft) as Authored,
  ): Rejection | undefined {
    return screen(this.period, agent, draft, past);
  }

  sit<Facts, Findings>(name: string, office: Office<Facts, Findings>, facts: Facts): Sitting<Findings> {
    return this.period.sit(name, office, facts, this.wording);
  }

  private for(owner: string): Context {
    return this.period.contextOf(owner, this.turn);
  }
}
