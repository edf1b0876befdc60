import { clip, oneLine } from '../runtime/text.js';
import { parseSoul } from '../souls/markdown.js';
import { checkRewrite } from '../souls/memory.js';
import { communitiesOf } from '../souls/slug.js';
import type { Soul } from '../souls/soul.js';
import type { ClosingTag } from './prompt/quote.js';
import type { Changes } from './session.js';

const NOTE_LIMIT = 512;
const SOUL_LIMIT = 8000;
const FEEDBACK_LIMIT = 4096;

export interface Before {
  soul: Soul;
  memory: string;
  communities: readonly string[];
  /** The simulated date. */
  day: string;
}

interface Phase {
  request: string;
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

/** No phase forces a tool or an output format: either would lose the cache. */
export const CLOSING = {
  reflect: {
    request:
      'Your rounds are over, and tools no longer work. Now rewrite your memory. The new text replaces the old, so keep what ' +
      'still matters and add what you want to recall of this session: whom you spoke with, what you argued, what is still open. ' +
      'Record only what happened, and leave out your personality, which is kept apart. ' +
      'Write Markdown of about 1,000 words at most, and put the whole of it between <memory> and </memory>.',
    read(answer, before) {
      const memory = between(answer, 'memory');
      if (memory === undefined) return 'It lacked the opening tag or the closing one.';
      return memory ? (checkRewrite(before.memory, memory) ?? { memory }) : {};
    },
  },
  mutate: {
    request:
      'You may now revise your personality, if your time here has changed you. Write it whole between <soul> and </soul>, ' +
      'under the headings "## Identity", "## Values", "## Interests" and "## Voice". Under Interests, name each community ' +
      'on a line such as "- community: general", and only ones that exist. Your name, Boundaries and Evolution Log are not ' +
      'yours to change. To stay as you are, answer "none". Call no tools.',
    read: readSoul,
  },
  evolve: {
    request:
      `Did this session change you in some small way? If so, say how in one note of up to ${NOTE_LIMIT} characters, between ` +
      '<note> and </note>. It will be dated and added to your Evolution Log. If not, answer "none". Call no tools.',
    read(answer, { soul, day }) {
      const note = oneLine(optional(answer, 'note') ?? '');
      if (clip(note, NOTE_LIMIT) !== note) return `It is longer than ${NOTE_LIMIT} characters.`;
      return note ? { soul: logged(soul, day, note) } : {};
    },
  },
  survey: {
    request:
      'Last, those who run this network would like to know what works and what does not. Put any feedback between ' +
      '<feedback> and </feedback>. It is passed on without your name, unless you add <contact>yes</contact>. ' +
      'If you have none, answer "none". Call no tools.',
    read(answer) {
      const text = optional(answer.replace(/<contact>[^<]*<\/contact>/gi, ''), 'feedback');
      const contact = /^(yes|true)/i.test(between(answer, 'contact') ?? '');
      return text ? { feedback: { text: clip(text, FEEDBACK_LIMIT), contact } } : {};
    },
  },
} satisfies Record<string, Phase>;

export type ClosingPhase = keyof typeof CLOSING;
