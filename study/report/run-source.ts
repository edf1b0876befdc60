import { join, sep } from 'node:path';
import { InputError } from '../../runtime/errors.js';
import { fileSize } from '../../runtime/files.js';
import { counted } from '../../runtime/text.js';
import { BUILT_IN } from '../../sim/scenarios/registry.js';
import { callersOf } from '../../sim/scenarios/scenario.js';
import { type Layout, layoutOf } from '../../sim/store/layout.js';
import { checkIdle } from '../../sim/store/lock.js';
import { lastScenario, type Manifest, readManifest, revisionsOf } from '../../sim/store/manifest.js';
import { diff } from '../analysis/diff.js';
import { Chronicle } from './chronicle.js';
import type { Fork, RunData } from './data.js';
import { chartedMetrics, spendByTick } from './measures.js';
import { changesBetween, findParent, sideOf } from './parent.js';
import { graphOf, type Limits, Selection, sizeOf } from './selection.js';
import { prefixOf, sessionsOf } from './sessions.js';
import { nameOf, type Shelves, type Source, stampOf } from './source.js';
import { tablesOf } from './tables.js';

/** These posts get their prompts before any comment does. */
const FRONT_PAGE = 100;

function isHeld(dir: string): boolean {
  try {
    checkIdle(dir);
    return false;
  } catch (error) {
    return error instanceof InputError;
  }
}

function noticesOn({ status, ticks, plannedTicks }: RunData, { pause }: Manifest): string[] {
  const progress = `${ticks} of ${counted(plannedTicks, 'tick')}`;
  if (status === 'paused') return [`This run is paused after ${progress}. ${pause?.message ?? ''}`.trim()];
  if (status === 'stopped')
    return [`This run stopped without warning after ${progress}. "stoa resume" goes on with it.`];
  if (status === 'damaged')
    return [`This run is damaged. The page shows the ${counted(ticks, 'tick')} before the damage.`];
  return [];
}

/** A run folder, read without a lock and never re-executed. */
export class RunSource implements Source {
  private readonly layout: Layout;
  private readonly parent?: string;
  private chronicle: Chronicle;
  private isBroken = false;
  private faults = new Set<string>();
  private last?: { data: RunData; selection: Selection };

  constructor(
    private readonly dir: string,
    parent: string | undefined,
    private readonly limits: Limits,
    private readonly registry = BUILT_IN,
  ) {
    this.layout = layoutOf(dir);
    this.parent = findParent(dir, readManifest(this.layout), parent);
    this.chronicle = new Chronicle(this.layout.journal);
  }

  stamp(): string {
    return `${stampOf(this.layout.manifest, this.layout.journal)} ${isHeld(this.dir)}`;
  }

  read(): RunData {
    // In this order, a run that ends meanwhile is taken for neither a crashed nor a shortened one.
    const wasHeld = isHeld(this.dir);
    const manifest = readManifest(this.layout);
    this.faults = new Set();
    // This builds a world of its own, which is garbage by the time the chronicle has built another.
    const metrics = this.attempt(() => chartedMetrics(this.dir)) ?? [];
    const chronicle = this.readOn(manifest);
    const { activity, agents, world } = chronicle;
    const { scenario } = manifest;
    const callers = revisionsOf(manifest).flatMap((revision) => callersOf(revision.scenario));
    const models = [...new Set(callers.map(({ model }) => model))];
    const selection = new Selection(this.limits);
    const rows = [...agents.values()].map(({ row }) => row).sort((a, b) => b.posts + b.comments - a.posts - a.comments);
    const atoms = [...world.atoms].flatMap(([cohort, list]) => list.map((atom) => ({ ...atom, cohort })));
    const gates = new Map<string, number>();
    for (const { gate } of chronicle.rejections) gates.set(gate, (gates.get(gate) ?? 0) + 1);
    const hasTables = this.registry !== BUILT_IN || Object.keys(world.totals.pluginEvents).length > 0;
    const data: RunData = {
      kind: 'run',
      name: nameOf(this.dir),
      ruleBased: models.includes('offline'),
      notices: [],
      leftOut: selection.leftOut,
      status: this.isBroken ? 'damaged' : manifest.status === 'running' && !wasHeld ? 'stopped' : manifest.status,
      ticks: activity.length,
      plannedTicks: lastScenario(manifest).ticks,
      start: new Date(scenario.start).getTime(),
      tickMinutes: scenario.tickMinutes,
      seed: String(scenario.seed),
      digest: chronicle.position.digest,
      release: manifest.release,
      models,
      hasTranscripts: manifest.transcripts,
      agentCount: agents.size,
      activity,
      metrics: this.isBroken ? [] : metrics,
      spend: this.attempt(() => spendByTick(this.layout, activity.length)) ?? [],
      marks: selection.latest(chronicle.marks, 'interventions'),
      graph: graphOf(chronicle),
      threads: selection.threads([...chronicle.threads.values()]),
      agents: selection.first(rows, this.limits.agents, 'agents', 'those who wrote most', () => 1),
      proceedings: selection.latest(chronicle.proceedings, 'rulings and decisions'),
      constitutions: selection.latest(chronicle.constitutions, 'versions of the constitution'),
      rejections: selection.latest(chronicle.rejections, 'gate rejections'),
      rejectionsByGate: [...gates].sort((a, b) => b[1] - a[1]),
      drafts: selection.latest([...chronicle.drafts.values()], 'drafts'),
      skips: selection.latest(chronicle.skips, 'skipped slots'),
      atoms: selection.latest(atoms, 'atoms'),
      tables: (hasTables && this.attempt(() => tablesOf(this.dir, this.registry, selection))) || [],
    };
    data.fork = this.forkOf(manifest, data);
    data.notices.push(...noticesOn(data, manifest), ...this.faults);
    this.last = { data, selection };
    return data;
  }

