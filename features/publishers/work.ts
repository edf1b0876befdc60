import {
  askAside,
  askToWrite,
  type Conversation,
  clip,
  hearAside,
  hearText,
  inert,
  type Operation,
  type Outcome,
  quoted,
  type Reply,
  resultOf,
  type SessionInput,
} from '../../agents/kit/index.js';
import { unwrapped } from '../content/index.js';
import type { Feeds } from '../forum/index.js';
import { draftRequest, replyRequest, type Slot } from './requests.js';
import type { Performance } from './topics.js';
import { say } from './wording.js';

const REPLIES = 2;
const LONGEST_TEXT = 10_000;

/** Credits for one call. They belong to the simulation, and have nothing to do with real prices. */
export interface Tariff {
  draft: number;
  reply: number;
  search: number;
  reflect: number;
}

export interface PublisherInput extends SessionInput {
  slots: Slot[];
  community: string;
  requireApproval: boolean;
  maxRegen: number;
  mayReply: boolean;
  /** Left at the start of the session; absent for an account with no limit. */
  credits?: number;
  tariff: Tariff;
  recent: string[];
  record: Performance[];
}

/** The context of a publisher's machine. It works through its slots, and then through the replies. */
export interface PublisherContext extends Conversation, PublisherInput {
  replies: { id: string; author: string; body: string }[];
  spent: number;
  hasSearched: boolean;
  text?: string;
  /** Why each attempt at the job in hand failed. */
  reasons: string[];
}

type Update = Partial<PublisherContext>;

export function findReplies({ mayReply, name }: PublisherContext, { replies }: Feeds, isSuspended: boolean): Update {
  // Only direct answers to its posts, or two accounts would thank each other for ever.
  const direct = replies.filter(({ parent, post }) => parent === post.id && post.author === name);
  return { replies: mayReply && !isSuspended ? direct.slice(0, REPLIES) : [] };
}

/** Any other model would answer a request to search with news that it had made up. */
export const canSearch = (model: string) => /^(anthropic|openrouter)\//.test(model);

export function jobOf({
  slots: [slot],
  replies,
  hasSearched,
  briefing,
}: PublisherContext): 'search' | 'draft' | 'reply' | undefined {
  if (slot)
    return slot.topic.news === 'search' && !hasSearched && canSearch(briefing.settings.model) ? 'search' : 'draft';
  return replies.length > 0 ? 'reply' : undefined;
}

export function canAfford({ credits, tariff, spent }: PublisherContext, job: keyof Tariff): boolean {
  return credits === undefined || credits - spent >= tariff[job];
}

export function debit({ tariff, spent }: PublisherContext, job: keyof Tariff): Update {
  return { spent: spent + tariff[job] };
}

function nextJob({ slots, replies }: PublisherContext): Update {
  const rest = slots.length > 0 ? { slots: slots.slice(1) } : { replies: replies.slice(1) };
  return { ...rest, reasons: [], hasSearched: false, text: undefined, fault: undefined };
}

/** A slot that is given up is journalled with its reasons. */
export function giveUp(now: PublisherContext, reason: string): Update {
  const [slot] = now.slots;
  const skipped = slot
    ? [{ type: 'skipped', topic: slot.topic.name, reasons: [...now.reasons, reason], agent: now.name, at: now.at }]
    : [];
  return { ...nextJob(now), changes: { ...now.changes, events: [...(now.changes.events ?? []), ...skipped] } };
}

function tryAgain(now: PublisherContext, reason: string): Update {
  if (now.reasons.length >= now.maxRegen) return giveUp(now, reason);
  return {
    reasons: [...now.reasons, reason],
    text: undefined,
    fault: say.rejected(now.briefing, { reason: inert(reason) }),
  };
}

export function askToSearch(now: PublisherContext): Update {
  const { name, keywords = [] } = (now.slots[0] as Slot).topic;
  return askAside(now, 'search', {
    system: say.search(now.briefing),
    text: quoted([name, ...keywords].join(', '), 300),
    webSearch: true,
  });
}

/** If the search finds nothing, the slot keeps whatever the articles gave it. */
export function hearSearch({ slots }: PublisherContext, reply: Reply): Update {
  const [title, ...rest] = hearAside(reply)?.split('\n') ?? [];
  const news = title && { title, summary: rest.join(' ').trim() };
  return { hasSearched: true, slots: slots.map((slot, index) => (index === 0 && news ? { ...slot, news } : slot)) };
}

/** What the offline model is told of a request. */
export const taskOf = ({ slots: [slot], replies: [reply], recent, reasons }: PublisherContext) => ({
  slot,
  reply,
  lastPost: recent.at(-1),
  isRetry: reasons.length > 0,
});

export function askForText(now: PublisherContext): Update {
  const { soul, recent, record, briefing } = now;
  const task = taskOf(now);
  if (task.slot) return askToWrite(now, 'draft', draftRequest(task.slot, soul.voice, recent, record, briefing), task);
  return task.reply
    ? askToWrite(now, 'reply', replyRequest(task.reply.author, task.reply.body, soul.voice, briefing), task)
    : {};
}

export function hearDraft(now: PublisherContext, reply: Reply): Update {
  const { heard, text } = hearText(now, reply);
  const tidy = text && clip(unwrapped(text).trim(), LONGEST_TEXT);
  return tidy ? { ...heard, text: tidy } : { ...heard, ...tryAgain(now, heard.fault ?? say.empty(now.briefing)) };
}

export function askToSubmit({
  slots: [slot],
  replies: [reply],
  text: body,
  community,
  requireApproval,
}: PublisherContext): Update {
  const operation: Operation = slot
    ? { name: 'submit_draft', args: { topic: slot.topic.name, community, body, requireApproval } }
    : { name: 'create_comment', args: { reply_to: reply?.id, body } };
  return { ask: { type: 'network', operations: [operation], options: { mayRepeat: !slot } } };
}

export function takeVerdict(now: PublisherContext, [outcome]: Outcome[]): Update {
  if (outcome?.refusal?.byGate) return tryAgain(now, outcome.refusal.message);
  return { ...nextJob(now), recent: now.slots.length > 0 ? [...now.recent, now.text ?? ''] : now.recent };
}

export function resultWithCredits(now: PublisherContext) {
  const credits = now.spent > 0 ? [{ type: 'credits', agent: now.name, spent: now.spent }] : [];
  return resultOf({ ...now, changes: { ...now.changes, events: [...credits, ...(now.changes.events ?? [])] } });
}
