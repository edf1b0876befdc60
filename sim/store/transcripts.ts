import { mkdirSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Discarded } from '../../agents/session.js';
import type { ModelSettings, Prefix, Turn } from '../../runtime/model/request.js';
import { Appender, readRecords } from '../../runtime/ndjson.js';
import type { Exposure } from '../engine/exposures.js';
import type { Ended } from '../engine/session.js';
import { DRAFT } from './layout.js';
import { readDocument } from './records.js';

/** What one session saw and said. */
export interface Transcript {
  agent: string;
  tick: number;
  wave: number;
  settings: ModelSettings;
  /** The hash of the shared prefix, which is stored once. */
  prefix: string;
  turns: Turn[];
  discarded: Discarded[];
  failure?: string;
  /** What it was shown, and for each of its votes the showing that it followed. Absent for an official. */
  exposures?: Exposure[];
  votes?: [target: string, exposure: number | null][];
}

export function tickFile(dir: string, tick: number): string {
  return join(dir, `tick-${String(tick).padStart(6, '0')}.ndjson`);
}

function prefixFile(dir: string, hash: string): string {
  return join(dir, `prefix-${hash.replace(/\W/g, '').slice(0, 16)}.json`);
}

/** One file a tick, so that a tick that is run again simply replaces its own. */
export class Transcripts {
  private readonly stored = new Set<string>();
  private file?: Appender;

  constructor(private readonly dir: string) {
    mkdirSync(dir, { recursive: true });
  }

  add(tick: number, { agent, slot, result, seen }: Ended): void {
    const { history, discarded, failure } = result;
    if (!history) return;
    const { settings, prefix, turns } = history;
    if (!this.stored.has(prefix.hash)) {
      // Committed ticks may already refer to this file, so a crash must not leave half of it.
      const draft = join(this.dir, DRAFT);
      writeFileSync(draft, JSON.stringify(prefix, null, 2));
      renameSync(draft, prefixFile(this.dir, prefix.hash));
      this.stored.add(prefix.hash);
    }
    const transcript: Transcript = {
      agent: agent.name,
      tick,
      wave: slot.wave,
      settings,
      prefix: prefix.hash,
      turns,
      discarded,
      failure,
      exposures: seen?.exposures,
      votes: seen?.votes,
    };
    this.file ??= new Appender(tickFile(this.dir, tick));
    this.file.add(JSON.stringify(transcript));
  }

  endTick(): void {
    this.file?.flush();
    this.close();
  }

  close(): void {
    this.file?.close();
    this.file = undefined;
  }
}

export function readTranscripts(dir: string, tick: number): Generator<Transcript> {
  return readRecords<Transcript>(tickFile(dir, tick));
}

export function readPrefix(dir: string, hash: string): Prefix {
  return readDocument(prefixFile(dir, hash)) as Prefix;
}
