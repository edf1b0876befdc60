import { setTimeout as sleep } from 'node:timers/promises';
import type { LiveRun } from '../run/live-run.js';
import type { GuestApi } from './guest-api.js';
import type { Stream } from './stream.js';
import type { WriteQueue } from './write-queue.js';

/** Drives a run by the wall clock, and lets guests' writes in between its waves. */
export class Ticker {
  private readonly stopping = new AbortController();
  private dueAt = 0;

  constructor(
    private readonly run: LiveRun,
    private readonly guests: { queue: WriteQueue; api: GuestApi; stream: Stream },
    /** Ticks a second. */
    private readonly pace: number,
  ) {}

  /** The tick in progress runs to its end at once, and one more if writes still wait then. */
  readonly stop = (): void => {
    this.guests.queue.close();
    this.stopping.abort();
  };

  /** Returns at a commit. `onOpen` is called once the network has its communities and its agents. */
  async tick(ticks: number, onOpen: () => void): Promise<void> {
    const { run } = this;
    const { queue, api, stream } = this.guests;
    run.endAfter(0);
    for await (const step of run.steps(ticks)) {
      if (step.type === 'boundary') {
        if (step.wave > 0) await this.rest();
        if (step.tick === ticks - 1 && step.wave === run.engine.scenario.waves - 1) queue.close();
        const inputs = queue.enter(step.tick, step.wave);
        if (inputs.length > 0) run.addInputs(inputs);
      } else if (step.type === 'wave') {
        api.now = { tick: step.tick, wave: step.wave };
        if (step.outcomes.size > 0) run.journal.flush();
        queue.answer(step.outcomes);
      }
      stream.publish();
      if (step.type !== 'commit') continue;
      if (step.ticks === 0) onOpen();
      if (step.ticks === ticks) return;
      // The wait for a tick's first wave is here, where a stop can still end the run without starting that tick.
      await this.rest();
      if (this.stopping.signal.aborted && queue.isEmpty) return;
      run.endAfter(step.ticks + 1);
    }
  }

  /** Time that a slow wave has lost is not made up. */
  private async rest(): Promise<void> {
    const { signal } = this.stopping;
    const wait = this.dueAt - performance.now();
    if (wait > 0) await sleep(wait, undefined, { signal }).catch(() => {});
    this.dueAt = (wait > 0 ? this.dueAt : performance.now()) + 1000 / this.pace / this.run.engine.scenario.waves;
  }
}
