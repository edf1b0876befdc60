import { appendFileSync, copyFileSync } from 'node:fs';
import { writeRecords } from '../../runtime/chain.js';
import { Pause } from '../../runtime/errors.js';
import { makeFolder } from '../../runtime/files.js';
import type { Step } from '../engine/engine.js';
import type { Input, Moment } from '../engine/inputs.js';
import type { Session } from '../engine/session.js';
import { type Held, newFolder } from '../run/create.js';
import { asPause, LiveRun } from '../run/live-run.js';
import type { ProviderOptions } from '../run/options.js';
import { type Loaded, loadWorld } from '../run/saved.js';
import type { RunSummary } from '../run/summary.js';
import { copyPast } from '../store/copy.js';
import { fullDisk } from '../store/disk.js';
import { checkFree } from '../store/layout.js';
import { lastScenario } from '../store/manifest.js';

/** A point in a run. Since a run is a function of its inputs and its tape, this is enough to get back to it. */
export interface Mark {
  /** Committed. */
  ticks: number;
  /** Engine steps since that commit. */
  steps: number;
  inputs: readonly Input[];
}

/** Drives the engine of a scratch run one step at a time, forwards and back. */
export class Stepper {
  run: LiveRun;
  /** The wave in progress, and the step with which it began. */
  wave?: { index: number; sessions: Session[]; steps: number };
  private steps = 0;
  private engineSteps: AsyncGenerator<Step, void>;
  private halt = new AbortController();
  /** The last step failed, so the next will probably fail too. */
  private isStuck = false;

  constructor(
    private readonly held: Held,
    private readonly options: ProviderOptions,
  ) {
    this.run = this.open(held.loaded);
    this.engineSteps = this.run.steps();
  }

  /** Where the run stood when its disk filled. */
  private stranded?: Mark;

  get plannedTicks(): number {
    return lastScenario(this.held.manifest).ticks;
  }

  get mark(): Mark {
    return this.stranded ?? { ticks: this.run.world.totals.ticks, steps: this.steps, inputs: [...this.run.inputs] };
  }

  get moment(): Moment {
    return { tick: this.run.world.totals.ticks, wave: this.wave?.index ?? 0 };
  }

  get isOver(): boolean {
    return this.run.world.totals.ticks >= this.plannedTicks;
  }

  /** An agent's session in the wave in progress. It may have ended. */
  sessionOf(name: string): Session | undefined {
    return this.wave?.sessions.find(({ agent }) => agent.name === name);
  }

  /** Nothing at the end of the run. */
  next(): Promise<Step | undefined> {
    return this.attempt(() => this.advance());
  }

  /** For work that may call a provider. If it fails, as on an outage, the run stands where it stood. */
  async attempt<T>(work: () => Promise<T>): Promise<T> {
    const { mark } = this;
    try {
      // A halted gateway never sends again: only a new one does.
      if (this.halt.signal.aborted) await this.rewind(mark);
      this.isStuck = false;
      return await work();
    } catch (error) {
      const full = fullDisk(error);
      if (full) {
        // Going back would need the disk too. The next attempt does that, and `save` has no need of it.
        this.stranded = mark;
        this.halt.abort(full);
        throw new Pause(
          'disk',
          'The disk that holds the scratch copy is full. Free some space, or save to another disk.',
        );
      }
      await this.rewind(mark);
      this.isStuck = error instanceof Pause && error.kind !== 'interrupt';
      throw asPause(error) ?? error;
    }
  }

  /** Sends no more of the requests of the step in progress. It fails once those in flight are on the tape. */
  interrupt(): void {
    this.halt.abort(new Pause('interrupt', 'Interrupted.'));
  }

  /** Re-executes from the commit before `mark`. Replies come from the tape, so it costs nothing. */
  async rewind({ ticks, steps, inputs }: Mark): Promise<void> {
    const { layout } = this.held;
    // Replies that a full disk kept off the tape go on it first.
    if (this.stranded) for (const { file } of [this.run.tape, this.run.ledger]) if (file.waiting) file.flush();
    this.run.close();
    writeRecords(layout.inputLog, inputs);
    this.run = this.open(loadWorld(layout, ticks));
    this.engineSteps = this.run.steps();
    this.wave = undefined;
    this.isStuck = false;
    this.stranded = undefined;
    for (this.steps = 0; this.steps < steps; ) await this.advance();
  }

  /**
   * Keeps this branch as a run. A run is kept in whole ticks, so one in progress is finished first.
   * If it cannot be, its replies are on the tape for a resume.
   */
  async save(dir: string): Promise<RunSummary> {
    checkFree(dir);
    makeFolder(dir);
    if (this.halt.signal.aborted && !this.stranded) await this.rewind(this.mark);
    try {
      while (this.steps > 0 && !this.isStuck && !this.halt.signal.aborted) await this.next();
    } catch (error) {
      if (!(error instanceof Pause)) throw error;
    }
    const { layout: from, manifest } = this.held;
    const past = { ...loadWorld(from), layout: from, manifest };
    const saved = newFolder(dir, (to) => {
      copyPast(past, to);
      for (const part of ['tape', 'ledger'] as const) {
        copyFileSync(from[part], to[part]);
        appendFileSync(to[part], this.run[part].file.waiting);
      }
      writeRecords(to.inputLog, this.run.inputs);
      return manifest;
    });
    // It is concluded in its new folder, so that nothing more is written to the scratch disk.
    const run = new LiveRun({ ...this.held, ...saved, loaded: undefined }, this.options);
    try {
      return run.conclude(
        past.world.totals.ticks >= this.plannedTicks ? undefined : new Pause('interrupt', 'Saved from the REPL.'),
      );
    } finally {
      run.close();
      saved.unlock();
    }
  }

  close(): void {
    this.run.close();
    this.held.unlock();
  }

  private open(loaded?: Loaded): LiveRun {
    this.halt = new AbortController();
    // A person is watching, and an unusable reply may be the very thing to look at.
    const settings = { ...this.held.settings, signal: this.halt.signal, keepGoing: true };
    return new LiveRun({ ...this.held, settings, loaded }, this.options);
  }

  private async advance(): Promise<Step | undefined> {
    const step = (await this.engineSteps.next()).value ?? undefined;
    if (!step) return undefined;
    this.steps = step.type === 'commit' ? 0 : this.steps + 1;
    if (step.type === 'commit') this.wave = undefined;
    if (step.type === 'wave') this.wave = { index: step.wave, sessions: step.sessions, steps: this.steps };
    return step;
  }
}
