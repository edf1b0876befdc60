// Finds, in a session's transcript, the text that each gate refused. The table `rejections` has only the reason.
import { inert } from '../../agents/prompt/quote.js';
import { fileUnder, groupBy } from '../../runtime/grouping.js';
import { callsOf, textOf } from '../../runtime/model/request.js';
import { clip } from '../../runtime/text.js';
import type { RunReader } from '../tables/reader.js';
import type { Draft, Rejection } from './data.js';
import { type StoredTranscript, sessionsOf } from './sessions.js';

const DRAFT_LENGTH = 1000;

/** A text that did not go out, and what the agent was `told` of that. After its last try it is told nothing. */
interface Attempt {
  draft: string;
  told?: string;
}

const letters = (text: string) => text.replace(/[^\p{L}\p{N}]+/gu, '');

function refusedCalls({ turns }: StoredTranscript): Attempt[] {
  return turns.flatMap((turn, index) => {
    const before = turns[index - 1];
    if (turn.role !== 'user' || typeof turn.content === 'string' || before?.role !== 'assistant') return [];
    return turn.content.flatMap(({ id, text, isError }) => {
      const input = isError && callsOf(before.content).find((call) => call.id === id)?.input;
      if (!input) return [];
      const draft = [input.title, input.body].filter((part) => typeof part === 'string').join('\n');
      return { draft: draft || JSON.stringify(input), told: text };
    });
  });
}

/** A machine that asks for a text again puts the reason before its first request. The replies in between were the draft. */
function refusedTexts({ turns }: StoredTranscript, isPublished: (text: string) => boolean): Attempt[] {
  const asked = turns.flatMap((turn, index) => {
    const next = turns[index + 1];
    return typeof turn.content === 'string' && next?.role === 'assistant'
      ? { request: turn.content, reply: textOf(next.content).trim() }
      : [];
  });
  const draftOf = (from: number, to: number) =>
    asked
      .slice(from, to)
      .map(({ reply }) => reply)
      .join('\n');
  const attempts = new Map<number, Attempt>();
  for (const [index, each] of asked.entries()) {
    const start = asked.findLastIndex(({ request }, at) => at < index && each.request.endsWith(`\n\n${request}`));
    const request = asked[start]?.request;
    if (request === undefined) continue;
    attempts.set(start, { draft: draftOf(start, index), told: each.request.slice(0, -request.length) });
    each.request = request;
    const end = 2 * index - start;
    if (!isPublished(draftOf(end - 1, end))) attempts.set(index, { draft: draftOf(index, end) });
  }
  return [...attempts.values()];
}

/** Pairs them in order where they fit throughout. Otherwise it pairs only those that leave no doubt. */
function paired(rejections: Rejection[], attempts: Attempt[]): (Attempt | undefined)[] {
  const tells = ({ told = '' }: Attempt, { reason }: Rejection) =>
    told.includes(reason) || told.includes(inert(reason));
  const left = attempts.filter((each) => each.told === undefined || rejections.some((one) => tells(each, one)));
  const fits = (each: Attempt, index: number) => each.told === undefined || tells(each, rejections[index] as Rejection);
  if (left.length === rejections.length && left.every(fits)) return left;
  const found = rejections.map((rejection) => {
    const index = left.findIndex((each) => tells(each, rejection));
    return index < 0 ? undefined : left.splice(index, 1)[0];
  });
  const isPlain = left.length === 1 && found.filter((each) => !each).length === 1;
  return found.map((each) => each ?? (isPlain ? left[0] : undefined));
}

/** By `TICK AGENT`, the texts that went out in the sessions in which a gate refused one. */
function sentBeside(rejections: Rejection[], run: RunReader): Map<string, string[]> {
  const refused = new Set(rejections.map(({ tick, agent }) => `${tick} ${agent}`));
  const sent = new Map<string, string[]>();
  type Sending = { type: string; agent: string; title?: string; body?: string; bio?: string };
  const events = refused.size > 0 ? run.events<Sending>('post', 'comment', 'message', 'draft', 'profile') : [];
  for (const [{ agent, title = '', body, bio }, { tick }] of events)
    if (refused.has(`${tick} ${agent}`)) fileUnder(sent, `${tick} ${agent}`, title + (body ?? bio));
  return sent;
}

export function withDrafts(rejections: Rejection[], run: RunReader, drafts: Draft[]): Rejection[] {
  const sent = sentBeside(rejections, run);
  for (const inTick of groupBy(rejections, ({ tick }) => `${tick}`)) {
    const tick = inTick[0]?.tick ?? 0;
    const byAgent = new Map(groupBy(inTick, ({ agent }) => agent).map((all) => [all[0]?.agent, all]));
    for (const { agent, read } of sessionsOf(run.layout, tick)) {
      const own = byAgent.get(agent);
      const session = own && read();
      if (!own || !session) continue;
      const published = letters(sent.get(`${tick} ${agent}`)?.join() ?? '');
      const isPublished = (text: string) => published.includes(letters(text).slice(-80));
      const attempts = paired(own, [...refusedCalls(session), ...refusedTexts(session, isPublished)]);
      for (const [index, attempt] of attempts.entries())
        if (attempt)
          Object.assign(own[index] ?? {}, {
            draft: clip(attempt.draft, DRAFT_LENGTH),
            isUntold: attempt.told === undefined,
          });
    }
  }
  // An approved draft meets the gates outside any session.
  for (const { status, agent, reason, body, tick } of drafts) {
    const isIts = (each: Rejection) =>
      !each.draft && each.agent === agent && each.reason === reason && each.tick >= tick;
    if (status === 'failed') Object.assign(rejections.find(isIts) ?? {}, { draft: body });
  }
  return rejections;
}
