import type { LogEntry } from '../../features/council/index.js';
import type { KnownEvent } from '../../features/events.js';
import { forum, titleOf } from '../../features/forum/index.js';
import { messages } from '../../features/messages/index.js';
import { moderation } from '../../features/moderation/index.js';
import { clip } from '../../runtime/text.js';
import { blankWorld } from '../../sim/run/saved.js';
import { committedTicks, START } from '../../sim/store/journal.js';
import { writeSoul } from '../../souls/write.js';
import type {
  Activity,
  AgentRow,
  Draft,
  Item,
  Life,
  Mark,
  Proceeding,
  Rejection,
  RunData,
  Skip,
  Thread,
  Version,
} from './data.js';

const EXHIBIT_LENGTH = 600;
const MOST_PLEAS = 5;

type EventOf<Type> = Extract<KnownEvent, { type: Type }>;

function addVersion(versions: Version[], version: Version): void {
  if (versions.at(-1)?.text !== version.text) versions.push(version);
}

/** A journal, sorted into what the page shows, with the tick of everything. It can read on as the journal grows. */
export class Chronicle {
  position = START;
  readonly activity: Activity[] = [];
  readonly threads = new Map<string, Thread>();
  readonly agents = new Map<string, { row: AgentRow; life: Life }>();
  /** How often each agent answered each other. */
  readonly replies = new Map<string, Map<string, number>>();
  readonly proceedings: Proceeding[] = [];
  readonly constitutions: RunData['constitutions'] = [];
  readonly marks: Mark[] = [];
  readonly rejections: Rejection[] = [];
  readonly drafts = new Map<string, Draft>();
  readonly skips: Skip[] = [];
  readonly world = blankWorld();
  private readonly items = new Map<string, Item>();
  /** By the content that was flagged, or the ruling that was appealed. */
  private readonly pleas = new Map<string, string[]>();
  private readonly exhibits = new Map<string, Proceeding['exhibit']>();
  private tick = -1;
  private votes = 0;
  /** Seeded posts follow their mark, and all bear the same time. */
  private seededAt?: number | 'next';
  private awake = new Set<string>();
  private officials: string[] = [];

  constructor(private readonly journal: string) {}

