import { dayOf } from '../runtime/clock.js';
import { callsOf, extended, type ModelRequest, type Reply, textOf, type UserTurn } from '../runtime/model/request.js';
import { replayable } from '../runtime/model/tidy.js';
import type { Dashboard, PostView } from '../runtime/protocol/views.js';
import type { Character } from '../souls/soul.js';
import { type Before, type ClosingPhase, closingRequest, readClosing } from './closing.js';
import { assemblePrompt, type Briefing } from './prompt/assemble.js';
import { inert } from './prompt/quote.js';
import type { Ask, Changes, Discarded, SessionResult } from './session.js';
import { type Shown, show } from './shown.js';

export interface Opening extends Character {
  briefing: Briefing;
  /** The closing phases that were drawn for this session, in order. */
  closing: ClosingPhase[];
}

/** What the machines of all kinds of agent have in their context. Each function below is pure, and gives the fields that change. */
export interface Conversation extends Opening {
  ask?: Ask;
  /** Only ever extended: a provider refuses thinking blocks whose past has changed. */
  history: ModelRequest;
  discarded: Discarded[];
  day: string;
  visibleTitles: string[];
  shown: Shown;
  /** Unusable replies in a row, and what was wrong with the last. */
  strikes: number;
  fault?: string;
  changes: Changes;
}

type Update = Partial<Conversation>;

export const STRIKES = 3;
const ANY_TEXT = { text: '' };

const FAULTS = {
  cut: 'Your last reply was cut off, so none of it was used. Keep the next one shorter.',
  refused: 'Your last reply was withheld, so none of it was used. Try something else.',
  rejected: 'The last request could not be answered.',
  garbled: 'Your last reply was not the JSON object that was asked for, so none of it was used.',
  empty: 'Your last reply was empty.',
  call: 'Your last reply called a tool, and tools no longer work, so none of it was used.',
};

export function begin(input: Opening): Conversation {
  const history = { settings: input.briefing.settings, prefix: { tools: [], system: '', hash: '' }, turns: [] };
  return {
    ...input,
    discarded: [],
    day: '',
    visibleTitles: [],
    shown: { ids: [], choices: {} },
    strikes: 0,
    changes: {},
    history,
    ask: { type: 'dashboard' },
  };
}

export function perceive(now: Conversation, dashboard: Dashboard, ownPosts: PostView[]) {
  const { briefing, name, soul, memory } = now;
  const posts = [...dashboard.feed, ...ownPosts, ...dashboard.replies.map((reply) => reply.post)];
  const opening = assemblePrompt({ briefing, name, soul, memory, dashboard, ownPosts });
  const [first] = opening.turns as [UserTurn];
  const { shown, text } = show(now.shown, briefing.settings, name, [dashboard, ownPosts], String(first.content));
  return {
    shown,
    history: { ...opening, turns: [{ ...first, content: text }] },
    day: dayOf(dashboard.at),
    visibleTitles: posts.map((post) => post.title),
  };
}

function beforeClosing({ soul, memory, day, briefing }: Conversation): Before {
  return { soul, memory, day, communities: briefing.communities };
}

export function askToClose(now: Conversation, phase: ClosingPhase): Update {
  const { text, ...form } = closingRequest(phase, now.briefing.settings, beforeClosing(now));
  const content = now.fault ? `${now.fault} ${text}` : text;
  const history = extended(now.history, { role: 'user', content, reuse: now.closing.length - 1 });
  return { history, ask: { type: 'model', purpose: phase, request: { ...history, ...form } } };
}

/** Takes a reply into the history, or else discards all of it and counts a strike. */
export function hear(now: Conversation, reply: Reply, mayCall: boolean): Update {
  const content = replayable(reply.content, now.history.turns);
  let fault: string | undefined;
  if (reply.stop === 'done' && mayCall) return { fault, strikes: 0 };
  if (reply.stop !== 'end' && reply.stop !== 'done') fault = FAULTS[reply.stop];
  else if (content.every((block) => block.type === 'opaque')) fault = FAULTS.empty;
  else if (!mayCall && callsOf(content).length > 0) fault = FAULTS.call;
  if (!fault) return { fault, strikes: 0, history: extended(now.history, { role: 'assistant', content }) };
  const discarded = [...now.discarded, { afterTurn: now.history.turns.length, reply }];
  return { fault, strikes: now.strikes + 1, discarded };
}

export function lastSaid({ history }: Update) {
  const turn = history?.turns.at(-1);
  return turn?.role === 'assistant' ? turn.content : [];
}

export function hearClosing(now: Conversation, phase: ClosingPhase, reply: Reply): Update {
  const heard = hear(now, reply, false);
  if (heard.fault) return heard;
  const read = readClosing(phase, now.briefing.settings, textOf(lastSaid(heard)), beforeClosing(now));
  if (typeof read === 'string') {
    return { ...heard, strikes: now.strikes + 1, fault: `Your last reply was not accepted. ${inert(read)}` };
  }
  return { ...heard, changes: { ...now.changes, ...read }, closing: now.closing.slice(1) };
}

/** Asks for a text. With a fault, it says first what was wrong with the last reply. */
export function askToWrite(now: Conversation, purpose: string, request: string): Update {
  const history = extended(now.history, {
    role: 'user',
    content: now.fault ? `${now.fault}\n\n${request}` : request,
    reuse: 1,
  });
  return { history, ask: { type: 'model', purpose, request: { ...history, needs: ANY_TEXT } } };
}

/** Gives no text if the reply was unusable. */
export function hearText(now: Conversation, reply: Reply): { heard: Update; text?: string } {
  const heard = hear(now, reply, false);
  return { heard, text: heard.fault ? undefined : textOf(lastSaid(heard)).trim() };
}

/** The model was asked, gave no usable reply, and has no closing in which to give one. */
export function isMute({ history, discarded, closing }: Conversation): boolean {
  return closing.length === 0 && discarded.length > 0 && history.turns.every(({ role }) => role === 'user');
}

/** A session fails when its closing does, or if it is mute. It then changes nothing, but what it spent stays spent. */
export function resultOf(now: Conversation): SessionResult {
  const { history, discarded, changes, fault, closing } = now;
  const failure = fault && closing.length > 0 ? `${closing[0]}: ${fault}` : isMute(now) && 'No reply was usable.';
  if (!failure) return { history, discarded, changes };
  const { credits, setbacks } = changes;
  return { history, discarded, changes: { credits, setbacks }, failure };
}
