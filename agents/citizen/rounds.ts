import { callsSchema } from '../../runtime/model/json-calling.js';
import { callsOf, extended, type JsonSchema, type Reply } from '../../runtime/model/request.js';
import { GOVERNANCE_READS } from '../../runtime/protocol/civic-operations.js';
import { CLOSED_COMMUNITY, OPERATIONS, type Operation } from '../../runtime/protocol/operations.js';
import { type Outcome, type Refusal, refusal } from '../../runtime/protocol/views.js';
import { type Conversation, hear, lastSaid } from '../conversation.js';
import { show } from '../shown.js';
import { checkCall, JSON_CALLS_PER_ROUND } from '../tools/calls.js';
import { offered } from '../tools/choices.js';
import { renderOutcome, titlesIn } from '../tools/results.js';

/** The context of a citizen's machine. */
export interface Rounds extends Conversation {
  roundsUsed: number;
  governanceReads: number;
  /** The calls of the round in progress. */
  calls: { id: string; checked: Operation | Refusal }[];
}

type Update = Partial<Rounds>;

const MOST_GOVERNANCE_READS = 2;
const NO_MORE_READS = refusal(
  'read_limit',
  'You have had your two governance reads for this session. Go back to the discussion.',
);

/** How many requests can still follow the next one, if no reply is unusable. */
function requestsToCome(now: Rounds): number {
  return now.briefing.rounds - now.roundsUsed - 1 + now.closing.length;
}

function schemaOf({ briefing: { tools, communities }, shown }: Rounds): JsonSchema {
  const open = communities.filter((slug) => slug !== CLOSED_COMMUNITY);
  const choices = { ...shown.choices, community: [...communities], 'open community': open };
  const specs = tools.flatMap((name) => offered(name, OPERATIONS[name].args, choices));
  return callsSchema(specs, 0, JSON_CALLS_PER_ROUND);
}

/** Without it, a small model takes the dashboard for the end of the session, or writes as nobody in particular. */
function cueFor({ name }: Rounds): string {
  return `Your turn, ${name}. Keep to your own interests and voice, and say something new. Reply with your calls.`;
}

export function askToAct(now: Rounds): Update {
  const content = now.fault ?? (now.briefing.settings.calling && now.roundsUsed === 0 ? cueFor(now) : undefined);
  const history = content ? extended(now.history, { role: 'user', content, reuse: requestsToCome(now) }) : now.history;
  const request = now.briefing.settings.calling ? { ...history, schema: schemaOf(now) } : history;
  return { history, ask: { type: 'model', purpose: 'act', request } };
}

/** With `closing: false`, `rounds` bounds the calls of a session, so an unusable reply uses a round too. */
export function hasRoundsLeft({ roundsUsed, discarded, briefing }: Rounds): boolean {
  return roundsUsed + (briefing.neverCloses ? discarded.length : 0) < briefing.rounds;
}

export function hearCalls(now: Rounds, reply: Reply): Update {
  const heard = hear(now, reply, true);
  let { governanceReads } = now;
  const calls = callsOf(lastSaid(heard)).map((call, index) => {
    const checked = checkCall(call, index, now.briefing.tools, now.briefing.settings.ids && now.shown.ids);
    const isOver =
      'name' in checked && GOVERNANCE_READS.includes(checked.name) && ++governanceReads > MOST_GOVERNANCE_READS;
    return { id: call.id, checked: isOver ? NO_MORE_READS : checked };
  });
  return { ...heard, calls, governanceReads };
}

export function askToRun({ calls, visibleTitles, roundsUsed }: Rounds): Update {
  const operations = calls.flatMap(({ checked }) => ('name' in checked ? checked : []));
  return { roundsUsed: roundsUsed + 1, ask: { type: 'network', operations, visibleTitles } };
}

/** Gives every call its result, in the very next turn. */
export function takeOutcomes(now: Rounds, outcomes: Outcome[]): Update {
  const visibleTitles = [...now.visibleTitles, ...outcomes.flatMap(titlesIn)];
  let next = 0;
  let { shown } = now;
  const content = now.calls.map(({ id, checked }) => {
    const outcome = 'name' in checked ? outcomes[next++] : checked;
    if (!outcome) throw new RangeError('An operation has no outcome.');
    if ('name' in checked && checked.name === 'create_post' && outcome.kind === 'created') {
      visibleTitles.push(checked.args.title);
    }
    const seen = show(shown, now.briefing.settings, now.name, outcome, renderOutcome(outcome, now.name));
    shown = seen.shown;
    return { id, text: seen.text, isError: outcome.kind === 'refused' };
  });
  const history = extended(now.history, { role: 'user', content, reuse: requestsToCome(now) });
  return { history, visibleTitles, shown, calls: [] };
}
