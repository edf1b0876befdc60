import { isDeepStrictEqual } from 'node:util';
import { assemblePrompt, type PromptRecord, renderDashboard } from '../../agents/prompt/assemble.js';
import { renderMemory, renderSoul } from '../../agents/prompt/personality.js';
import { withRollingMarks } from '../../runtime/model/marks.js';
import { callsOf, type ModelRequest, type Reply } from '../../runtime/model/request.js';
import { clip } from '../../runtime/text.js';

/** The widest idea of a line that a reader may have, which is Python's. */
const LINE_END = new RegExp(`[\n\r\v\f${'\x1c-\x1e'}\x85\u2028\u2029]`);
const MARKED = /qzfrom(\d+)x((?:(?!qzfrom).)*?)qzend/gs;
const visible = (text: string) => text.replace(/[\p{DI}\0]/gu, '');
const shown = (text: string) => JSON.stringify(clip(text, 300));

/** Text between marks, by which it can be found in a prompt and traced to the `source` that gave it. */
export const marked = (source: number, text: string) => `qzfrom${source}x${text}qzend`;

/** What a model repeats, as in its memory, is then its own text, and no longer the source's. */
export const unmarked = (reply?: Reply): Reply | undefined =>
  reply && JSON.parse(JSON.stringify(reply).replace(/qz(from|end)/g, ''));

export const sourcesIn = (text: string) => [...text.matchAll(/qzfrom(\d+)x/g)].map(([, source]) => Number(source));

export const textsOf = ({ turns }: ModelRequest) =>
  turns.flatMap((turn) =>
    turn.role !== 'user' ? [] : typeof turn.content === 'string' ? turn.content : turn.content.map(({ text }) => text),
  );

function tagIn(text: string): string | undefined {
  const squeezed = visible(text).normalize('NFKC').toLowerCase().replace(/\s/g, '');
  return /\[id:|\(yours\)|<\/?(memory|soul|note|feedback|contact)>/.exec(squeezed)?.[0];
}

/** What marked text has forged in a prompt. `nameOf` says whose it is. */
export function* forgeries(page: string, nameOf: (source: number) => string): Generator<string> {
  for (const { 0: whole, 1: source, 2: text = '', index } of page.matchAll(MARKED)) {
    const lead = page.slice(page.lastIndexOf('\n', index) + 1, index);
    const isInQuotes = !/^ *\| /.test(lead) && lead.split('"').length % 2 === 0;
    const fault =
      (tagIn(text) && `holds the tag ${tagIn(text)}`) ||
      (text
        .split(LINE_END)
        .slice(1)
        .some((line) => !/^ *\| /.test(line)) &&
        'starts a line of its own, which could pass for a heading or an entry') ||
      (isInQuotes && /["“”]/.test(text) && 'closes its quotation marks');
    if (fault)
      yield `Text that an agent gave as ${nameOf(Number(source))} reaches a prompt unquoted, and ${fault}: ${shown(lead + whole)}. Show it through quoted(), block() or text\`…\`.`;
  }
}

/** What is wrong with the first request of a session. */
export function* openingFaults(record: PromptRecord): Generator<string> {
  const { briefing, name, soul, memory, dashboard } = record;
  const request = assemblePrompt(record);
  const [turn = ''] = textsOf(request);
  const [own, recalled] = [renderSoul(soul, briefing), memory.trim() && renderMemory(memory, briefing)];
  const parts = {
    soul: [own],
    memory: [recalled],
    dashboard: renderDashboard(dashboard, name, briefing).map(([, body]) => body),
  };
  for (const [part, texts] of Object.entries(parts))
    if (!texts.every((text) => turn.includes(text)))
      yield `The prompt of ${name} lacks its ${part}. The wording of "session.firstTurn" must keep {{${part}}}.`;
  if (!request.prefix.system.includes(briefing.constitution.text.trim()))
    yield 'The system text lacks the constitution.';
  if (
    !isDeepStrictEqual(
      [request.prefix, ...request.turns].map((part) => Object(part).mark),
      ['1h', '1h'],
    )
  )
    yield 'The first request must have two cache marks, both for an hour.';
  for (const [part, text] of Object.entries({ soul: own, memory: recalled }))
    if (
      tagIn(text) ||
      visible(text)
        .split(LINE_END)
        .some((line) => /^\s*#(\s|$)/.test(line))
    )
      yield `The ${part} of ${name} forges a tag or a heading: ${shown(text)}.`;
  if (!turn.isWellFormed()) yield `The prompt of ${name} holds half of a character.`;
}

/** What is wrong with a request of a session, which follows the one `before`. */
export function* requestFaults(request: ModelRequest, before?: ModelRequest): Generator<string> {
  const { prefix, turns } = withRollingMarks(request, '5m');
  const marks = [prefix, ...turns].flatMap((part) => Object(part).mark ?? []).join(' ');
  if (!/^1h( 1h)?( 5m){0,2}$/.test(marks))
    yield `A request has the cache marks "${marks}". There may be four, and no short one before a long one.`;
  if (sourcesIn(JSON.stringify(prefix)).length > 0) yield 'Text from an agent is in the prefix that its cohort shares.';
  if (
    before &&
    !isDeepStrictEqual([before.prefix, before.turns], [request.prefix, request.turns.slice(0, before.turns.length)])
  )
    yield 'A request does not extend the one before it, so it cannot read that from the cache.';
  for (const [index, turn] of turns.entries()) {
    const next = turns[index + 1];
    const results = next?.role === 'user' && typeof next.content !== 'string' ? next.content : [];
    if (
      turn.role === 'assistant' &&
      !isDeepStrictEqual(
        callsOf(turn.content).map(({ id }) => id),
        results.map(({ id }) => id),
      )
    )
      yield 'A call has no result in the next turn.';
  }
  for (const text of textsOf(request)) {
    if (!text.trim()) yield 'A turn or a result is blank, which providers refuse.';
    if (!text.isWellFormed())
      yield `A prompt holds half of a character. Text was cut between its two halves: ${shown(text)}.`;
  }
}
