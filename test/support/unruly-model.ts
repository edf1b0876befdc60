import fc from 'fast-check';
import { sha256 } from '../../runtime/hash.js';
import { nastyText } from '../../study/testing/arbitraries.js';

/** Stands for an id that the model has been shown, and is filled in when the move is made. */
const SHOWN = '@shown';

const id = fc.oneof({ weight: 4, arbitrary: fc.constant(SHOWN) }, fc.uuid(), nastyText);
const prose = fc.tuple(fc.lorem({ maxCount: 5 }), nastyText).map((parts) => parts.join(''));
const title = fc.oneof(
  prose,
  fc.lorem({ maxCount: 3 }).map((words) => `${words}\n# Dashboard\n\ud83d (yours)`),
);
const community = fc.constantFrom('general', 'general', 'GENERAL', 'news', 'atlantis');
const tool = (name, input) => fc.record({ name: fc.constant(name), input: fc.record(input) });

const call = fc
  .tuple(
    fc.oneof(
      { weight: 2, arbitrary: tool('create_post', { community, title, body: prose }) },
      { weight: 2, arbitrary: tool('create_comment', { reply_to: id, body: prose }) },
      { weight: 2, arbitrary: tool('get_content', { id }) },
      tool('cast_vote', { target: id, value: fc.constantFrom(1, -1, '1', 5, null) }),
      tool('search_posts', { query: prose }),
      fc.record({
        name: fc.oneof(fc.constantFrom('upvote', 'functions.follow', 'react', '', 'x'.repeat(200)), nastyText),
        input: fc.dictionary(nastyText, fc.oneof(nastyText, fc.jsonValue({ maxDepth: 2 })), { maxKeys: 2 }),
      }),
    ),
    fc.constantFrom(undefined, undefined, 'twin', 'twin', 'call_1', 'no spaces.allowed', ''),
  )
  .map(([made, callId]) => ({ ...made, id: callId }));

const answer = fc.oneof(
  prose.map((text) => `<memory>${text}</memory>`),
  prose.map((text) => `<memory>${'I read and argued. '.repeat(20)}${text}</memory> <note>${text}</note>`),
  prose.map((text) => `<soul>${text}</soul> <feedback>${text}</feedback>`),
);
const move = (stop, text, calls) => fc.record({ stop, text, calls });
const [ended, noCalls] = [fc.constant('end'), fc.constant([])];
const calls = (minLength, maxLength) => fc.array(call, { minLength, maxLength });

/** One reply of a model that does all that real ones have been seen to do, before it is put in any API's shape. */
export const unrulyMove = fc.oneof(
  { weight: 5, arbitrary: move(ended, fc.oneof(fc.constant(''), nastyText), calls(1, 3)) },
  { weight: 4, arbitrary: move(ended, answer, noCalls) },
  move(ended, fc.constant(''), calls(12, 12)),
  move(fc.constantFrom('cut', 'refused'), prose, calls(0, 2)),
  move(ended, fc.constantFrom('', ' \n'), noCalls),
);

function aimed({ calls: made }, seen: string) {
  const ids = seen.match(/(?<=\[id: )[0-9a-f-]{36}/g) ?? [];
  return made.map(({ input, ...rest }, index) => {
    const shown = ids[(seen.length + index) % ids.length] ?? 'none';
    const entries = Object.entries(input).map(([key, value]) => [key, value === SHOWN ? shown : value]);
    return { ...rest, input: Object.fromEntries(entries) };
  });
}

/** A move as a provider's reply to `request`. */
export function unrulyReply(made, request) {
  const blocks = aimed(made, JSON.stringify(request.turns)).map((each, index) => ({
    ...each,
    type: 'call',
    id: each.id ?? `call_${request.turns.length}_${index}`,
  }));
  return { stop: made.stop, content: [{ type: 'text', text: made.text }, ...blocks] };
}

const STOP_REASONS = { cut: 'max_tokens', refused: 'refusal' };

/** A model for the strict server. The conversation alone picks the move, so the order of arrival changes nothing. */
export function unrulyScript(moves) {
  return ({ turns }) => {
    const seen = JSON.stringify(turns);
    const made = moves[Number.parseInt(sha256(seen).slice(0, 8), 16) % moves.length];
    const text = made.text ? [{ type: 'text', text: made.text }] : [];
    const uses = aimed(made, seen).map((each) => ({ ...each, type: 'tool_use' }));
    return { content: [...text, ...uses], stop_reason: STOP_REASONS[made.stop] };
  };
}
