import type { Constitution } from '../../constitution/gate.js';
import type { Instant } from '../../runtime/clock.js';
import type { Character, Soul } from '../../souls/soul.js';
import type { NetworkEvent } from '../network/events.js';
import { Network } from '../network/network.js';
import { Lab, type LabEvent } from './lab.js';
import { Studio, type StudioEvent } from './studio.js';

type Of<Type> = Extract<NetworkEvent, { type: Type }>;

/** One line of the journal. Nothing in it may depend on wall time, paths, prices or a provider's ids. The key `hash` is the journal's own. */
export type WorldEvent =
  | Exclude<NetworkEvent, { type: 'joined' | 'session' }>
  | { type: 'started'; seed: string }
  | { type: 'constitution'; constitution: Constitution }
  | (Of<'joined'> & { cohort: string; soul: Soul; memory: string })
  /** A change from outside, by a fork or a person. It also brings a retired agent back. */
  | { type: 'edited'; agent: string; cohort: string; soul?: Soul; memory?: string }
  | { type: 'retired'; agent: string }
  | (Of<'session'> & { calls: number; unusable?: number; failure?: string })
  /** The work of an official. It counts among the model calls, and not among the sessions. */
  | { type: 'sitting'; official: string; calls: number; unusable?: number; failure?: string }
  | StudioEvent
  | LabEvent
  | { type: 'memory'; agent: string; memory: string }
  | { type: 'soul'; agent: string; soul: Soul }
  | { type: 'feedback'; text: string; agent?: string }
  | { type: 'rejected'; agent: string; at: Instant; gate: string; reason: string }
  /** `ticks` have been completed. */
  | { type: 'commit'; ticks: number };

export interface Agent extends Character {
  cohort: string;
  sessions: number;
  retired?: boolean;
}

export interface Totals {
  /** The ticks that are committed; -1 until the opening of the run is. */
  ticks: number;
  sessions: number;
  failedSessions: number;
  modelCalls: number;
  /** Replies that were cut off, refused or empty, or that called a tool too late. */
  unusableReplies: number;
  /** By gate. */
  rejections: Record<string, number>;
}

/** All the state of a run between two sessions. It is the sum of the journal's events, and nothing more. */
export class World {
  readonly network = new Network();
  readonly lab = new Lab();
  readonly studio = new Studio();
  readonly agents = new Map<string, Agent>();
  constitution: Constitution = { text: '', hash: '' };
  totals: Totals = { ticks: -1, sessions: 0, failedSessions: 0, modelCalls: 0, unusableReplies: 0, rejections: {} };

  agent(name: string): Agent {
    const agent = this.agents.get(name);
    if (!agent) throw new RangeError(`An event names the agent "${name}", which has not joined.`);
    return agent;
  }

  apply(event: WorldEvent): void {
    const { totals } = this;
    switch (event.type) {
      case 'started':
      case 'feedback':
        break;
      case 'account':
        this.network.apply({ type: 'joined', agent: event.agent, communities: [] });
        this.lab.apply(event);
        break;
      case 'intervention':
      case 'planted':
        this.lab.apply(event);
        break;
      case 'articles':
      case 'atoms':
      case 'reserved':
      case 'credits':
      case 'draft':
      case 'reviewed':
      case 'skipped':
        this.studio.apply(event);
        break;
      case 'constitution':
        this.constitution = event.constitution;
        break;
      case 'joined': {
        const { agent: name, cohort, soul, memory } = event;
        this.agents.set(name, { name, cohort, soul, memory, sessions: 0 });
        this.network.apply(event);
        break;
      }
      case 'edited': {
        const agent = this.agent(event.agent);
        const { cohort, soul = agent.soul, memory = agent.memory } = event;
        Object.assign(agent, { cohort, soul, memory, retired: false });
        break;
      }
      case 'retired':
        this.agent(event.agent).retired = true;
        break;
      case 'session':
        this.agent(event.agent).sessions++;
        totals.sessions++;
        totals.modelCalls += event.calls;
        totals.unusableReplies += event.unusable ?? 0;
        if (event.failure) totals.failedSessions++;
        this.network.apply(event);
        break;
      case 'sitting':
        totals.modelCalls += event.calls;
        totals.unusableReplies += event.unusable ?? 0;
        break;
      case 'memory':
        this.agent(event.agent).memory = event.memory;
        break;
      case 'soul':
        this.agent(event.agent).soul = event.soul;
        break;
      case 'rejected':
        totals.rejections[event.gate] = (totals.rejections[event.gate] ?? 0) + 1;
        break;
      case 'commit':
        totals.ticks = event.ticks;
        break;
      default:
        this.network.apply(event);
    }
  }
}
