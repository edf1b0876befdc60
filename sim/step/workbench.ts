import { existsSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import type { SessionEvent } from '../../agents/session.js';
import { InputError } from '../../runtime/errors.js';
import type { ModelRequest, Reply } from '../../runtime/model/request.js';
import type { SoulFile } from '../../souls/folder.js';
import type { Input, Moment } from '../engine/inputs.js';
import { askAgent, ifWoken } from '../engine/off-record.js';
import type { Session } from '../engine/session.js';
import { placementOf } from '../engine/waking.js';
import type { Agent } from '../engine/world.js';
import { createRun, type Held } from '../run/create.js';
import { createFork } from '../run/fork.js';
import { agentCalled } from '../run/naming.js';
import { checkOptions, type RunOptions, runFields } from '../run/options.js';
import { openSaved } from '../run/saved.js';
import type { RunSummary } from '../run/summary.js';
import { overrideFields, type ScenarioSource } from '../scenarios/load.js';
import { bundledSouls } from '../scenarios/people.js';
import { isInside, scratchFolder } from '../store/layout.js';
import { EditableSouls } from './editable.js';
import { type Mark, Stepper } from './stepper.js';

export interface WorkbenchOptions extends Omit<RunOptions, 'out' | 'signal'> {
  /** For a saved run: open it before this tick. Default: at its end. */
  at?: number;
}

/** One transition of the followed agent's machine. */
export interface Move {
  session: Session;
  from: string;
  answer: SessionEvent;
}

function isBefore(a: Moment, b: Moment): boolean {
  return a.tick < b.tick || (a.tick === b.tick && a.wave < b.wave);
}

function isRun(source: ScenarioSource): source is string {
  return typeof source === 'string' && existsSync(source) && statSync(source).isDirectory();
}

async function hold(source: ScenarioSource, { at, ...options }: WorkbenchOptions, out: string): Promise<Held> {
  if (!isRun(source)) {
    if (at !== undefined) throw new InputError('--at is for a saved run. In a scenario, get there with "tick N".');
    return createRun(source, { ...options, out });
  }
  const flag = Object.keys(overrideFields.shape).find((key) => Object(options)[key] !== undefined);
  if (flag)
    throw new InputError(`--${flag} cannot change a saved run. Make a fork with that change, and open the fork.`);
  // Its tape may answer everything, so a key is asked for only when the agents leave their recorded path.
  return createFork(openSaved(source, at), { ...options, out }, true);
}

/** A scratch copy of a scenario or a saved run, with one agent to follow. The REPL is a thin layer over this. */
export class Workbench {
  private followed = '';
  private readonly undos: { mark: Mark; name: string }[] = [];

  private constructor(
    readonly stepper: Stepper,
    private readonly souls: EditableSouls,
    private readonly scratch: string,
    private readonly savedRun?: string,
  ) {}

  static async open(source: ScenarioSource = {}, options: WorkbenchOptions = {}): Promise<Workbench> {
    checkOptions(runFields.extend({ at: z.int().min(0) }), options);
    const scratch = scratchFolder();
    try {
      const held = await hold(source, options, join(scratch, 'run'));
      const characters = [...(held.cast?.characters.values() ?? [])].flat();
      const originals = characters.filter(
        (each): each is SoulFile => 'file' in each && !String(each.file).startsWith(bundledSouls()),
      );
      const bench = new Workbench(
        new Stepper(held, options),
        new EditableSouls(scratch, originals),
        scratch,
        isRun(source) ? source : undefined,
      );
      if (bench.world.totals.ticks < 0) await bench.stepper.next();
      bench.followed = bench.world.agents.keys().next().value ?? '';
      return bench;
    } catch (error) {
      rmSync(scratch, { recursive: true, force: true });
      throw error;
    }
  }

  get world() {
    return this.stepper.run.world;
  }

  /** The wave in progress, or else the first of the next tick. */
  get period() {
    const { tick, wave } = this.stepper.moment;
    return this.stepper.run.engine.periodOf(tick, wave);
  }

  /** The followed agent, with any edit that waits for the next wave. */
  get agent(): Agent {
    const { tick, wave } = this.nextWave;
    const agent = { ...(this.world.agents.get(this.followed) ?? agentCalled(this.world, this.followed, 'use')) };
    for (const input of this.stepper.run.inputs) {
      if (input.type !== 'edit' || input.agent !== agent.name || input.tick !== tick || input.wave !== wave) continue;
      agent.soul = input.soul ?? agent.soul;
      agent.memory = input.memory ?? agent.memory;
    }
    return agent;
  }

  get session(): Session | undefined {
    return this.stepper.sessionOf(this.followed);
  }

  /** The file in which to edit the followed agent's soul. Its memory is the MEMORY.md beside it. */
  get soulFile(): string {
    return this.souls.fileOf(this.agent);
  }

  /** The first request of its session; if it has none, of the one that it would have if it woke now. */
  get opening(): ModelRequest {
    const history = this.session?.ask && this.session.history;
    if (history?.turns.length) return { ...history, turns: history.turns.slice(0, 1) };
    return ifWoken(this.period, this.agent).request;
  }

  use(name: string): void {
    this.followed = agentCalled(this.world, name, 'use').name;
  }

  /** Runs `change` so that one `back` undoes all of it. */
  async undoable<T>(name: string, change: () => T | Promise<T>): Promise<T> {
    const before = this.stepper.mark;
    try {
      return await change();
    } finally {
      if (JSON.stringify(before) !== JSON.stringify(this.stepper.mark)) this.undos.push({ mark: before, name });
    }
  }

  /** Gives the name of what it undid, if there was anything. */
  async back(): Promise<string | undefined> {
    const last = this.undos.at(-1);
    if (last) await this.goTo(last.mark);
    return this.undos.pop()?.name;
  }

  /** Goes to any point, earlier or later. Ticks that were undone run again from the tape. */
  async goTo(mark: Mark): Promise<void> {
    const ticks = Math.min(mark.ticks, this.world.totals.ticks);
    await this.stepper.rewind({ ...mark, ticks, steps: ticks === mark.ticks ? mark.steps : 0 });
    while (this.world.totals.ticks < mark.ticks && (await this.stepper.next()));
    while (this.stepper.mark.steps < mark.steps && (await this.stepper.next()));
  }

  /** Runs the world on, and gives each transition of the followed agent. It ends with the run, or when `stop` says so. */
  async *moves(stop: () => boolean): AsyncGenerator<Move> {
    while (!stop()) {
      const from = this.session?.state ?? 'perceiving';
      const step = await this.stepper.next();
      if (!step) return;
      const move =
        step.type === 'phase' && step.transitions.find(({ session }) => session.agent.name === this.followed);
      if (move) yield { ...move, from };
    }
  }

  /** Answers the request for which the agent waits, in the model's place. The next step takes it. */
  give(reply: Reply): void {
    const { session } = this;
    if (session?.ask?.type !== 'model') throw new InputError(`${this.followed} is not waiting for the model.`);
    this.stepper.run.addInput({
      type: 'reply',
      ...this.stepper.moment,
      agent: this.followed,
      round: session.calls,
      reply,
    });
  }

  /**
   * Takes in what was edited in the agent's files, and says whether anything was. A conversation cannot change its past,
   * so a session in the present wave starts again.
   */
  async reload(): Promise<boolean> {
    const { stepper, followed: agent } = this;
    const { inputs } = stepper.run;
    const edits = inputs.filter((input) => input.type === 'edit').filter((input) => input.agent === agent);
    const edit = this.souls.take(
      this.agent,
      edits.filter((input) => !isBefore(this.nextWave, input)),
    );
    if (Object.keys(edit).length === 0) return false;

    const wave = this.session && stepper.wave;
    const from = wave ? stepper.moment : this.nextWave;
    const { seed, waves } = stepper.run.engine.scenario;
    const ownWave = placementOf(String(seed), agent, from.tick, waves).wave;
    // Replies given for the old prompt no longer fit, and an older edit that lies ahead would undo this one.
    const isOutdated = (input: Input) =>
      input.type === 'reply'
        ? input.agent === agent && !isBefore({ tick: input.tick, wave: ownWave }, from)
        : input.type === 'edit' &&
          input.agent === agent &&
          isBefore(from, input) &&
          Object.keys(edit).some((part) => part in input);
    await stepper.rewind({
      ...stepper.mark,
      ...(wave && { steps: wave.steps + 1 }),
      inputs: [...inputs.filter((input) => !isOutdated(input)), { type: 'edit', ...from, agent, ...edit }],
    });
    return true;
  }

  ask(question: string): Promise<string | undefined> {
    const { stepper } = this;
    return stepper.attempt(() => askAgent(this.period, this.agent, question));
  }

  /** Keeps this branch as a run. */
  async save(dir: string): Promise<RunSummary> {
    if (this.savedRun && existsSync(this.savedRun) && isInside(this.savedRun, dir))
      throw new InputError(`${dir}: the run that was opened stays as it is. Choose a folder outside it.`);
    return this.stepper.save(dir);
  }

  close(): void {
    this.stepper.close();
    rmSync(this.scratch, { recursive: true, force: true });
  }

  /** The earliest moment at which an input can still take effect. */
  get nextWave() {
    const { tick } = this.stepper.moment;
    const wave = (this.stepper.wave?.index ?? -1) + 1;
    return wave < this.stepper.run.engine.scenario.waves ? { tick, wave } : { tick: tick + 1, wave: 0 };
  }
}
