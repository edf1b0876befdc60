import { memoised } from '../runtime/memo.js';
import { objectIn, objectSchema } from '../runtime/model/json-calling.js';
import type { JsonSchema, ModelSettings } from '../runtime/model/request.js';
import type { Random } from '../runtime/random.js';
import { clip, oneLine } from '../runtime/text.js';
import { defineWording, type Worded } from '../runtime/wording.js';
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

export const { say, wording: CLOSING_WORDING } = defineWording('closing', {
  reflect:
    'Your rounds are over, and tools no longer work. Now rewrite your memory. The new text replaces the old, so keep what still matters and add what you want to recall of this session: whom you spoke with, what you argued, what is still open. Record only what happened, and leave out your personality, which is kept apart.',
  withoutIds: 'Leave out ids, which are numbered anew in each session.',
  reflectInTags: 'Write Markdown of about 1,000 words at most, and put the whole of it between <memory> and </memory>.',
  reflectInJson:
    'Reply {"memory": [...]} with a few short notes, each starting with "I": what did you read, write or vote on?',
  mutate: 'You may now revise your personality, if your time here has changed you.',
  mutateInTags:
    'Write it whole between <soul> and </soul>, under the headings "## Identity", "## Values", "## Interests" and "## Voice". Under Interests, name each community on a line such as "- community: general", and only ones that exist. Your name, Boundaries and Evolution Log are not yours to change. To stay as you are, answer "none". Call no tools.',
  mutateInJson:
    'To stay as you are, reply {"soul": null}. Otherwise give "soul" your whole identity, values, communities, topics and voice.',
  evolve: 'Did this session change you in some small way?',
  evolveInTags:
    'If so, say how in one note of up to 512 characters, between <note> and </note>. It will be dated and added to your Evolution Log. If not, answer "none". Call no tools.',
  evolveInJson:
    'If so, reply {"note": "..."} with one sentence on how, for your Evolution Log. If not, reply {"note": null}.',
  survey: 'Last, those who run this network would like to know what works and what does not.',
  surveyInTags:
    'Put any feedback between <feedback> and </feedback>. It is passed on without your name, unless you add <contact>yes</contact>. If you have none, answer "none". Call no tools.',
  surveyInJson:
    'Reply {"feedback": "...", "contact": false}, with null if you have none. It is passed on without your name, unless "contact" is true.',
  noTags: 'It lacked the opening tag or the closing one.',
  tooLong: 'It is longer than {{limit}} characters.',
  incomplete: 'It needs text under each of the headings Identity, Values, Interests and Voice.',
  unknownCommunities: 'These communities do not exist: {{unknown}}. Choose from: {{known}}.',
  rewritten: 'Rewrote its soul.',
});

export interface Before extends Worded {
  soul: Soul;
  memory: string;
  communities: readonly string[];
  /** The simulated date. */
  day: string;
}

interface Phase {
  /** With `calling: json`: the fields of the answer, and the same answer between tags. */
  fields(before: Before): Record<string, JsonSchema>;
  tagged(given: Record<string, unknown>): string;
  /** Where `fields` differ from agent to agent: wider ones, which do not. */
  stableFields?: Record<string, JsonSchema>;
  /** What an answer changes, or else the reason to refuse it. */
  read(answer: string, before: Before): Changes | string;
}

const tagPattern = memoised((name: string) => new RegExp(`<${name}>`, 'gi'));

/** The text in the last pair of these tags: a model may name the tags before it uses them. */
function between(answer: string, tag: ClosingTag): string | undefined {
  const close = [...answer.matchAll(tagPattern(`/${tag}`))].at(-1);
  const open = [...answer.slice(0, close?.index ?? 0).matchAll(tagPattern(tag))].at(-1);
  return open && answer.slice(open.index + open[0].length, close?.index).trim();
}

function optional(answer: string, tag: ClosingTag): string | undefined {
  const text = between(answer, tag);
  return text && !/^none\.?$/i.test(text) ? text : undefined;
}

function logged(soul: Soul, date: string, note: string): Soul {
  return { ...soul, log: [...soul.log, { date, note }] };
}

