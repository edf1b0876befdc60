import { existsSync } from 'node:fs';
import { readRecords, seal } from '../../runtime/chain.js';
import { InputError } from '../../runtime/errors.js';
import type { Source } from '../../runtime/model/gateway.js';
import { Spend } from '../../runtime/model/spend.js';
import { Replies, type TapeEntry } from '../../runtime/model/tape.js';
import { type Line, readLines } from '../../runtime/ndjson.js';
import { shallow } from '../../runtime/nesting.js';
import { contrast, nameOf } from '../analysis/describe.js';
import { Engine } from '../engine/engine.js';
import type { Input } from '../engine/inputs.js';
import type { ProbeAnswer } from '../engine/off-record.js';
import { World, type WorldEvent } from '../engine/world.js';
import { BEHAVIOUR } from '../release.js';
import { checkCheckpoint } from '../store/checkpoints.js';
import { openStages } from '../store/inputs.js';
import { BrokenChain, committedTicks, START, ticksIn } from '../store/journal.js';
import { type Layout, layoutOf } from '../store/layout.js';
import { checkIdle } from '../store/lock.js';
import { type Manifest, readManifest } from '../store/manifest.js';
import { type Transcript, tickFile, transcriptOf } from '../store/transcripts.js';
import { audit, checkRecords } from './audit.js';
import type { ProviderOptions } from './options.js';
import { type RunSummary, summarise } from './summary.js';

export interface ReplayResult extends RunSummary {
  /** False if the run is from a release that behaves differently, so that only its chain could be checked. */
  reExecuted: boolean;
  /** Where the check failed: a line of `events.ndjson`, or 0 for another file. The counts are then those reached before it. */
  mismatch?: { line: number; message: string };
}

class Mismatch extends Error {
  constructor(
    readonly line: number,
    message: string,
  ) {
    super(message);
  }
}

function parsed(line?: Line): unknown {
  try {
    return line && shallow(JSON.parse(line.text), 'line');
  } catch {
    return null;
  }
}

/** Stands in for the journal and for the providers, and throws at the first thing that is not as recorded. */
class Checker implements Source {
  digest = '';
  private readonly lines: Generator<Line>;
  private number = 0;

  constructor(private readonly layout: Layout) {
    this.lines = readLines(layout.journal);
  }

  append(event: WorldEvent): void {
    const { text, digest } = seal(event, this.digest);
    const line = this.next();
    if (line?.text !== text) {
      const [recorded, found] = contrast(parsed(line), JSON.parse(text));
      throw this.mismatch(`this is the first event that differs.\n  journal: ${recorded}\n  replay:  ${found}`);
    }
    this.digest = digest;
  }

  async fetch([order]: Parameters<Source['fetch']>[0]): Promise<never> {
    const { agent, tick, round, purpose } = order?.cause ?? {};
    throw this.mismatch(
      `the first event that cannot be reached is this one (${nameOf(parsed(this.next()))}). ` +
        `The tape has no reply to request ${round} (${purpose}) of ${agent} in tick ${tick}.`,
    );
  }

  settle(): void {}

  /** A run that is done has nothing after its last commit. */
  checkEnd(): void {
    const line = this.next();
    if (line) throw this.mismatch(`this event (${nameOf(parsed(line))}) stands after the end of the run.`);
  }

  close(): void {
    this.lines.return(undefined);
  }

  private next(): Line | undefined {
    this.number++;
    return this.lines.next().value;
  }

  private mismatch(message: string): Mismatch {
    return new Mismatch(this.number, `${this.layout.journal}:${this.number}: ${message}`);
  }
}

interface Checked {
  world: World;
  digest: string;
  reusedCalls: number;
  mismatch?: Mismatch;
  /** The first transcript, probe or checkpoint that differs. */
  stray?: Mismatch;
}

function faultIn(check: () => void): Mismatch | undefined {
  try {
    check();
    return undefined;
  } catch (error) {
    if (error instanceof InputError) return new Mismatch(0, error.message);
    throw error;
  }
}

