import { type Comment, type ContentItem, content } from '../../features/content/index.js';
import type { KnownEvent } from '../../features/events.js';
import { moderation } from '../../features/moderation/index.js';
import { fileUnder } from '../../runtime/grouping.js';
import type { World } from '../../sim/engine/world.js';
import { blankWorld, checkEnd, installedIn } from '../../sim/run/saved.js';
import { BUILT_IN } from '../../sim/scenarios/registry.js';
import { modelsIn } from '../../sim/scenarios/scenario.js';
import { committedTicks, START, ticksIn } from '../../sim/store/journal.js';
import { type Layout, layoutOf } from '../../sim/store/layout.js';
import { type Manifest, readManifest, revisionsOf } from '../../sim/store/manifest.js';
import { checkProbes } from '../../sim/store/probes.js';
import type { Soul } from '../../souls/soul.js';

/** A saved run, read one tick at a time, with those facts of its past that the world forgets. Nothing is re-executed. */
export class History {
  readonly layout: Layout;
  readonly manifest: Manifest;
  readonly world: World;
  position = START;
  /** The posts and comments of agents, oldest first. Seeded posts are not among them. */
  readonly written: ContentItem[] = [];
  /** Comments that answer another agent, oldest first. */
  readonly replies: Comment[] = [];
  /** How many of those crossed between cohorts, as these were at the time. */
  crossReplies = 0;
  /** Of the seeded posts that have a name. Where several share one, the latest has it. */
  readonly postIds = new Map<string, string>();
  /** By post, oldest first. */
  readonly reposts = new Map<string, { agent: string; via?: string }[]>();
  /** Each soul as it was last given from outside. What has changed since is the agent's own doing. */
  readonly givenSouls = new Map<string, Soul>();
  private isClosed = false;
  private gathered?: KnownEvent[];
  private readonly ticks: ReturnType<typeof committedTicks>;

  /** With a `registry`, its plugins' features get their state too. */
  constructor(
    dir: string,
    readonly registry = BUILT_IN,
  ) {
    this.layout = layoutOf(dir);
    this.manifest = readManifest(this.layout);
    this.world = blankWorld(installedIn(this.manifest, registry));
    this.ticks = committedTicks(this.layout.journal, this.world, START, (event) => this.note(event as KnownEvent));
  }

  get forum() {
    return this.world.get(content);
  }

  get ruleBased(): boolean {
    return modelsIn(revisionsOf(this.manifest)).includes('offline');
  }

  /** The ticks in the journal. After a crash, `run.json` knows of fewer. */
  countTicks(): number {
    return Math.max(0, ticksIn(this.layout.journal));
  }

  /** Reads the next tick, or at first the opening. False, at the end. */
  advance(): boolean {
    const { value } = this.ticks.next();
    if (value) this.position = value;
    else if (!this.isClosed) {
      checkEnd(this.layout, this.manifest, this);
      checkProbes(this.layout, this.manifest);
    }
    return Boolean(value);
  }

  /** The same, giving the events that it read. Nothing, at the end. */
  next(): KnownEvent[] | undefined {
    this.gathered = [];
    const events = this.advance() ? this.gathered : undefined;
    this.gathered = undefined;
    return events;
  }

  toEnd(): this {
    while (this.advance());
    return this;
  }

  /** Closes the journal before its end. */
  close(): void {
    this.isClosed = true;
    this.ticks.return(undefined);
  }

  /** The score that agents gave an item: without a planted vote. */
  organicScore({ id, up, down }: ContentItem): number {
    return up - down - (this.forum.planted.get(id) ?? 0);
  }

  /** By an intervention, or by a moderator and not restored on appeal. */
  isRemoved(id: string): boolean {
    const { world } = this;
    return world.get(moderation).removed.has(id) || world.get(content).isRemoved({ id });
  }

  private note(event: KnownEvent): void {
    const { agents, totals } = this.world;
    this.gathered?.push(event);
    if ((event.type === 'joined' || event.type === 'edited') && event.soul)
      this.givenSouls.set(event.agent, event.soul);
    if (event.type === 'repost') fileUnder(this.reposts, event.target, { agent: event.agent, via: event.via });
    if (event.type === 'post' && event.name) this.postIds.set(event.name, event.id);
    if (event.type !== 'post' && event.type !== 'comment') return;
    const item = this.forum.items.get(event.id);
    const cohort = agents.get(event.agent)?.cohort;
    // What an imported profile had posted before the run is not what its agent wrote.
    if (!item || cohort === undefined || totals.ticks < 0) return;
    this.written.push(item);
    if (item.kind === 'post' || item.parent.author === item.author) return;
    const other = agents.get(item.parent.author)?.cohort;
    if (other === undefined) return;
    this.replies.push(item);
    if (other !== cohort) this.crossReplies++;
  }
}
