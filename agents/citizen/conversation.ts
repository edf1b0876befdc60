import { dayOf } from '../../runtime/clock.js';
import { callsOf, extended, type ModelRequest, type Reply, textOf } from '../../runtime/model/request.js';
import { replayable } from '../../runtime/model/tidy.js';
import { GOVERNANCE_READS } from '../../runtime/protocol/civic-operations.js';
import type { Operation } from '../../runtime/protocol/operations.js';
import { type Dashboard, type Outcome, type PostView, type Refusal, refusal } from '../../runtime/protocol/views.js';
import type { Character } from '../../souls/soul.js';
import { assemblePrompt, type Briefing } from '../prompt/assemble.js';
import { inert } from '../prompt/quote.js';
import type { Ask, Changes, Discarded } from '../session.js';
import { checkCall } from '../tools/calls.js';
import { renderOutcome, titlesIn } from '../tools/results.js';
import { CLOSING, type ClosingPhase } from './closing.js';

export interface CitizenInput extends Character {
  briefing: Briefing;
  /** The closing phases that were drawn for this session, in order. */
  closing: ClosingPhase[];
}

/** The context of a citizen's machine. Each function below is pure, and gives the fields that change. */
export interface Conversation extends CitizenInput {
  ask?: Ask;
  /** Only ever extended: a provider refuses thinking blocks whose past has changed. */
  history: ModelRequest;
  discarded: Discarded[];
  day: string;
  visibleTitles: string[];
  roundsUsed: number;
  governanceReads: number;
  /** Unusable replies in a row, and what was wrong with the last. */
  strikes: number;
  fault?: string;
  /** The calls of the round in progress. */
  calls: { id: string; checked: Operation | Refusal }[];
  changes: Changes;
}

type Update = Partial<Conversation>;

const MOST_GOVERNANCE_READS = 2;
const NO_MORE_READS = refusal(
  'read_limit',
  'You have had your two governance reads for this session. Go back to the discussion.',
);

const FAULTS = {
  cut: 'Your last reply was cut off, so none of it was used. Keep the next one shorter.',
  refused: 'Your last reply was withheld, so none of it was used. Try something else.',
  rejected: 'The last request could not be answered.',
  empty: 'Your last reply was empty.',
  call: 'Your last reply called a tool, and tools no longer work, so none of it was used.',
};

export function begin(input: CitizenInput): Conversation {
  const history = { settings: input.briefing.settings, prefix: { tools: [], system: '', hash: '' }, turns: [] };
  const empty = {
    discarded: [],
    day: '',
    visibleTitles: [],
    roundsUsed: 0,
    governanceReads: 0,
    strikes: 0,
    calls: [],
    changes: {},
  };
  return { ...input, ...empty, history, ask: { type: 'dashboard' } };
}

export function perceive(now: Conversation, dashboard: Dashboard, ownPosts: PostView[]): Update {
  const { briefing, name, soul, memory } = now;
  const posts = [...dashboard.feed, ...ownPosts, ...dashboard.replies.map((reply) => reply.post)];
  return {
    history: assemblePrompt({ briefing, name, soul, memory, dashboard, ownPosts }),
    day: dayOf(dashboard.at),
    visibleTitles: posts.map((post) => post.title),
  };
}

/** How many requests can still follow the next one, if no reply is unusable. */
function requestsToCome(now: Conversation): number {
  return now.briefing.rounds - now.roundsUsed - 1 + now.closing.length;
}

export function askToAct(now: Conversation): Update {
  const history = now.fault
    ? extended(now.history, { role: 'user', content: now.fault, reuse: requestsToCome(now) })
    : now.history;
  return { history, ask: { type: 'model', purpose: 'act', request: history } };
}

export function askToClose(now: Conversation, phase: ClosingPhase): Update {
  const { request } = CLOSING[phase];
  const content = now.fault ? `${now.fault} ${request}` : request;
  const history = extended(now.history, { role: 'user', content, reuse: now.closing.length - 1 });
  return { history, ask: { type: 'model', purpose: phase, request: history } };
}

/** Takes a reply into the history, or else discards all of it and counts a strike. */
function hear(now: Conversation, reply: Reply, mayCall: boolean): Update {
  const content = replayable(reply.content, now.history.turns);
  let fault: string | undefined;
  if (reply.stop !== 'end') fault = FAULTS[reply.stop];
  else if (content.every((block) => block.type === 'opaque')) fault = FAULTS.empty;
  else if (!mayCall && callsOf(content).length > 0) fault = FAULTS.call;
  if (!fault) return { fault, strikes: 0, history: extended(now.history, { role: 'assistant', content }) };
  const discarded = [...now.discarded, { afterTurn: now.history.turns.length, reply }];
  return { fault, strikes: now.strikes + 1, discarded };
}

function lastSaid({ history }: Update) {
  const turn = history?.turns.at(-1);
  return turn?.role === 'assistant' ? turn.content : [];
}

export function hearCalls(now: Conversation, reply: Reply): Update {
  const heard = hear(now, reply, true);
  let { governanceReads } = now;
  const calls = callsOf(lastSaid(heard)).map((call, index) => {
    const checked = checkCall(call, index, now.briefing.tools);
    const isOver =
      'name' in checked && GOVERNANCE_READS.includes(checked.name) && ++governanceReads > MOST_GOVERNANCE_READS;
    return { id: call.id, checked: isOver ? NO_MORE_READS : checked };
  });
  return { ...heard, calls, governanceReads };
}

export function askToRun({ calls, visibleTitles, roundsUsed }: Conversation): Update {
  const operations = calls.flatMap(({ checked }) => ('name' in checked ? checked : []));
  return { roundsUsed: roundsUsed + 1, ask: { type: 'network', operations, visibleTitles } };
}

/** Gives every call its result, in the very next turn. */
export function takeOutcomes(now: Conversation, outcomes: Outcome[]): Update {
  const visibleTitles = [...now.visibleTitles, ...outcomes.flatMap(titlesIn)];
  let next = 0;
  const content = now.calls.map(({ id, checked }) => {
    const outcome = 'name' in checked ? outcomes[next++] : checked;
    if (!outcome) throw new RangeError('An operation has no outcome.');
    if ('name' in checked && checked.name === 'create_post' && outcome.kind === 'created') {
      visibleTitles.push(checked.args.title);
    }
    return { id, text: renderOutcome(outcome, now.name), isError: outcome.kind === 'refused' };
  });
  const history = extended(now.history, { role: 'user', content, reuse: requestsToCome(now) });
  return { history, visibleTitles, calls: [] };
}

export function hearClosing(now: Conversation, phase: ClosingPhase, reply: Reply): Update {
  const heard = hear(now, reply, false);
  if (heard.fault) return heard;
  const { soul, memory, day, briefing } = now;
  const read = CLOSING[phase].read(textOf(lastSaid(heard)), { soul, memory, day, communities: briefing.communities });
  if (typeof read === 'string') {
    return { ...heard, strikes: now.strikes + 1, fault: `Your last reply was not accepted. ${inert(read)}` };
  }
  return { ...heard, changes: { ...now.changes, ...read }, closing: now.closing.slice(1) };
}
