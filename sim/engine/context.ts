import type { Draft, Rejection } from '../../agents/gates/gate.js';
import { firstRejection } from '../../agents/gates/list.js';
import type { Authored, Context, Feed, ItemRef, Reader, Stateful } from '../../agents/kit/context.js';
import type { Section } from '../../agents/kit/feature.js';
import { isRefusal, type Refusal, type Shown, type Written } from '../../agents/kit/tool.js';
import type { Office } from '../../agents/officials/office.js';
import { Sitting } from '../../agents/officials/sitting.js';
import type { Dashboard } from '../../agents/prompt/assemble.js';
import type { Operation } from '../../agents/session.js';
import { parseArgs, unknownTool } from '../../agents/tools/calls.js';
import type { Instant } from '../../runtime/clock.js';
import { idOf } from '../../runtime/ids.js';
import { type KeyPart, Random } from '../../runtime/random.js';
import type { Text, Wording } from '../../runtime/wording.js';
import { officialsOf, settingsOf } from '../scenarios/scenario.js';
import { similarity } from './embeddings.js';
import { labelOf } from './labels.js';
import type { Period } from './period.js';
import { timeOf } from './waking.js';

const EARLIER_POSTS = 200;

/** What is particular to one write, intervention or input. */
interface Turn {
  id?(purpose?: string): string;
  dashboard?: Dashboard;
}

/** The kit's `Context`, which documents its members. Those from `dashboardOf` on are for the engine alone. */
export class FeatureContext implements Context {
  private readonly eventsBefore: number;

  constructor(
    private readonly period: Period,
    /** The feature or kind whose code gets it. */
    private readonly owner: string,
    readonly at: Instant,
    readonly wording?: Wording,
    private readonly turn: Turn = {},
  ) {
    this.eventsBefore = period.engine.thisTick.events;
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
    return this.period.engine.inputs;
  }

  get<State>(feature: Stateful<State>): Readonly<State> {
    return this.period.world.get(feature);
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
    const { world, platform, engine } = this.period;
    const agent = world.agents.get(name);
    const { feed, hideScores, conditions } = this.period.conditionsOf(agent?.cohort);
    const cohort = agent && engine.cohorts.get(agent.cohort);
    const { wording } = cohort?.briefing ?? platform;
    return {
      name,
      feed,
      hideScores,
      conditions,
      topics: agent?.soul.interests.topics ?? [],
      tools: cohort?.offered ?? platform.toolNames,
      luck: 0,
      wording,
    };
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
    return similarity(this.period.world, one, other);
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
    return this.authored(agent)
      .flatMap((each) => each.recent?.() ?? [])
      .slice(-EARLIER_POSTS);
  }

  write(agent: string, name: string, args: Record<string, unknown>, id?: string): Written | Refusal {
    const { tools, toolNames } = this.period.platform;
    const tool = tools.get(name);
    if (!tool?.write) return unknownTool(name, toolNames, this);
    const parsed = parseArgs({ name, args }, tool.args, this);
    const c = new FeatureContext(this.period, this.owner, this.at, this.wording, {
      ...this.turn,
      id: (purpose) => (id && !purpose ? id : this.id(purpose)),
    });
    return isRefusal(parsed) ? parsed : c.rule(agent, { name, ...parsed });
  }

  screen(
    agent: string,
    draft: Draft,
    past?: Authored,
    { visibleTitles = [] as string[], mayRepeat = false } = {},
  ): Rejection | undefined {
    const { engine, platform } = this.period;
    const cohort = engine.cohorts.get(this.agent(agent).cohort);
    if (!cohort) return undefined;
    const context = {
      visibleTitles,
      nearDuplicate: cohort.nearDuplicate,
      gistLines: cohort.gistLines,
      wording: cohort.briefing.wording,
      hasPublished: (body: string) => (past ? [past] : this.authored(agent)).some((each) => each.has?.(body)),
      earlierPosts: () => (past ? (past.recent?.() ?? []) : this.recent(agent)),
    };
    const gates = mayRepeat ? cohort.gates.filter((gate) => !gate.endsWith('-duplicate')) : cohort.gates;
    return firstRejection(gates, draft, context, platform.gates);
  }

  sit<Facts, Findings>(name: string, office: Office<Facts, Findings>, facts: Facts): Sitting<Findings> {
    const { engine, platform, tick, seed } = this.period;
    if (!name.includes(' ')) throw new RangeError(`An official's name must hold a space, which "${name}" does not.`);
    return new Sitting(
      name,
      office,
      { facts: facts as never, constitution: this.constitution, wording: this.wording },
      {
        settings: settingsOf(officialsOf(platform.scenario)),
        key: `${seed} ${tick}`,
        inspect: engine.inspect,
        keep: (result) => engine.keepSitting(tick, name, result),
      },
    );
  }

  dashboardOf(reader: Reader): Dashboard {
    const sections: Record<string, Section> = {};
    for (const { owner, name, render } of this.period.platform.sections) {
      const section = render(this.for(owner, reader.wording), reader);
      if (section) sections[name] = section;
    }
    return { at: this.at, sections };
  }

  /** A call of a tool that reads, whose arguments have been parsed. */
  read(reader: Reader, { name, args }: Operation): Shown | Refusal {
    const { tools, toolNames } = this.period.platform;
    const tool = tools.get(name);
    return tool?.read?.(this.for(tool.owner, reader.wording), args, reader) ?? unknownTool(name, toolNames, reader);
  }

  /** What a call of a tool that writes would come to. Its arguments have been parsed. */
  rule(agent: string, { name, args }: Operation): Written | Refusal {
    const { tools, toolNames, features } = this.period.platform;
    const tool = tools.get(name);
    if (!tool?.write) return unknownTool(name, toolNames, this);
    for (const feature of tool.internal ? [] : features) {
      const refused = feature.refuse?.(this.for(feature.name), agent, name);
      if (refused) return refused;
    }
    return tool.write(this.for(tool.owner), args, agent);
  }

  private authored(agent: string): Authored[] {
    return this.period.platform.features.flatMap((feature) => feature.authored?.(this.for(feature.name), agent) ?? []);
  }

  private for(owner: string, wording = this.wording): FeatureContext {
    return new FeatureContext(this.period, owner, this.at, wording, this.turn);
  }
}
