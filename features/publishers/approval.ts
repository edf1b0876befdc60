import {
  type Context,
  defineTool,
  done,
  type FeatureEvent,
  isRefusal,
  type PersonInput,
  z,
} from '../../agents/kit/index.js';
import { publishedBy, titleOf } from '../content/index.js';
import { type DraftRecord, PUBLISHERS } from './state.js';

type Fate = Pick<DraftRecord, 'status' | 'reason'>;

/** A person's word on a draft. With `body`, it is approved as edited. */
export interface Review extends PersonInput {
  type: 'review';
  draft: string;
  approve: boolean;
  body?: string;
}

const draftOf = (body: string) => ({ kind: 'post' as const, title: titleOf(body), body });

function publish(
  c: Context,
  { id, agent, community, body }: Omit<DraftRecord, 'status'>,
): { events: FeatureEvent[]; fate: Fate } {
  const posted = c.write(agent, 'create_post', { community, title: titleOf(body), body }, id);
  if (isRefusal(posted)) return { events: [], fate: { status: 'failed', reason: posted.message } };
  return { events: posted.events, fate: { status: 'published' } };
}

export const submitDraft = defineTool({
  description: 'Hand in a draft. It waits for a person or, on autopilot, is published at once.',
  internal: true,
  args: z.object({
    topic: z.string(),
    community: z.string().default(''),
    body: z.string(),
    requireApproval: z.boolean(),
  }),
  draft: ({ body }) => draftOf(body),
  write(c, { topic, community, body, requireApproval }, agent) {
    const draft = { id: c.id(), agent, at: c.at, topic, community, body };
    const { events, fate } = requireApproval ? { events: [], fate: { status: 'pending_approval' } } : publish(c, draft);
    return { events: [...events, { type: 'draft', ...draft, ...fate }], result: done(c) };
  },
});

/** An approved text meets the plain gates again, since it or the account's posts may have changed. Waiting drafts do not count. */
export function screenApproved(c: Context, agent: string, body: string) {
  return c.screen(agent, draftOf(body), publishedBy(c, agent));
}

/** Carries out what a person decided. */
export function review(c: Context, input: Review): FeatureEvent[] {
  const draft = c.get(PUBLISHERS).drafts.get(input.draft);
  if (draft?.status !== 'pending_approval') return [];
  const { id, agent } = draft;
  const body = input.body ?? draft.body;
  const reviewed = (fate: Fate) => ({ type: 'reviewed', id, agent, at: c.at, body, ...fate });
  if (!input.approve) return [reviewed({ status: 'rejected' })];
  const rejection = screenApproved(c, agent, body);
  if (rejection) {
    const rejected = { type: 'rejected', agent, at: c.at, ...rejection };
    return [rejected, reviewed({ status: 'failed', reason: rejection.reason })];
  }
  const { events, fate } = publish(c, { ...draft, body });
  return [...events, reviewed(fate)];
}
