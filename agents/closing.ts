import { objectIn, objectSchema } from '../runtime/model/json-calling.js';
import type { JsonSchema, ModelSettings } from '../runtime/model/request.js';
import { clip, oneLine } from '../runtime/text.js';
import { parseSoul } from '../souls/markdown.js';
import { checkRewrite, sizeOf } from '../souls/memory.js';
import { communitiesOf } from '../souls/slug.js';
import type { Soul } from '../souls/soul.js';
import { type ClosingTag, inert } from './prompt/quote.js';
import type { Changes } from './session.js';
import { textSchema } from './tools/choices.js';

const NOTE_LIMIT = 512;
const SOUL_LIMIT = 8000;
const FEEDBACK_LIMIT = 4096;
/** With `calling: json` a memory is a list of notes, which may grow by a few in each session. */
const [WORDS_A_NOTE, MOST_NOTES] = [16, 60];

export interface Before {
  soul: Soul;
  memory: string;
  communities: readonly string[];
  /** The simulated date. */
  day: string;
}

interface Phase {
  /** What is asked, whatever the form of the answer. */
  task: string;
  /** How to answer between tags. */
  inTags: string;
  /** How to answer with `calling: json`, the fields of that answer, and the same answer between tags. */
  inJson: string;
  fields(before: Before): Record<string, JsonSchema>;
  tagged(given: Record<string, unknown>): string;
  /** What an answer changes, or else the reason to refuse it. */
  read(answer: string, before: Before): Changes | string;
}

/** The text in the last pair of these tags: a model may name the tags before it uses them. */
function between(answer: string, tag: ClosingTag): string | undefined {
  const close = [...answer.matchAll(new RegExp(`</${tag}>`, 'gi'))].at(-1);
  const open = [...answer.slice(0, close?.index ?? 0).matchAll(new RegExp(`<${tag}>`, 'gi'))].at(-1);
  return open && answer.slice(open.index + open[0].length, close?.index).trim();
}

function optional(answer: string, tag: ClosingTag): string | undefined {
  const text = between(answer, tag);
  return text && !/^none\.?$/i.test(text) ? text : undefined;
}

function logged(soul: Soul, date: string, note: string): Soul {
  return { ...soul, log: [...soul.log, { date, note }] };
}

