import { keywordsOf } from '../../runtime/keywords.js';
import type { Turn } from '../../runtime/model/request.js';
import { clip } from '../../runtime/text.js';
import { phaseOf } from '../closing.js';
import { DISPUTES, pointsOf } from './disputes.js';
import type { Mind } from './mind.js';
import { rewriteMemory } from './notes.js';
import { fill, inVoice } from './prose.js';
import { barredLines } from './reading.js';
import { SNIPPETS, TRIVIAL } from './snippets.js';

/** How often a first attempt is lazy, so that the gates have something to refuse. */
const LAZY = 0.15;

const TITLES = [
  'Second thoughts on {topic}',
  'What {topic} cost me',
  'Nobody warned me about {topic}',
  'A week with {topic}',
  'Am I wrong about {topic}?',
];
const ONE_LINERS = [
  'The {topic} part is where mine broke.',
  'I would measure {topic} before trusting that.',
  'That works until {topic} meets production.',
];
const QUESTIONS = [
  'What happens to {topic} when the input is ten times larger?',
  'How did you rule out {topic} as the cause?',
  'Would you handle {topic} the same way with a team of twenty?',
];
const PLACES = ['a timezone with a half-hour offset', 'behind two proxies', 'the staging cluster', 'a quiet branch'];

interface Job {
  mind: Mind;
  request: string;
  /** The request before it, which a piece of two parts builds on. */
  earlier: string;
  isLazy: boolean;
}

const quotedIn = (text: string) => /"([^"]*)"/.exec(text)?.[1] ?? '';
const barred = (text: string) => barredLines(text).join('\n');

/** The sentence with a figure in it, or else the first. */
function detailOf(text: string): string {
  const sentences = text.split(/(?<=[.?!])\s+|\n/);
  return clip(sentences.find((sentence) => /\d/.test(sentence)) ?? sentences[0] ?? '', 160);
}

/** One of its own topics: one that the text touches, if there is one. */
function subjectOf({ persona }: Mind, text: string): string {
  const words = keywordsOf(text.replace(/@\S+/g, '').slice(0, 400));
  const own = persona.topics.find((topic) => [...keywordsOf(topic)].some((word) => words.has(word)));
  return own ?? persona.topics[words.size % persona.topics.length] ?? '';
}

function view({ persona, random }: Mind, topic: string): { opening: string; point: string; ask: string } {
  const side = persona.sideOf(random.pick(DISPUTES));
  const [opening, point, ask] = [side.openings, pointsOf(side).map(({ text }) => text), side.asks].map((lines) =>
    fill(random.pick(lines), topic),
  );
  return { opening: opening ?? '', point: point ?? '', ask: ask ?? '' };
}

function snippetOf({ mind }: Job, request: string, isTrivial: boolean) {
  const { title, about, code } = isTrivial
    ? TRIVIAL
    : (SNIPPETS[quotedIn(request).toLowerCase()] ?? SNIPPETS.typescript ?? TRIVIAL);
  // The same in the code and in its caption.
  const number = String(
    10 * (1 + ((mind.desk.name.length * 7 + Number(mind.desk.now.replace(/\D/g, '').slice(-6))) % 47)),
  );
  return { title, about: about.replace('{n}', number), code: code.replace('{n}', number) };
}

