import { setMaxListeners } from 'node:events';
import { existsSync, mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import PQueue from 'p-queue';
import { Log } from '../../runtime/chain.js';
import { Ledger } from '../../runtime/model/ledger.js';
import type { RemoteSettings } from '../../runtime/model/remote.js';
import { remoteCohorts } from '../../sim/run/connection.js';
import { createRun } from '../../sim/run/create.js';
import type { RunOptions } from '../../sim/run/options.js';
import type { Extensions } from '../../sim/run/plugins.js';
import { callersOf, modelsIn } from '../../sim/scenarios/scenario.js';
import { layoutOf } from '../../sim/store/layout.js';
import { readManifest } from '../../sim/store/manifest.js';
import type { Seed } from './design.js';
import {
  type ExperimentManifest,
  pathIn,
  readSeeds,
  runFolder,
  type SeedRecord,
  type StoredDesign,
  scenarioOf,
  seedName,
  writeExperimentManifest,
} from './folder.js';
import { errorOf, type Failure, failureOf, type Line, type Workers } from './job.js';
import { measure } from './measure.js';
import { outcomesOf } from './outcomes.js';
import { SharedProviders } from './shared-providers.js';

type Arm = StoredDesign['arms'][number];

export function callsProvider({ scenario }: Pick<Arm, 'scenario'>): boolean {
  return remoteCohorts(callersOf(scenario)).length > 0;
}

const isPause = ({ kind }: Failure) => kind !== 'input' && kind !== 'fault';

/** Takes the seeds that an experiment still lacks to their end, or to a pause. The caller has locked the folder. */
export class ExperimentRunner {
  private readonly missing: Seed[];
  private readonly design: StoredDesign;
  private readonly halt = new AbortController();
  private readonly signal: AbortSignal;
  /** Of the runs that are under way, by folder. */
  private readonly ticksDone = new Map<string, number>();
  private wholeSeeds: number;
  private spentUsd: number;
  private sharedProviders?: SharedProviders;
  private failure?: Failure;

  constructor(
    private readonly dir: string,
    private readonly manifest: ExperimentManifest,
    private readonly settings: RemoteSettings,
    private readonly options: RunOptions,
    private readonly extensions: Extensions,
  ) {
    this.design = manifest.design;
    const whole = readSeeds(dir, manifest);
    const done = new Set(whole.map(({ seed }) => seed));
    this.missing = this.design.seeds.filter((seed) => !done.has(seed));
    this.wholeSeeds = whole.length;
    this.spentUsd = whole.reduce((sum, seed) => sum + seed.spentUsd, 0);
    this.signal = AbortSignal.any([this.halt.signal, ...(options.signal ? [options.signal] : [])]);
    setMaxListeners(0, this.signal);
  }

  /** With `until`, it stops after the seed whose folders have that name. */
  async finish(workers: Workers, until?: string): Promise<void> {
    const { dir, design } = this;
    if (until) this.missing.length = this.missing.findIndex((seed) => seedName(seed) === until) + 1;
    const isPaid = design.arms.some(callsProvider);
    // Money goes to one seed at a time. Free runs overlap, with one seed ahead so that no worker waits for a folder.
    const concurrency = isPaid ? 1 : Math.ceil(workers.width / design.arms.length) + 1;
    const results = Log.open(pathIn(dir, 'results'));
    const ledger = new Ledger(pathIn(dir, 'ledger'), this.manifest.heads?.ledger);
    const take = async (seed: Seed) => {
      if (this.signal.aborted) this.fail(failureOf(this.signal.reason, this.signal));
      if (this.failure) return;
      const record = await this.runSeed(seed, workers, isPaid ? ledger : undefined);
      if (!record) return;
      results.append(record);
      results.sync();
      this.wholeSeeds++;
      for (const { name } of design.arms) this.ticksDone.delete(runFolder(dir, name, seed));
      // The runs' own tapes hold these replies now.
      if (isPaid) rmSync(pathIn(dir, 'pending'), { recursive: true });
    };
    try {
      const tasks = this.missing.map((seed) => () => take(seed).catch((error) => this.fail(failureOf(error))));
      await new PQueue({ concurrency }).addAll(tasks);
      ledger.file.sync();
    } finally {
      results.close();
      ledger.close();
    }
    const { failure } = this;
    // A failure may come before the seed in progress has been counted.
    const money = { costUsd: Math.max(this.spentUsd, this.manifest.costUsd), unconfirmedUsd: ledger.heldUsd };
    writeExperimentManifest(dir, {
      ...this.manifest,
      ...money,
      heads: { results: results.head, ledger: ledger.file.head },
      pause: failure && isPause(failure) ? failure : undefined,
    });
    if (failure && !isPause(failure)) throw errorOf(failure);
  }

  /** After a pause no seed starts. After any other failure, the runs in progress stop too. */
  private fail(failure: Failure): void {
    if (!this.failure || (isPause(this.failure) && !isPause(failure))) this.failure = failure;
    if (!isPause(failure)) this.halt.abort();
  }

  private async runSeed(seed: Seed, workers: Workers, ledger?: Ledger): Promise<SeedRecord | undefined> {
    const { dir, design, spentUsd: before } = this;
    const open = [];
    for (const arm of design.arms) if (await this.prepare(arm, seed)) open.push(arm);
    if (ledger) {
      mkdirSync(pathIn(dir, 'pending'), { recursive: true });
      const tape = join(pathIn(dir, 'pending'), `${seedName(seed)}.ndjson`);
      const settings = { ...this.settings, signal: this.signal };
      this.sharedProviders = new SharedProviders(
        settings,
        modelsIn(design.arms),
        tape,
        ledger,
        before,
        this.manifest.costUsd,
      );
    }
    const ends = await Promise.all(open.map((arm) => this.runArm(arm, seed, workers)));
    if (this.sharedProviders) {
      const pause = await this.sharedProviders.close();
      if (pause) {
        // The seed's runs are made again from its pending tape, which has all their usable replies.
        for (const { name } of design.arms) rmSync(runFolder(dir, name, seed), { recursive: true, force: true });
        this.fail(failureOf(pause));
        ends.push(false);
      }
      this.spentUsd = this.sharedProviders.spentUsd;
      for (const note of this.sharedProviders.notes()) this.options.onNotice?.(`Seed ${seed}: ${note}`);
    }
    if (!ends.every(Boolean)) return undefined;
    const runs = design.arms.map(({ name }) =>
      measure(name, runFolder(dir, name, seed), outcomesOf(design), this.extensions),
    );
    return { seed, spentUsd: this.spentUsd - before, runs };
  }

  /** Makes the run's folder if there is none, and says whether the run has ticks left. */
  private async prepare(arm: Arm, seed: Seed): Promise<boolean> {
    const out = runFolder(this.dir, arm.name, seed);
    if (existsSync(layoutOf(out).manifest)) return readManifest(layoutOf(out)).status !== 'done';
    // A crash may have left the start of one.
    rmSync(out, { recursive: true, force: true });
    // Without --batch, which an arm on another provider would refuse.
    const options = { ...this.options, out, batch: false, confine: false, onNotice: undefined };
    (await createRun(scenarioOf(this.dir, arm, seed), options)).unlock();
    return true;
  }

  private async runArm(arm: Arm, seed: Seed, workers: Workers): Promise<boolean> {
    const { sharedProviders, signal } = this;
    const dir = runFolder(this.dir, arm.name, seed);
    const refusal = { failure: failureOf(new RangeError('A rule-based run asked for a provider.')) };
    const line: Line = {
      signal,
      started: () => callsProvider(arm) && sharedProviders?.expect(arm.name),
      ask: async (orders) => sharedProviders?.ask(arm.name, orders) ?? refusal,
      progress: (ticks) => {
        this.ticksDone.set(dir, ticks);
        this.report();
      },
    };
    const failure = await workers.run(dir, line).catch((error) => failureOf(error, signal));
    sharedProviders?.release(arm.name);
    if (failure) this.fail(failure);
    return !failure;
  }

  private report(): void {
    const { arms, seeds } = this.design;
    const ticksEach = arms.reduce((sum, { scenario }) => sum + scenario.ticks, 0);
    this.options.onProgress?.({
      done: [...this.ticksDone.values()].reduce((sum, ticks) => sum + ticks, this.wholeSeeds * ticksEach),
      ticks: seeds.length * ticksEach,
      costUsd: this.sharedProviders?.spentUsd ?? 0,
    });
  }
}
