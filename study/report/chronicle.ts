import { PLANTER, titleOf } from '../../features/content/index.js';
import { type LogEntry, thresholdOf } from '../../features/council/index.js';
import type { KnownEvent } from '../../features/events.js';
import { messages } from '../../features/messages/index.js';
import { microblog } from '../../features/microblog/index.js';
import { fileUnder } from '../../runtime/grouping.js';
import { clip } from '../../runtime/text.js';
import { writeSoul } from '../../souls/write.js';
import type { History } from '../analysis/history.js';
import { treeOf } from '../analysis/spread.js';
import type {
  Activity,
  Contribution,
  Draft,
  Life,
  Mark,
  Proceeding,
  Rejection,
  RunData,
  Skip,
  Steps,
  Thread,
  Version,
} from './data.js';

const EXHIBIT_LENGTH = 600;

type EventOf<Type> = Extract<KnownEvent, { type: Type }>;

function addVersion(versions: Version[], version: Version): void {
  if (versions.at(-1)?.text !== version.text) versions.push(version);
}

/** A journal, sorted into what the page shows, with the tick of everything. Each figure is that of its history. */
export class Chronicle {
  readonly activity: Activity[] = [];
  readonly threads = new Map<string, Thread>();
  readonly items = new Map<string, Contribution>();
  readonly lives = new Map<string, Life>();
  /** Each start and end of a follow, by follower. */
  readonly follows = new Map<string, { target: string; step: Steps<number>[number] }[]>();
  /** By `TICK AGENT`, the texts that went out in a session in which a gate refused one. */
  readonly sent = new Map<string, string[]>();
  readonly proceedings: Proceeding[] = [];
  readonly constitutions: RunData['constitutions'] = [];
  readonly marks: Mark[] = [];
  readonly rejections: Rejection[] = [];
  readonly drafts = new Map<string, Draft>();
  readonly skips: Skip[] = [];
  /** By the content that was flagged, or the ruling that was appealed. */
  private readonly pleas = new Map<string, Proceeding['pleas']>();
  private readonly exhibits = new Map<string, Proceeding['exhibit']>();
  private tick = -1;
  /** The tick of each vote that stands, by its agent and target. */
  private readonly votes = new Map<string, number>();
  private readonly away = new Set<string>();
  /** Seeded posts follow their mark, and all bear the same time. */
  private seededAt?: number | 'next';
  private awake = new Set<string>();
  private officials: string[] = [];

  constructor(readonly history: History) {}

  /** Reads to the end, or until it has `ticks` ticks. `onTick` sees the history as each tick left it. */
  read(ticks = Number.POSITIVE_INFINITY, onTick?: (tick: number) => void): this {
    const { history } = this;
    try {
      while (history.world.totals.ticks < ticks) {
        const events = history.next();
        if (!events) break;
        this.noteTick(events);
        if (this.tick >= 0) onTick?.(this.tick);
      }
    } finally {
      history.close();
    }
    for (const tick of this.votes.values()) if (this.activity[tick]) this.activity[tick].votes++;
    for (const post of history.forum.posts) {
      const reposts = this.threads.get(post.id)?.reposts;
      if (!reposts) continue;
      const nodes = treeOf(history, post).slice(1);
      const places = new Map(nodes.map((node, place) => [node, place]));
      for (const [place, { parent, depth }] of nodes.entries())
        Object.assign(reposts[place] ?? {}, { parent: (parent && places.get(parent)) ?? -1, depth });
    }
    return this;
  }