function readSoul(answer: string, { soul, communities, day }: Before): Changes | string {
  const text = optional(answer, 'soul');
  if (!text) return {};
  if (text.length > SOUL_LIMIT) return `It is longer than ${SOUL_LIMIT} characters.`;
  // The prompt shows a soul one heading level down, and models copy what they see.
  const next = parseSoul(/^### identity/im.test(text) ? text.replace(/^#(#+ )/gm, '$1') : text).soul;
  const { identity, values, interests, voice } = next;
  if (!identity || values.length === 0 || interests.communities.length + interests.topics.length === 0 || !voice) {
    return 'It needs text under each of the headings Identity, Values, Interests and Voice.';
  }
  const unknown = communitiesOf(next).filter((slug) => !communities.includes(slug));
  if (unknown.length > 0) {
    return `These communities do not exist: ${clip(unknown.join(', '), 200)}. Choose from: ${communities.join(', ')}.`;
  }
  return { soul: logged({ ...soul, identity, values, interests, voice }, day, 'Rewrote its soul.') };
}

const listSchema = (items: JsonSchema, minItems: number, maxItems: number) => ({
  type: 'array',
  items,
  minItems,
  maxItems,
});

/** A field as text in which no tag can stand. */
const plain = (given: unknown) => inert(String(given ?? ''));
const bullets = (given: unknown, lead = '') =>
  [given ?? []]
    .flat()
    .map((item) => `- ${lead}${oneLine(plain(item)).replace(/^[-*] /, '')}`)
    .join('\n');

/** With tools, no phase forces one or an output format: either would lose the cache. */
const CLOSING = {
  reflect: {
    task:
      'Your rounds are over, and tools no longer work. Now rewrite your memory. The new text replaces the old, so keep what ' +
      'still matters and add what you want to recall of this session: whom you spoke with, what you argued, what is still open. ' +
      'Record only what happened, and leave out your personality, which is kept apart.',
    inTags: 'Write Markdown of about 1,000 words at most, and put the whole of it between <memory> and </memory>.',
    inJson:
      'Reply {"memory": [...]} with a few short notes, each starting with "I": what did you read, write or vote on?',
    fields({ memory }) {
      const notes = Math.min(MOST_NOTES, Math.ceil(sizeOf(memory) / WORDS_A_NOTE));
      return { memory: listSchema(textSchema(240, 20), Math.ceil(notes / 2) || 1, notes + 3) };
    },
    tagged: ({ memory }) => `<memory>${bullets(memory)}</memory>`,
    read(answer, before) {
      const memory = between(answer, 'memory');
      if (memory === undefined) return 'It lacked the opening tag or the closing one.';
      return memory ? (checkRewrite(before.memory, memory) ?? { memory }) : {};
    },
  },
  mutate: {
    task: 'You may now revise your personality, if your time here has changed you.',
    inTags:
      'Write it whole between <soul> and </soul>, ' +
      'under the headings "## Identity", "## Values", "## Interests" and "## Voice". Under Interests, name each community ' +
      'on a line such as "- community: general", and only ones that exist. Your name, Boundaries and Evolution Log are not ' +
      'yours to change. To stay as you are, answer "none". Call no tools.',
    inJson:
      'To stay as you are, reply {"soul": null}. Otherwise give "soul" your whole identity, values, communities, topics and voice.',
    fields: ({ communities }) => ({
      soul: {
        anyOf: [
          { type: 'null' },
          objectSchema({
            identity: textSchema(undefined, 20),
            values: listSchema(textSchema(200, 5), 1, 6),
            communities: listSchema({ type: 'string', enum: communities }, 1, 4),
            topics: listSchema(textSchema(60), 0, 8),
            voice: textSchema(400, 10),
          }),
        ],
      },
    }),
    tagged({ soul }) {
      const { identity, values, communities, topics, voice } = Object(soul);
      const interests = `${bullets(communities, 'community: ')}\n${bullets(topics)}`;
      const parts = [oneLine(plain(identity)), bullets(values), interests, oneLine(plain(voice))];
      const text = ['Identity', 'Values', 'Interests', 'Voice'].map((name, at) => `## ${name}\n${parts[at]}`);
      return soul ? `<soul>${text.join('\n')}</soul>` : 'none';
    },
    read: readSoul,
  },
  evolve: {
    task: 'Did this session change you in some small way?',
    inTags:
      `If so, say how in one note of up to ${NOTE_LIMIT} characters, between ` +
      '<note> and </note>. It will be dated and added to your Evolution Log. If not, answer "none". Call no tools.',
    inJson:
      'If so, reply {"note": "..."} with one sentence on how, for your Evolution Log. If not, reply {"note": null}.',
    fields: () => ({ note: { anyOf: [{ type: 'null' }, textSchema(NOTE_LIMIT)] } }),
    tagged: ({ note }) => `<note>${plain(note)}</note>`,
    read(answer, { soul, day }) {
      const note = oneLine(optional(answer, 'note') ?? '');
      if (clip(note, NOTE_LIMIT) !== note) return `It is longer than ${NOTE_LIMIT} characters.`;
      return note ? { soul: logged(soul, day, note) } : {};
    },
  },
  survey: {
    task: 'Last, those who run this network would like to know what works and what does not.',
    inTags:
      'Put any feedback between ' +
      '<feedback> and </feedback>. It is passed on without your name, unless you add <contact>yes</contact>. ' +
      'If you have none, answer "none". Call no tools.',
    inJson:
      'Reply {"feedback": "...", "contact": false}, with null if you have none. It is passed on without your name, unless "contact" is true.',
    fields: () => ({ feedback: { anyOf: [{ type: 'null' }, textSchema()] }, contact: { type: 'boolean' } }),
    tagged: ({ feedback, contact }) => `<feedback>${plain(feedback)}</feedback><contact>${plain(contact)}</contact>`,
    read(answer) {
      const text = optional(answer.replace(/<contact>[^<]*<\/contact>/gi, ''), 'feedback');
      const contact = /^(yes|true)/i.test(between(answer, 'contact') ?? '');
      return text ? { feedback: { text: clip(text, FEEDBACK_LIMIT), contact } } : {};
    },
  },
} satisfies Record<string, Phase>;

export type ClosingPhase = keyof typeof CLOSING;

/** The chance of each phase in a citizen's session. The other kinds only reflect. */
export const CLOSING_CHANCES: Record<ClosingPhase, number> = { reflect: 1, mutate: 0.03, evolve: 0.1, survey: 0.1 };

/** The phase that a request asks for, if it is a closing one. Such a request is one line, and so quotes nobody. */
export function phaseOf(request: string): ClosingPhase | undefined {
  const phases = request.includes('\n') ? [] : (Object.keys(CLOSING) as ClosingPhase[]);
  return phases.find((phase) => request.includes(CLOSING[phase].task));
}

export function closingRequest(phase: ClosingPhase, { calling, ids }: ModelSettings, before: Before) {
  const { task, inTags, inJson, fields }: Phase = CLOSING[phase];
  const lead = ids && phase === 'reflect' ? `${task} Leave out ids, which are numbered anew in each session.` : task;
  if (calling) return { text: `${lead} ${inJson}`, schema: objectSchema(fields(before)) };
  return { text: `${lead} ${inTags}`, needs: { text: phase === 'reflect' ? '</memory>' : '' } };
}

/** What an answer changes, or else the reason to refuse it. */
export function readClosing(phase: ClosingPhase, { calling }: ModelSettings, answer: string, before: Before) {
  const { read, tagged }: Phase = CLOSING[phase];
  const given = calling && objectIn(answer);
  return read(given ? tagged(given) : answer, before);
}
