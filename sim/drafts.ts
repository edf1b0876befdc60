import { z } from 'zod';
import { appendRecord, readRecords } from '../runtime/chain.js';
import { InputError } from '../runtime/errors.js';
import { BODY_LIMIT } from '../runtime/protocol/operations.js';
import { screenApproved } from './engine/drafts.js';
import type { Input, Moment } from './engine/inputs.js';
import { agentCalled } from './engine/naming.js';
import type { World } from './engine/world.js';
import { checkOptions } from './run/options.js';
import { revisionAt } from './run/revisions.js';
import type { Cohort } from './scenarios/scenario.js';
import { layoutOf } from './store/layout.js';
import { openSaved } from './store/load.js';
import { lockFolder } from './store/lock.js';
import { readManifest, writeManifest } from './store/manifest.js';
import { draftsOf, type QueuedDraft, writeQueue } from './store/queue.js';

/** One thing to do. A draft is named by its id, or by the start of it. */
export interface DraftOptions {
  approve?: string;
  reject?: string;
  /** Approves this draft with `text` in place of its own. */
  edit?: string;
  text?: string;
  /** Asks this publisher for a draft, on `topic` or one of its own. */
  request?: string;
  topic?: string;
}

const text = z.string().trim().min(1);
const draftFields = z.strictObject({
  approve: text,
  reject: text,
  edit: text,
  text: text.max(BODY_LIMIT),
  request: text,
  topic: text.max(100),
});

/** The input that a person's word amounts to. Whatever can be known to fail is refused now. */
export function draftInput(
  world: World,
  cohorts: Cohort[],
  inputs: readonly Input[],
  moment: Moment,
  options: DraftOptions,
  place: string,
): Input | undefined {
  checkOptions(draftFields, options);
  const { approve, reject, edit, request, topic } = options;
  const body = options.text?.trim().toWellFormed();
  if ([approve, reject, edit, request].filter(Boolean).length > 1)
    throw new InputError('Approve, edit, reject or request one draft at a time.');
  if ((edit === undefined) !== (body === undefined)) throw new InputError('An edit needs both: --edit ID --text TEXT.');
  if (topic && !request) throw new InputError('A topic goes with a request: --request AGENT --topic TOPIC.');
  const cohortOf = (agent: string) => cohorts.find(({ name }) => name === world.agent(agent).cohort);
  if (request) {
    const { name: agent, retired } = agentCalled(world, request, place);
    if (cohortOf(agent)?.kind !== 'publisher') throw new InputError(`${place}: ${agent} is no publisher. Name one.`);
    if (retired) throw new InputError(`${place}: ${agent} is retired, or has yet to be added. Name another publisher.`);
    return { type: 'commission', ...moment, agent, topic };
  }
  const start = (approve ?? reject ?? edit)?.toLowerCase();
  if (!start) return undefined;
  const [draft, ...others] = draftsOf(world, inputs).filter(({ id }) => id.startsWith(start));
  if (!draft || others.length > 0)
    throw new InputError(
      `${place}: ${draft ? 'several drafts have' : 'no draft has'} an id that starts with "${start}". List them first.`,
    );
  if (draft.status !== 'pending_approval' || draft.decision) {
    throw new InputError(`${place}: that draft is already ${draft.decision ?? draft.status}.`);
  }
  const cohort = cohortOf(draft.agent);
  const rejection = body && cohort && screenApproved(world, draft.agent, cohort, body);
  if (rejection) throw new InputError(`The ${rejection.gate} gate refuses that text. ${rejection.reason}`);
  return { type: 'review', ...moment, draft: draft.id, approve: !reject, body };
}

/**
 * The publishers' drafts in a saved run. With an option, it first records a decision or a request,
 * which takes effect when the run goes on: `resume` gives a finished run one more tick for it.
 *
 * @example
 * const [first] = drafts('runs/pilot').drafts;
 * drafts('runs/pilot', { approve: first.id });
 * await resume('runs/pilot');
 */
export function drafts(dir: string, options: DraftOptions = {}): { drafts: QueuedDraft[]; recorded: boolean } {
  const writes = Object.values(options).some((value) => value !== undefined);
  readManifest(layoutOf(dir));
  const unlock = writes ? lockFolder(dir) : undefined;
  try {
    const { layout, manifest, world } = openSaved(dir);
    const inputs = [...readRecords<Input>(layout.inputLog, manifest.heads?.inputLog)];
    const tick = world.totals.ticks;
    const input = draftInput(
      world,
      revisionAt(manifest, tick).scenario.cohorts,
      inputs,
      { tick, wave: 0 },
      options,
      dir,
    );
    if (input) {
      const inputLog = appendRecord(layout.inputLog, input);
      if (manifest.heads) writeManifest(layout, { ...manifest, heads: { ...manifest.heads, inputLog } });
      inputs.push(input);
      writeQueue(layout, world, inputs);
    }
    return { drafts: draftsOf(world, inputs), recorded: input !== undefined };
  } finally {
    unlock?.();
  }
}