async function reExecute(
  layout: Layout,
  manifest: Manifest,
  isSameBehaviour: boolean,
  onProgress?: ProviderOptions['onProgress'],
): Promise<Checked> {
  const ticks = Math.max(ticksIn(layout.journal), manifest.digest ? (manifest.totals.ticks ?? 0) : -1);
  const tape = new Replies(-1);
  for (const line of readLines(layout.tape)) {
    // A damaged line is a reply that the tape does not have.
    const entry = parsed(line) as TapeEntry | null;
    if (entry?.reply?.stop && Array.isArray(entry.reply.content)) tape.note({ ...entry, usd: 0 });
  }
  const [world, checker] = [new World(), new Checker(layout)];
  const inputs = [...readRecords<Input>(layout.inputLog)];
  let [sessions, answers]: [Transcript[], ProbeAnswer[]] = [[], []];
  // Transcripts are large, and a folder may be passed on without them.
  // Another release may have worded them otherwise, and asked again where this one understands the first answer.
  const askedAgain = (stored: ProbeAnswer, found: ProbeAnswer) => !isSameBehaviour && stored.calls > found.calls;
  const hasTranscripts = isSameBehaviour && manifest.transcripts && existsSync(layout.transcripts);
  const engine = new Engine({
    world,
    stages: openStages(layout, manifest),
    inputs,
    tape,
    source: checker,
    journal: checker,
    transcripts: hasTranscripts
      ? { add: (tick, session) => sessions.push(...[transcriptOf(tick, session) ?? []].flat()), endTick() {} }
      : undefined,
    probes: (_, given) => {
      answers = given;
    },
  });
  let [mismatch, stray]: (Mismatch | undefined)[] = [];
  try {
    for await (const step of ticks < 0 ? [] : engine.steps(ticks)) {
      if (step.type !== 'commit') continue;
      // The journal is followed to its end, since a difference there says more.
      stray ??= faultIn(() => {
        checkRecords(tickFile(layout.probes, step.ticks), answers, askedAgain);
        if (hasTranscripts && step.ticks > 0) checkRecords(tickFile(layout.transcripts, step.ticks - 1), sessions);
        checkCheckpoint(layout, world);
      });
      [sessions, answers] = [[], []];
      onProgress?.({ done: step.ticks, ticks, costUsd: 0 });
    }
    if (manifest.status === 'done') checker.checkEnd();
  } catch (error) {
    if (!(error instanceof Mismatch)) throw error;
    mismatch = error;
  } finally {
    checker.close();
  }
  return { world, digest: checker.digest, reusedCalls: engine.gateway.reused, mismatch, stray };
}

function checkChain(layout: Layout, { status }: Manifest): Checked {
  const checked: Checked = { world: new World(), digest: '', reusedCalls: 0 };
  try {
    let last = START;
    for ({ position: last } of committedTicks(layout.journal, checked.world)) checked.digest = last.digest;
    const [extra] = status === 'done' ? readLines(layout.journal, last) : [];
    if (extra) throw new BrokenChain(layout.journal, extra, 'this event belongs to no committed tick');
  } catch (error) {
    if (!(error instanceof BrokenChain)) throw error;
    checked.mismatch = new Mismatch(error.line.number, error.message);
  }
  return checked;
}

/**
 * Re-executes a saved run from its inputs and its tape, and compares each event with its journal.
 * It then checks every other file in the folder.
 * It needs no key, network or plugin, and writes nothing.
 *
 * @example
 * const { mismatch } = await replay('runs/pilot');
 */
export async function replay(dir: string, options: Pick<ProviderOptions, 'onProgress'> = {}): Promise<ReplayResult> {
  const layout = layoutOf(dir);
  let unsealed: Mismatch | undefined;
  const manifest = readManifest(layout, (message) => {
    unsealed = new Mismatch(0, message);
  });
  checkIdle(dir);
  const others = [manifest, ...manifest.changes].filter(({ behaviour }) => behaviour !== BEHAVIOUR);
  let unreadable: Mismatch | undefined;
  const executed = await reExecute(layout, manifest, others.length === 0, options.onProgress).catch((error) => {
    if (!(error instanceof InputError)) throw error;
    // This release may refuse a soul or a constitution that another took.
    if (others.length === 0) unreadable = new Mismatch(0, error.message);
  });
  const reExecuted = executed !== undefined && (!executed.mismatch || others.length === 0);
  let { world, digest, reusedCalls, mismatch } = reExecuted ? executed : checkChain(layout, manifest);
  if (manifest.status !== 'running' && digest !== manifest.digest) {
    mismatch ??= new Mismatch(0, `${layout.manifest}: its digest is not the head of the journal, which is ${digest}.`);
  }
  mismatch ??=
    unsealed ??
    faultIn(() => audit(layout, manifest, world, reExecuted)) ??
    unreadable ??
    (reExecuted ? executed.stray : undefined);
  const releases = [...new Set(others.map(({ release, behaviour }) => `${release} (behaviour ${behaviour})`))].join(
    ' and ',
  );
  const notes =
    reExecuted || others.length === 0
      ? []
      : [
          `Prompts or rules have changed since this run was made. Release ${releases} of stoa-sim can re-execute it.`,
          ...(executed?.mismatch ? [`This release stops at ${executed.mismatch.message}`] : []),
        ];
  const summary = summarise(dir, manifest, world, digest, {
    isDamaged: mismatch !== undefined,
    spend: new Spend(),
    unconfirmedUsd: 0,
    reusedCalls,
    notes,
  });
  return { ...summary, reExecuted, mismatch: mismatch && { line: mismatch.line, message: mismatch.message } };
}