  private noteTick(events: KnownEvent[]): void {
    const ofType = <Type extends KnownEvent['type']>(type: Type) =>
      events.filter((event): event is EventOf<Type> => event.type === type);
    this.tick = this.history.world.totals.ticks - 1;
    this.seededAt = undefined;
    this.awake = new Set(ofType('session').map(({ agent }) => agent));
    this.officials = ofType('sitting').map(({ official }) => official);
    for (const event of events) this.note(event);
    if (events.some(({ type }) => ['banner', 'removal'].includes(type)))
      for (const item of this.items.values()) this.noteStanding(item);
    const refused = new Set(ofType('rejected').map(({ agent }) => agent));
    for (const event of refused.size > 0 ? events : []) {
      const { agent, title = '', body, bio } = event as Partial<Record<'agent' | 'title' | 'body' | 'bio', string>>;
      if (agent && refused.has(agent) && (body ?? bio))
        fileUnder(this.sent, `${this.tick} ${agent}`, title + (body ?? bio));
    }
    if (this.tick < 0) return;
    this.activity.push({
      tick: this.tick,
      sessions: ofType('session').length,
      posts: ofType('post').length,
      comments: ofType('comment').length,
      votes: 0,
      reposts: ofType('repost').length,
    });
  }

  private note(event: KnownEvent): void {
    const { tick } = this;
    switch (event.type) {
      case 'joined':
      case 'edited':
      case 'soul':
      case 'memory':
        this.noteCharacter(event);
        break;
      case 'retired':
        this.away.add(event.agent);
        this.lives.get(event.agent)?.milestones.push({ tick, what: 'was retired' });
        break;
      case 'session':
        this.lives.get(event.agent)?.sessions.push({ tick, calls: event.calls, failure: event.failure });
        break;
      case 'post':
      case 'comment':
        this.noteItem(event);
        break;
      case 'vote':
        if (event.agent !== PLANTER) this.votes.set(`${event.target} ${event.agent}`, tick);
        this.noteScore(event.target);
        break;
      case 'repost': {
        const thread = this.threads.get(event.target);
        if (!thread) break;
        thread.reposts ??= [];
        thread.reposts.push({ agent: event.agent, tick, parent: -1, depth: 1 });
        break;
      }
      case 'follow':
        if (event.kind === 'agent')
          fileUnder(this.follows, event.agent, { target: event.target, step: [tick, event.undo ? 0 : 1] });
        break;
      case 'flag':
        fileUnder(this.pleas, event.target, { agent: event.agent, text: event.reason });
        break;
      case 'appeal':
        this.pleas.set(event.ruling, [{ agent: event.agent, text: event.statement }]);
        break;
      case 'ruling':
      case 'verdict':
      case 'decision':
      case 'emergency':
        this.noteProceeding(event);
        break;
      case 'constitution':
        if (!event.constitution.none)
          this.constitutions.push({ tick, text: event.constitution.text, hash: event.constitution.hash });
        break;
      case 'intervention':
        this.marks.push({ tick: Math.max(0, tick), summary: event.summary });
        if (event.kind === 'posts') this.seededAt = 'next';
        break;
      case 'rejected':
        this.rejections.push({ tick, agent: event.agent, gate: event.gate, reason: event.reason });
        break;
      case 'draft':
        this.drafts.set(event.id, { ...event, tick });
        break;
      case 'reviewed':
        // An approved draft meets the gates outside any session.
        if (event.status === 'failed' && this.rejections.at(-1)?.reason === event.reason)
          Object.assign(this.rejections.at(-1) ?? {}, { draft: event.body });
        Object.assign(this.drafts.get(event.id) ?? {}, {
          status: event.status,
          reason: event.reason,
          body: event.body,
          original: this.rewritten(event),
        });
        break;
      case 'skipped':
        this.skips.push({ tick, agent: event.agent, topic: event.topic, reasons: event.reasons });
    }
  }

  private noteCharacter(event: EventOf<'joined' | 'edited' | 'soul' | 'memory'>): void {
    const life = this.lives.get(event.agent) ?? { souls: [], memories: [], milestones: [], sessions: [] };
    this.lives.set(event.agent, life);
    const note = (what: string) => life.milestones.push({ tick: this.tick, what });
    if (event.type === 'joined') note(`joined ${event.cohort || 'as a guest'}`);
    if (event.type === 'edited' && this.away.delete(event.agent)) note(`became active in ${event.cohort}`);
    if (event.type === 'edited' && event.particulars) note('was given other attributes or account details');
    const when = { tick: this.tick, ...(event.type === 'edited' && { edited: true }) };
    if ('soul' in event && event.soul) addVersion(life.souls, { ...when, text: writeSoul(event.soul) });
    if ('memory' in event && event.memory !== undefined) addVersion(life.memories, { ...when, text: event.memory });
  }

