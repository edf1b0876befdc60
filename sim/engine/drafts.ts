import { firstRejection } from '../../agents/gates/list.js';
import { titleOf } from '../../agents/publisher/desk.js';
import type { Outcome } from '../../runtime/protocol/views.js';
import { rule } from '../network/writes.js';
import type { Cohort } from '../scenarios/scenario.js';
import { gateContext } from './gate-context.js';
import type { Input } from './inputs.js';
import type { DraftRecord } from './studio.js';
import type { WaveContext } from './wave-context.js';
import type { World } from './world.js';

type Unsent = Omit<DraftRecord, 'status'>;
type Fate = Pick<DraftRecord, 'status' | 'reason'>;

function publish({ world, record }: WaveContext, { id, agent, at, community, body }: Unsent): Fate {
  const args = { community, title: titleOf(body), body };
  const event = rule(world.network, { name: 'create_post', args }, { agent, at, id: () => id });
  if ('code' in event) return { status: 'failed', reason: event.message };
  record(event);
  return { status: 'published' };
}

/** A draft that has passed its gates waits for a person or, on autopilot, is published at once. */
export function submitDraft(setting: WaveContext, draft: Unsent, cohort: Cohort): Outcome {
  const fate: Fate =
    (cohort.publisher?.requireApproval ?? true) ? { status: 'pending_approval' } : publish(setting, draft);
  setting.record({ type: 'draft', ...draft, ...fate });
  return { kind: 'done', note: `The draft is ${fate.status.replace('_', ' ')}. ${fate.reason ?? ''}`.trim() };
}

/** An approved text meets the plain gates again, since it or the account's posts may have changed. */
export function screenApproved(world: World, agent: string, cohort: Cohort, body: string) {
  const context = gateContext(world, agent, cohort, [], false);
  return firstRejection(cohort.gates, { kind: 'post', title: titleOf(body), body }, context);
}

/** Carries out what people decided. */
export function reviewDrafts(setting: WaveContext, inputs: Input[], cohorts: Map<string, Cohort>): void {
  const { world, start: at, record } = setting;
  for (const input of inputs) {
    const draft = input.type === 'review' ? world.studio.drafts.get(input.draft) : undefined;
    if (input.type !== 'review' || draft?.status !== 'pending_approval') continue;
    const { id, agent } = draft;
    const body = input.body ?? draft.body;
    const cohort = cohorts.get(world.agent(agent).cohort);
    const rejection = input.approve && cohort && screenApproved(world, agent, cohort, body);
    let fate: Fate = { status: 'rejected' };
    if (rejection) {
      record({ type: 'rejected', agent, at, ...rejection });
      fate = { status: 'failed', reason: rejection.reason };
    } else if (input.approve) fate = publish(setting, { ...draft, at, body });
    record({ type: 'reviewed', id, agent, at, body, ...fate });
  }
}
