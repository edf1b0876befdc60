import { type Reply, textOf } from '../../runtime/model/request.js';
import type { Operation } from '../../runtime/protocol/operations.js';
import type { Dashboard, Outcome } from '../../runtime/protocol/views.js';
import { clip, firstSentence, oneLine } from '../../runtime/text.js';
import { askToWrite, type Conversation, hearText, type Opening } from '../conversation.js';
import { isGate } from '../gates/list.js';
import { unwrapped } from '../prompt/labels.js';
import { inert } from '../prompt/quote.js';
import { draftRequest, replyRequest, type Slot, searchRequest } from './context.js';
import type { Performance } from './topics.js';

const REPLIES = 2;
const LONGEST_TEXT = 10_000;

/** Credits for one call. They belong to the simulation, and have nothing to do with real prices. */
export interface Tariff {
  draft: number;
  reply: number;
  search: number;
  reflect: number;
}

export interface PublisherInput extends Opening {
  slots: Slot[];
  community: string;
  maxRegen: number;
  mayReply: boolean;
  /** Left at the start of the session; absent for an account with no limit. */
  credits?: number;
  tariff: Tariff;
  recent: string[];
  record: Performance[];
}

/** The context of a publisher's machine. It works through its slots, and then through the replies. */
export interface Desk extends Conversation, PublisherInput {
  replies: { id: string; author: string; body: string }[];
  hasSearched: boolean;
  text?: string;
  /** Why each attempt at the job in hand failed. */
  reasons: string[];
}

type Update = Partial<Desk>;

/** The post's first sentence, since the forum shows a title. */
export function titleOf(body: string): string {
  return clip(firstSentence(oneLine(body)), 80);
}

export function findReplies({ mayReply, name }: Desk, { replies, suspendedUntil }: Dashboard): Update {
  // Only direct answers to its posts, or two accounts would thank each other for ever.
  const direct = replies.filter(({ parent, post }) => parent === post.id && post.author === name);
  return { replies: mayReply && !suspendedUntil ? direct.slice(0, REPLIES) : [] };
}

/** Any other model would answer a request to search with news that it had made up. */
export const canSearch = (model: string) => /^(anthropic|openrouter)\//.test(model);

export function jobOf({
  slots: [slot],
  replies,
  hasSearched,
  briefing,
}: Desk): 'search' | 'draft' | 'reply' | undefined {
  if (slot)
    return slot.topic.news === 'search' && !hasSearched && canSearch(briefing.settings.model) ? 'search' : 'draft';
  return replies.length > 0 ? 'reply' : undefined;
}

export function canAfford({ credits, tariff, changes }: Desk, job: keyof Tariff): boolean {
  return credits === undefined || credits - (changes.credits ?? 0) >= tariff[job];
}

export function debit({ tariff, changes }: Desk, job: keyof Tariff): Update {
  return { changes: { ...changes, credits: (changes.credits ?? 0) + tariff[job] } };
}

function nextJob({ slots, replies }: Desk): Update {
  const rest = slots.length > 0 ? { slots: slots.slice(1) } : { replies: replies.slice(1) };
  return { ...rest, reasons: [], hasSearched: false, text: undefined, fault: undefined };
}

/** A slot that is given up is journalled with its reasons. */
export function giveUp(now: Desk, reason: string): Update {
  const [slot] = now.slots;
  const skipped = slot ? [{ type: 'skipped' as const, topic: slot.topic.name, reasons: [...now.reasons, reason] }] : [];
  return { ...nextJob(now), changes: { ...now.changes, setbacks: [...(now.changes.setbacks ?? []), ...skipped] } };
}

function tryAgain(now: Desk, reason: string): Update {
  if (now.reasons.length >= now.maxRegen) return giveUp(now, reason);
  return {
    reasons: [...now.reasons, reason],
    text: undefined,
    fault: `That was rejected. ${inert(reason)} Start again.`,
  };
}

export function askToSearch({ slots: [slot], briefing }: Desk): Update {
  return slot
    ? { ask: { type: 'model', purpose: 'search', request: searchRequest(briefing.settings, slot.topic) } }
    : {};
}

/** If the search finds nothing, the slot keeps whatever the articles gave it. */
export function hearSearch({ slots }: Desk, { stop, content }: Reply): Update {
  // What stands before the last search result is the model's talk about searching.
  const answer = textOf(content.slice(content.findLastIndex((block) => block.type === 'opaque') + 1));
  const [title = '', ...rest] = answer.toWellFormed().trim().split('\n');
  const news = stop === 'end' && title ? { title, summary: rest.join(' ').trim() } : undefined;
  return { hasSearched: true, slots: slots.map((slot, index) => (index === 0 && news ? { ...slot, news } : slot)) };
}

export function askForText(now: Desk): Update {
  const {
    slots: [slot],
    replies: [reply],
    soul,
    recent,
    record,
  } = now;
  if (slot) return askToWrite(now, 'draft', draftRequest(slot, soul.voice, recent, record));
  return reply ? askToWrite(now, 'reply', replyRequest(reply.author, reply.body, soul.voice)) : {};
}

export function hearDraft(now: Desk, reply: Reply): Update {
  const { heard, text } = hearText(now, reply);
  const tidy = text && clip(unwrapped(text).trim(), LONGEST_TEXT);
  return tidy ? { ...heard, text: tidy } : { ...heard, ...tryAgain(now, heard.fault ?? 'It was empty.') };
}

export function askToSubmit({
  slots: [slot],
  replies: [reply],
  text: body = '',
  community,
  visibleTitles,
}: Desk): Update {
  const operation: Operation = slot
    ? { name: 'create_post', args: { community, title: titleOf(body), body } }
    : { name: 'create_comment', args: { reply_to: reply?.id ?? '', body } };
  return {
    ask: {
      type: 'network',
      operations: [operation],
      visibleTitles,
      terms: { topic: slot?.topic.name, mayRepeat: !slot },
    },
  };
}

export function takeVerdict(now: Desk, [outcome]: Outcome[]): Update {
  if (outcome?.kind === 'refused' && isGate(outcome.code)) return tryAgain(now, outcome.message);
  return { ...nextJob(now), recent: now.slots.length > 0 ? [...now.recent, now.text ?? ''] : now.recent };
}
