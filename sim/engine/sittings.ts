import { type Actor, createActor } from 'xstate';
import { type Office, officialRequest } from '../../agents/officials/briefs.js';
import type { Findings } from '../../agents/officials/forms.js';
import { requestFor } from '../../agents/officials/hearing.js';
import { appealsJudge, clerk, councillor, moderator, type OfficialMachine } from '../../agents/officials/machines.js';
import type { Instant } from '../../runtime/clock.js';
import { idOf } from '../../runtime/ids.js';
import type { ModelSettings, Reply } from '../../runtime/model/request.js';
import type { Inspect } from './cohorts.js';
import type { Ended } from './session.js';
import type { WaveContext } from './wave-context.js';

const MACHINES: Record<Office, OfficialMachine> = { moderator, judge: appealsJudge, seat: councillor, clerk };

/** One official at work on one matter. */
export interface Sitting {
  /** It holds a space, which no agent's name does. */
  name: string;
  actor: Actor<OfficialMachine>;
  calls: number;
}

export function findingsOf({ actor }: Sitting): Findings {
  return actor.getSnapshot().context.findings;
}

/** Runs the machines of officials at the end of a tick, in lockstep like any others. */
export class Sittings {
  constructor(
    readonly tick: WaveContext,
    private readonly settings: ModelSettings,
    private readonly inspect: Inspect,
    private readonly keep: (name: string, result: Ended['result']) => void,
  ) {}

  /** The last instant of the tick. */
  get at(): Instant {
    return this.tick.end - 1;
  }

  idFor(purpose: string, matter: string): string {
    return idOf(this.tick.seed, purpose, this.tick.tick, matter);
  }

  open(office: Office, name: string, matter: [string, string][], mayReplace?: boolean): Sitting {
    const { constitution } = this.tick.world;
    const input = { constitution, mayReplace, history: officialRequest(office, this.settings, constitution, matter) };
    return { name, actor: createActor(MACHINES[office], { input, inspect: this.inspect }).start(), calls: 0 };
  }

  /** Until none of them waits for the model. */
  async consult(sittings: Sitting[]): Promise<void> {
    for (;;) {
      const asking = sittings.flatMap((sitting) => {
        const { context } = sitting.actor.getSnapshot();
        const { form } = context;
        return form
          ? {
              sitting,
              request: requestFor(form, context),
              cause: { agent: sitting.name, tick: this.tick.tick, round: sitting.calls++, purpose: form },
            }
          : [];
      });
      if (asking.length === 0) return;
      const replies = await this.tick.answer(asking.map(({ cause, request }) => ({ cause, request })));
      for (const [index, { sitting }] of asking.entries())
        sitting.actor.send({ type: 'replied', reply: replies[index] as Reply });
    }
  }

  /** Journals a sitting that has ended, and gives what it found. */
  close(sitting: Sitting): Findings {
    const { name: official, actor, calls } = sitting;
    const { value, context } = actor.getSnapshot();
    const { history, discarded, findings } = context;
    const failure = value === 'failed' ? 'It gave no usable answer in three tries.' : undefined;
    this.tick.record({ type: 'sitting', official, calls, unusable: discarded.length || undefined, failure });
    this.keep(official, { history, discarded, failure, changes: {} });
    return findings;
  }

  /** With no `to`, it is a broadcast. */
  notify(from: string, matter: string, body: string, to?: string): void {
    this.tick.record({ type: 'notice', id: this.idFor('notice', matter), at: this.at, from, to, body });
  }
}
