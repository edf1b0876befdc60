// What the page is given. This file holds only types, since it is all that the page may import from here.
import type { LogEntry } from '../../features/council/index.js';
import type { DraftRecord } from '../../features/publishers/index.js';
import type { Transcript } from '../../sim/store/transcripts.js';
import type { Atom } from '../../souls/mining/atoms.js';
import type { RunDiff } from '../analysis/diff.js';
import type { TickMetrics } from '../analysis/metrics.js';
import type { ExperimentResult } from '../experiment/results.js';
import type { MiningRun } from '../mining/folder.js';

export type { Block, Prefix, Turn } from '../../runtime/model/request.js';

/** Each value holds from the end of its tick on. The opening of a run is tick -1. */
export type Steps<Value> = [tick: number, value: Value][];

export interface Item {
  id: string;
  author: string;
  tick: number;
  at: number;
  body: string;
  /** The tick of the session that wrote it. Absent for what was seeded. */
  session?: number;
  scores?: Steps<number>;
  removals?: Steps<boolean>;
}

export interface CommentItem extends Item {
  parent: string;
}

export interface Thread extends Item {
  community: string;
  title: string;
  /** Such as `policy proposal`. */
  label?: string;
  /** Oldest first. */
  comments: CommentItem[];
  /** How many later ones were left out. */
  cut?: number;
}

export interface AgentRow {
  name: string;
  cohort: string;
  sessions: number;
  posts: number;
  comments: number;
  karma: number;
  retired?: boolean;
}

export interface Version {
  tick: number;
  text: string;
  /** It was changed by a fork or a person. */
  edited?: boolean;
}

/** The past of one agent. */
export interface Life {
  souls: Version[];
  memories: Version[];
  sessions: { tick: number; calls: number; failure?: string }[];
}

export type Session = Omit<Transcript, 'exposures' | 'votes'>;

export interface Activity {
  tick: number;
  sessions: number;
  posts: number;
  comments: number;
  votes: number;
}

export interface TickSpend {
  tick: number;
  usd: number;
  inputTokens: number;
  cachedTokens: number;
  unpricedCalls: number;
}

/** An entry of the public log, with what a reader needs beside it. */
export type Proceeding = LogEntry & {
  tick: number;
  /** The names under which the officials' transcripts are kept. */
  officials: string[];
  /** The text that was ruled on, and the thread that holds it. */
  exhibit?: { id: string; text: string; post?: string };
  /** The reasons of the flags, or the statement of the appeal. */
  pleas: string[];
};

export interface Rejection {
  tick: number;
  agent: string;
  gate: string;
  reason: string;
}

export type Draft = DraftRecord & { tick: number };

export interface Skip {
  tick: number;
  agent: string;
  topic: string;
  reasons: string[];
}

export interface Mark {
  tick: number;
  summary: string;
}

export interface Graph {
  nodes: { name: string; cohort: string; replies: number }[];
  /** By places in `nodes`. Replies both ways count. */
  edges: [number, number, replies: number][];
  /** All who replied or were replied to. */
  agents: number;
}

export type Headline = Pick<Thread, 'id' | 'title' | 'author'> & { comments: number };

export interface Side {
  name: string;
  activity: Activity[];
  metrics: TickMetrics[];
  /** The threads that got the most comments from the fork on. */
  busiest: Headline[];
}

export interface Fork {
  at: number;
  resampled: boolean;
  parentDigest: string;
  /** Absent where the parent was not found. */
  beside?: { parent: Side; fork: Side; diff: RunDiff; changes: string[] };
}

interface Common {
  name: string;
  ruleBased: boolean;
  /** Plain sentences on a pause, a crash or damage. */
  notices: string[];
  leftOut: string[];
}

export interface RunData extends Common {
  kind: 'run';
  status: 'running' | 'paused' | 'stopped' | 'damaged' | 'done';
  ticks: number;
  plannedTicks: number;
  start: number;
  tickMinutes: number;
  seed: string;
  digest: string;
  release: string;
  models: string[];
  hasTranscripts: boolean;
  agentCount: number;
  activity: Activity[];
  metrics: TickMetrics[];
  spend: TickSpend[];
  marks: Mark[];
  graph: Graph;
  threads: Thread[];
  agents: AgentRow[];
  proceedings: Proceeding[];
  constitutions: (Version & { hash: string })[];
  rejections: Rejection[];
  rejectionsByGate: [gate: string, count: number][];
  drafts: Draft[];
  skips: Skip[];
  atoms: (Atom & { cohort: string })[];
  /** Of plugins: one for each type of event, and those that their features make. */
  tables: { name: string; columns: string[]; rows: (string | number | boolean | null)[][] }[];
  fork?: Fork;
}

export interface ExperimentData
  extends Common,
    Pick<
      ExperimentResult,
      'status' | 'wholeSeeds' | 'arms' | 'contrasts' | 'effects' | 'published' | 'costUsd' | 'models'
    > {
  kind: 'experiment';
  hash: string;
  seeds: number;
  metrics: string[];
  changes: { arm: string; text: string }[];
  runs: Pick<ExperimentResult['runs'][number], 'arm' | 'seed' | 'metrics'>[];
}

export interface MiningData extends Common {
  kind: 'mining';
  runs: MiningRun[];
}

/** A folder that was readable when the server started, and is no longer. */
export interface Unreadable extends Common {
  kind: 'unreadable';
}

export type PageData = RunData | ExperimentData | MiningData | Unreadable;

/** Bulky things are fetched or unpacked only when shown: lives by name, prefixes by hash, a tick's sessions by agent. */
export type Shelf = 'lives' | 'prefixes' | `tick-${number}`;