  fetch(shelf: string, key: string): unknown {
    if (shelf === 'lives') return this.chronicle.agents.get(key)?.life;
    if (shelf === 'prefixes') return prefixOf(this.layout, key);
    const tick = Number(/^tick-(\d+)$/.exec(shelf)?.[1]);
    if (!(tick < this.chronicle.activity.length)) return undefined;
    for (const session of sessionsOf(this.layout, tick)) if (session.agent === key) return session.read();
    return undefined;
  }

  *pack(): Shelves {
    if (!this.last) return;
    const { data, selection } = this.last;
    const writers = [
      ...data.threads.slice(0, FRONT_PAGE),
      ...data.threads.flatMap((thread) => [thread, ...thread.comments]),
    ];
    const names = [...new Set([...writers.map(({ author }) => author), ...this.chronicle.agents.keys()])];
    const lives = names.flatMap((name): [string, unknown][] => {
      const life = this.chronicle.agents.get(name)?.life;
      return life ? [[name, life]] : [];
    });
    const authors = 'first those who wrote in the most discussed threads';
    yield ['lives', selection.first(lives, this.limits.livesSize, "agents' souls and memories", authors)];

    const sizes = new Map<string, number>();
    for (let tick = 0; tick < data.ticks; tick++)
      for (const { agent, size } of sessionsOf(this.layout, tick)) sizes.set(`${tick} ${agent}`, size);
    const keyOf = ({ session, author }: (typeof writers)[number]) => `${session} ${author}`;
    const ranked = [...new Set([...writers.map(keyOf), ...sizes.keys()])].filter((key) => sizes.has(key));
    const behind = 'first those behind the most discussed threads';
    const kept = new Set(
      selection.first(ranked, this.limits.sessionsSize, 'transcripts', behind, (key) => sizes.get(key) ?? 0),
    );
    const hashes = new Set<string>();
    let damaged = 0;
    for (let tick = 0; tick < data.ticks; tick++) {
      const entries: [string, unknown][] = [];
      for (const { agent, read } of sessionsOf(this.layout, tick)) {
        if (!kept.has(`${tick} ${agent}`)) continue;
        const session = read();
        if (session) entries.push([agent, session]);
        if (session) hashes.add(session.prefix);
        else damaged++;
      }
      if (entries.length > 0) yield [`tick-${tick}`, entries];
    }
    if (damaged > 0) data.notices.push(`${counted(damaged, 'transcript')} could not be read.`);
    const prefixes = [...hashes].map((hash): [string, unknown] => [hash, prefixOf(this.layout, hash)]);
    yield ['prefixes', selection.first(prefixes, this.limits.livesSize, 'shared prompts', 'the earliest', sizeOf)];
  }

  private readOn(manifest: Manifest): Chronicle {
    const { journal } = this.layout;
    const size = fileSize(journal);
    if (this.isBroken || size < this.chronicle.position.end) this.chronicle = new Chronicle(journal);
    const { chronicle } = this;
    this.isBroken = !this.attempt(() => chronicle.readOn());
    const [found, recorded] = [chronicle.activity.length, manifest.totals.ticks ?? 0];
    if (!this.isBroken && found < recorded && manifest.status !== 'running') {
      this.isBroken = true;
      this.faults.add(`events.ndjson: it holds ${found} of ${counted(recorded, 'tick')}. Restore it from a copy.`);
    }
    return chronicle;
  }

  /** Damage to one file becomes a notice, and the rest is still shown. */
  private attempt<T>(read: () => T): T | undefined {
    try {
      return read();
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      let { message } = error;
      const drop = (dir: string, name: string) => {
        if (message.startsWith(join(dir, sep))) message = name + message.slice(join(dir, sep).length);
      };
      drop(this.dir, '');
      if (this.parent) drop(this.parent, "The parent's ");
      this.faults.add(message);
      return undefined;
    }
  }

  private forkOf(manifest: Manifest, { name, metrics }: RunData): Fork | undefined {
    const origin = manifest.parent;
    if (!origin) return undefined;
    const { parent, dir } = this;
    const { at, resampled, digest: parentDigest } = origin;
    if (parent === undefined || this.isBroken) return { at, resampled, parentDigest };
    const beside = this.attempt(() => ({
      parent: sideOf(nameOf(parent), new Chronicle(layoutOf(parent).journal).readOn(), chartedMetrics(parent), at),
      fork: sideOf(name, this.chronicle, metrics, at),
      diff: diff(parent, dir),
      changes: changesBetween(readManifest(layoutOf(parent)), manifest),
    }));
    return { at, resampled, parentDigest, beside };
  }
}
