import { idOf } from '../../runtime/ids.js';
import { perObject } from '../../runtime/memo.js';
import { callsOf, type ModelRequest, type Reply, type ToolCall, type Turn } from '../../runtime/model/request.js';
import { Random } from '../../runtime/random.js';
import { act } from './acting.js';
import { close } from './closing.js';
import { DEFAULT_DIALS, type Dials } from './dials.js';
import { offlineVerdict } from './judge.js';
import type { Deed, Intent, Mind } from './mind.js';
import { officiate } from './officials.js';
import { Persona } from './persona.js';
import { readDesk, readHouse } from './reading.js';
import { compose } from './writing.js';

/** Every request of a session starts with the same turn, so that turn is read once. */
const openingOf = perObject((turn: Turn) => {
  const desk = readDesk(String(turn.content));
  return { desk, persona: new Persona(desk) };
});

function deedsOf(turns: Turn[]): Deed[][] {
  const deeds: Deed[][] = [];
  let calls: ToolCall[] = [];
  for (const { role, content } of turns) {
    if (role === 'assistant') calls = callsOf(content);
    else if (typeof content !== 'string') {
      deeds.push(
        calls.map((call, at) => ({ call, result: content[at]?.text ?? '', failed: content[at]?.isError ?? true })),
      );
    }
  }
  return deeds;
}

function calling(intents: Intent[], turn: number): Reply {
  return {
    stop: 'end',
    content: intents.map(([name, input], index) => ({ type: 'call', id: `call_${turn}_${index}`, name, input })),
  };
}

function saying(text: string, stop: Reply['stop'] = 'end'): Reply {
  return { stop, content: [{ type: 'text', text }] };
}

function malformed(random: Random, turn: number): Reply {
  return random.pick([
    saying('I was about to say that', 'cut'),
    saying('', 'refused'),
    saying(''),
    calling([['upvote', {}]], turn),
    calling([['create_comment', { body: 'An answer to nothing.' }]], turn),
    calling([['get_content', { id: idOf('invented', random.next()) }]], turn),
  ]);
}

/**
 * A rule-based stand-in for a language model, and no evidence about one. It sees only the request,
 * and the same request, seed and dials always give the same reply.
 */
export function offlineReply(request: ModelRequest, seed: string, changed?: Partial<Dials>): Reply {
  const verdict = offlineVerdict(request, seed);
  if (verdict) return saying(verdict);
  const { prefix, turns } = request;
  const ruling = officiate({ prefix, turns }, seed);
  if (ruling) return calling([ruling], turns.length);
  const { desk, persona } = openingOf(turns[0] as Turn);
  const dials = changed ? { ...DEFAULT_DIALS, ...changed } : DEFAULT_DIALS;
  const random = new Random(seed, 'offline', desk.name, desk.now, turns.length);
  if (random.chance(dials.malformed)) return malformed(random, turns.length);

  const mind: Mind = { house: readHouse(prefix), desk, persona, deeds: deedsOf(turns), dials, random };
  const last = turns.at(-1)?.content;
  const answer = turns.length > 1 && typeof last === 'string' ? (compose(mind, turns) ?? close(mind, last)) : undefined;
  if (answer !== undefined) return saying(answer);
  const intents = act(mind);
  return intents.length > 0 ? calling(intents, turns.length) : saying('That is all for now.');
}