  private noteItem(event: EventOf<'post' | 'comment'>): void {
    const { id, agent: author, at, body } = event;
    if (this.seededAt === 'next') this.seededAt = at;
    const isOwn = this.awake.has(author) && !(event.type === 'post' && at === this.seededAt);
    // A draft that waited for a person was written in an earlier session.
    const session = this.drafts.get(id)?.tick ?? (isOwn ? this.tick : undefined);
    const planted = this.history.forum.planted.get(id);
    const item = { id, author, tick: this.tick, at, body, session, planted, original: this.rewritten(event) };
    if (event.type === 'post') {
      const { community, title, proposal, category, kind, name, quotes } = event;
      const label = proposal ? `${proposal} proposal` : (category ?? kind);
      const thread = { ...item, community, title: title || titleOf(body), label, name, quotes, comments: [] };
      this.threads.set(id, thread);
      this.items.set(id, thread);
      this.noteStanding(thread);
      return;
    }
    const comment = { ...item, parent: event.parent };
    this.threads.get(this.postOf(id) ?? '')?.comments.push(comment);
    this.items.set(id, comment);
  }

  private rewritten({ id, body }: { id: string; body: string }): string | undefined {
    const original = this.drafts.get(id)?.body;
    return original?.trim() === body.trim() ? undefined : original;
  }

  private postOf(id: string): string | undefined {
    const item = this.history.forum.items.get(id);
    return item?.kind === 'comment' ? item.post.id : item?.id;
  }

  /** The history already stands at the end of the tick, so its score is the one to keep. */
  private noteScore(id: string): void {
    const [item, now] = [this.items.get(id), this.history.forum.items.get(id)];
    if (!item || !now || item.scores?.at(-1)?.[0] === this.tick) return;
    item.scores ??= [];
    item.scores.push([this.tick, this.history.organicScore(now)]);
  }

  /** Whether it has been removed or restored, or got a banner. */
  private noteStanding(item: Contribution & Pick<Thread, 'name' | 'banners'>): void {
    const { history, tick } = this;
    const isRemoved = history.isRemoved(item.id);
    if (isRemoved !== (item.removals?.at(-1)?.[1] ?? false))
      item.removals = [...(item.removals ?? []), [tick, isRemoved]];
    if (!history.world.parts.has(microblog.name)) return;
    const { banners } = history.world.get(microblog);
    const text = banners.get(item.id) ?? banners.get(item.name ?? '');
    if (text !== undefined && text !== item.banners?.at(-1)?.[1])
      item.banners = [...(item.banners ?? []), [tick, text]];
  }

  private noteProceeding(entry: LogEntry): void {
    if (entry.type === 'ruling') {
      const { target: id } = entry;
      const text = this.items.get(id)?.body ?? this.history.world.get(messages).messages.get(id)?.body ?? '';
      this.exhibits.set(entry.id, { id, text: clip(text, EXHIBIT_LENGTH), post: this.postOf(id) });
    }
    const exhibit = this.exhibits.get(entry.type === 'verdict' ? entry.ruling : entry.id);
    const item = exhibit && this.items.get(exhibit.id);
    if (item) this.noteStanding(item);
    const matter =
      'target' in entry
        ? entry.target
        : 'ruling' in entry
          ? entry.ruling
          : 'proposal' in entry
            ? entry.proposal
            : entry.id;
    // An official's name ends with the start of its matter's id.
    const officials = this.officials.filter((name) => name.endsWith(` ${matter.slice(0, 8)}`));
    const pleas = (exhibit && this.pleas.get(matter)) ?? [];
    if (exhibit) this.pleas.delete(matter);
    const threshold = entry.type === 'decision' ? thresholdOf(entry.category) : undefined;
    this.proceedings.push({ ...entry, tick: this.tick, officials, exhibit, pleas, threshold });
  }
}