  /** After it has thrown, it keeps the ticks before the damage and cannot read on. */
  readOn(): this {
    for (const { position, ...tick } of committedTicks(this.journal, this.world, this.position)) {
      const events = tick.events as KnownEvent[];
      const ofType = <Type extends KnownEvent['type']>(type: Type) =>
        events.filter((event): event is EventOf<Type> => event.type === type);
      this.tick = this.world.totals.ticks - 1;
      this.seededAt = undefined;
      this.awake = new Set(ofType('session').map(({ agent }) => agent));
      this.officials = ofType('sitting').map(({ official }) => official);
      for (const event of events) this.note(event);
      this.position = position;
      if (this.tick < 0) continue;
      const { votes, plantedVotes } = this.world.get(forum);
      this.activity.push({
        tick: this.tick,
        sessions: ofType('session').length,
        posts: ofType('post').length,
        comments: ofType('comment').length,
        votes: votes - plantedVotes - this.votes,
      });
      this.votes = votes - plantedVotes;
    }
    return this;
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
        Object.assign(this.agents.get(event.agent)?.row ?? {}, { retired: true });
        break;
      case 'session': {
        const agent = this.agents.get(event.agent);
        agent?.life.sessions.push({ tick, calls: event.calls, failure: event.failure });
        if (agent) agent.row.sessions++;
        break;
      }
      case 'post':
      case 'comment':
        this.noteItem(event);
        break;
      case 'vote':
        this.noteScore(event.target);
        break;
      case 'flag':
        this.pleas.set(event.target, [...(this.pleas.get(event.target) ?? []), event.reason].slice(0, MOST_PLEAS));
        break;
      case 'appeal':
        this.pleas.set(event.ruling, [event.statement]);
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
        Object.assign(this.drafts.get(event.id) ?? {}, {
          status: event.status,
          reason: event.reason,
          body: event.body,
        });
        break;
      case 'skipped':
        this.skips.push({ tick, agent: event.agent, topic: event.topic, reasons: event.reasons });
    }
  }

  private noteCharacter(event: EventOf<'joined' | 'edited' | 'soul' | 'memory'>): void {
    const { agent: name } = event;
    const agent = this.agents.get(name) ?? {
      row: { name, cohort: '', sessions: 0, posts: 0, comments: 0, karma: 0 },
      life: { souls: [], memories: [], sessions: [] },
    };
    this.agents.set(name, agent);
    const when = { tick: this.tick, ...(event.type === 'edited' && { edited: true }) };
    if ('cohort' in event) Object.assign(agent.row, { cohort: event.cohort, retired: undefined });
    if ('soul' in event && event.soul) addVersion(agent.life.souls, { ...when, text: writeSoul(event.soul) });
    if ('memory' in event && event.memory !== undefined)
      addVersion(agent.life.memories, { ...when, text: event.memory });
  }

  private noteItem(event: EventOf<'post' | 'comment'>): void {
    const { id, agent: author, at, body } = event;
    if (this.seededAt === 'next') this.seededAt = at;
    const isOwn = this.awake.has(author) && !(event.type === 'post' && at === this.seededAt);
    // A draft that waited for a person was written in an earlier session.
    const session = this.drafts.get(id)?.tick ?? (isOwn ? this.tick : undefined);
    const item = { id, author, tick: this.tick, at, body, session };
    const row = this.agents.get(author)?.row;
    if (row) row[`${event.type}s`]++;
    if (event.type === 'post') {
      const { community, title, proposal, category, kind } = event;
      const label = proposal ? `${proposal} proposal` : (category ?? kind);
      const thread = { ...item, community, title: title || titleOf(body), label, comments: [] };
      this.threads.set(id, thread);
      this.items.set(id, thread);
      return;
    }
    const comment = { ...item, parent: event.parent };
    this.threads.get(this.postOf(id) ?? '')?.comments.push(comment);
    this.items.set(id, comment);
    const other = this.items.get(event.parent)?.author ?? '';
    if (!row || other === author || !this.agents.has(other)) return;
    const answered = this.replies.get(author) ?? new Map<string, number>();
    this.replies.set(author, answered.set(other, (answered.get(other) ?? 0) + 1));
  }

  private postOf(id: string): string | undefined {
    const item = this.world.get(forum).items.get(id);
    return item?.kind === 'comment' ? item.post.id : item?.id;
  }

  /** The world already stands at the end of the tick, so its score is the one to keep. */
  private noteScore(id: string): void {
    const [item, now] = [this.items.get(id), this.world.get(forum).items.get(id)];
    if (!item || !now || item.scores?.at(-1)?.[0] === this.tick) return;
    item.scores ??= [];
    const row = this.agents.get(item.author)?.row;
    if (row) row.karma += now.up - now.down - (item.scores.at(-1)?.[1] ?? 0);
    item.scores.push([this.tick, now.up - now.down]);
  }

  private noteProceeding(entry: LogEntry): void {
    if (entry.type === 'ruling') {
      const { target: id } = entry;
      const text = this.items.get(id)?.body ?? this.world.get(messages).messages.get(id)?.body ?? '';
      this.exhibits.set(entry.id, { id, text: clip(text, EXHIBIT_LENGTH), post: this.postOf(id) });
    }
    const exhibit = this.exhibits.get(entry.type === 'verdict' ? entry.ruling : entry.id);
    const item = exhibit && this.items.get(exhibit.id);
    if (item) item.removals = [...(item.removals ?? []), [this.tick, this.world.get(moderation).removed.has(item.id)]];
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
    this.proceedings.push({ ...entry, tick: this.tick, officials, exhibit, pleas });
  }
}