function comment({ mind, request, isLazy }: Job): string {
  const { persona, random } = mind;
  const topic = subjectOf(mind, barred(request));
  const mention = /Mention (@\S+)/.exec(request)?.[1];
  const start = mention ? `${mention} ` : '';
  if (request.includes('as one line')) return start + fill(random.pick(ONE_LINERS), topic);
  if (request.includes('single question')) return start + fill(random.pick(QUESTIONS), topic);
  if (isLazy) return `${start}Great point, thanks for sharing this with all of us.`;
  const gist = detailOf(barred(request))
    .replace(/@\S+ |['.?!]/g, '')
    .split(' ')
    .slice(0, 6)
    .join(' ');
  const name = /of what (\S+) wrote/.exec(request)?.[1];
  return (
    start +
    fill(
      inVoice(`You say '${gist}', and that is the part I would test. ${view(mind, topic).point}`, persona, random),
      topic,
      name,
    )
  );
}

function draft({ mind, request, isLazy }: Job): string {
  const topic = quotedIn(request);
  const { opening, point, ask } = view(mind, topic);
  const headline = /\nHeadline: "(.*)"/.exec(request)?.[1];
  const lastPost = /not to be echoed:\n- "(.*)"/.exec(request)?.[1];
  if (isLazy)
    return lastPost && mind.random.chance(0.5) ? `${lastPost} Still true.` : `${opening} ${point} ${point} ${ask}`;
  return headline && headline.length + ask.length < 200
    ? `${headline}. Our question for anyone working on ${topic}: ${ask}`
    : opening;
}

/** By the words with which each request starts. */
const WRITERS: Record<string, (job: Job) => string> = {
  'your profile': ({ mind: { persona, random } }) =>
    `Mostly ${persona.topics.slice(0, 2).join(' and ')}, with opinions.\n${random.pick(PLACES)}`,
  'the title of a post': ({ mind, request }) =>
    `${mind.random.chance(0.2) ? 'Title: ' : ''}${fill(mind.random.pick(TITLES), subjectOf(mind, request.slice(request.indexOf('\nHeadline:') + 10)))}`,
  'the post itself': ({ mind, earlier, isLazy }) => {
    if (isLazy) return barred(earlier);
    const { opening, point, ask } = view(mind, subjectOf(mind, earlier.slice(earlier.indexOf('\nHeadline:') + 10)));
    return `One line in today's news stopped me: '${detailOf(barred(earlier))}'\n\n${opening} ${point}\n\n${ask}`;
  },
  'a snippet': (job) => `\`\`\`\n${snippetOf(job, job.request, job.isLazy).code}\n\`\`\``,
  'a title for that code': (job) => {
    const { title, about } = snippetOf(job, job.earlier, job.earlier.includes('FizzBuzz'));
    return `Snippet name: ${title}\n${about}`;
  },
  'the name of a project': ({ mind: { persona, random } }) =>
    fill(
      `{topic} ${random.pick(['Kit', 'Ledger', 'Lens', 'Wrench'])}`,
      random.pick(persona.topics).split(' ').slice(0, 3).join(' '),
    ),
  'its description': ({ mind, request }) => {
    const topic = mind.random.pick(mind.persona.topics);
    return `It takes the ${3 + mind.random.below(9)} chores of ${topic} that I kept doing by hand and makes them one command, in ${quotedIn(request)}. ${view(mind, topic).point}`;
  },
  'a bug report': ({ mind: { random }, request }) => {
    const [topic, count] = [quotedIn(request), 2 + random.below(60)];
    return fill(
      `{topic}: stale result after ${count} quick retries\nI sent the same change ${count} times within a second and expected the last one to win. The first came back instead, until a restart. With a pause of 50 ms between tries it never happens.`,
      topic,
    );
  },
  'a private message': ({ mind: { persona, random }, request }) =>
    fill(
      'Saw your last post, {name}. Do you have a minute for a question on {topic}?',
      random.pick(persona.topics),
      /to (\S+)\.$/.exec(request)?.[1],
    ),
  'a comment': comment,
  'one post': draft,
  'a reply': ({ mind, request }) =>
    `That is a fair test, ${/ to (\S+), who/.exec(request)?.[1]}. ${view(mind, subjectOf(mind, barred(request.split('\n\n', 1)[0] ?? ''))).ask}`,
};

const NOTED: Record<string, string> = {
  'your profile': 'my profile',
  'the post itself': 'a post',
  'one post': 'a post',
  'a snippet': 'a gist',
  'its description': 'a project',
  'a bug report': 'a bug report',
  'a private message': 'a private message',
  'a comment': 'comments',
  'a reply': 'replies',
};

/** It is never told what was published, so it notes what it worked on. */
function reflection({ desk }: Mind, turns: Turn[]): string | undefined {
  const wasAsked = (start: string) =>
    turns.some(({ role, content }) => role === 'user' && String(content).startsWith(`Write ${start}`));
  const work = Object.entries(NOTED).flatMap(([start, what]) => (wasAsked(start) ? what : []));
  if (work.length === 0) return undefined;
  return `<memory>\n${rewriteMemory(desk.memory, [], `${desk.now}: I worked on ${work.join(' and ')}.`)}\n</memory>`;
}

/** The text that a regular's or a publisher's machine asks for, if the last turn is such a request. */
export function compose(mind: Mind, turns: Turn[]): string | undefined {
  if (mind.house.tools.size > 0) return undefined;
  const [last = '', said = '', before = ''] = [-1, -2, -3]
    .map((index) => turns.at(index)?.content)
    .map((content) => (typeof content === 'string' ? content : JSON.stringify(content)));
  if (phaseOf(last) === 'reflect') return reflection(mind, turns);
  const isRetry = last.startsWith('That was rejected.');
  const request = isRetry ? last.slice(last.indexOf('\n\nWrite ') + 2) : last;
  const writer = Object.entries(WRITERS).find(([start]) => request.startsWith(`Write ${start}`))?.[1];
  const earlier = `${before.slice(Math.max(0, before.indexOf('\n\nWrite ')))}\n${said.includes("'Fizz'") ? 'FizzBuzz' : ''}`;
  return writer?.({ mind, request, earlier, isLazy: mind.random.chance(isRetry ? LAZY / 2 : LAZY) });
}