function readSoul(answer: string, before: Before): Changes | string {
  const { soul, communities, day } = before;
  const text = optional(answer, 'soul');
  if (!text) return {};
  if (text.length > SOUL_LIMIT) return say.tooLong(before, { limit: SOUL_LIMIT });
  // The prompt shows a soul one heading level down, and models copy what they see.
  const next = parseSoul(/^### identity/im.test(text) ? text.replace(/^#(#+ )/gm, '$1') : text).soul;
  const { identity, values, interests, voice } = next;
  if (!identity || values.length === 0 || interests.communities.length + interests.topics.length === 0 || !voice) {
    return say.incomplete(before);
  }
  const unknown = communitiesOf(next).filter((slug) => !communities.includes(slug));
  if (unknown.length > 0) {
    return say.unknownCommunities(before, { unknown: clip(unknown.join(', '), 200), known: communities.join(', ') });
  }
  return { soul: logged({ ...soul, identity, values, interests, voice }, day, say.rewritten(before)) };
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
    fields({ memory }) {
      const notes = Math.min(MOST_NOTES, Math.ceil(sizeOf(memory) / WORDS_A_NOTE));
      return { memory: listSchema(textSchema(240, 20), Math.ceil(notes / 2) || 1, notes + 3) };
    },
    stableFields: { memory: listSchema(textSchema(240, 20), 1, MOST_NOTES + 3) },
    tagged: ({ memory }) => `<memory>${bullets(memory)}</memory>`,
    read(answer, before) {
      const memory = between(answer, 'memory');
      if (memory === undefined) return say.noTags(before);
      return memory ? (checkRewrite(before.memory, memory, before) ?? { memory }) : {};
    },
  },
  mutate: {
    fields: ({ communities }) => ({
      soul: {
        anyOf: [
          { type: 'null' },
          objectSchema({
            identity: textSchema(undefined, 20),
            values: listSchema(textSchema(200, 5), 1, 6),
            ...(communities.length > 0 && { communities: listSchema({ type: 'string', enum: communities }, 1, 4) }),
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
    fields: () => ({ note: { anyOf: [{ type: 'null' }, textSchema(NOTE_LIMIT)] } }),
    tagged: ({ note }) => `<note>${plain(note)}</note>`,
    read(answer, before) {
      const note = oneLine(optional(answer, 'note') ?? '');
      if (clip(note, NOTE_LIMIT) !== note) return say.tooLong(before, { limit: NOTE_LIMIT });
      return note ? { soul: logged(before.soul, before.day, note) } : {};
    },
  },
  survey: {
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

export const CLOSING_PHASES = Object.keys(CLOSING) as ClosingPhase[];

/** The phases that follow the reflection. It always makes three draws, so that the outcome of one never moves another. */
export function drawAfterReflection(random: Random, chances: Record<ClosingPhase, number>): ClosingPhase[] {
  const [mutate, evolve, survey] = [chances.mutate, chances.evolve, chances.survey].map((each) => random.chance(each));
  const phases: ClosingPhase[] = [];
  if (mutate || evolve) phases.push(mutate ? 'mutate' : 'evolve');
  if (survey) phases.push('survey');
  return phases;
}

export function closingRequest(phase: ClosingPhase, { calling, ids }: ModelSettings, before: Before) {
  const lead = [say[phase](before), ...(ids && phase === 'reflect' ? [say.withoutIds(before)] : [])].join(' ');
  const { fields, stableFields }: Phase = CLOSING[phase];
  const stable = stableFields && { stableSchema: objectSchema(stableFields) };
  if (calling)
    return { text: `${lead} ${say[`${phase}InJson`](before)}`, schema: objectSchema(fields(before)), ...stable };
  return { text: `${lead} ${say[`${phase}InTags`](before)}`, needs: { text: phase === 'reflect' ? '</memory>' : '' } };
}

/** What an answer changes, or else the reason to refuse it. */
export function readClosing(phase: ClosingPhase, { calling }: ModelSettings, answer: string, before: Before) {
  const { read, tagged }: Phase = CLOSING[phase];
  const given = calling && objectIn(answer);
  return read(given ? tagged(given) : answer, before);
}
