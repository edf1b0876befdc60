import { clip, type Random, type Views } from '../../agents/kit/index.js';
import { fill, inVoice, LAZY, subjectOf, viewOn } from '../content/index.js';
import type { Piece } from './plan.js';
import type { taskOf } from './routine.js';
import { SNIPPETS, TRIVIAL } from './snippets.js';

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

/** The sentence with a figure in it, or else the first. */
function detailOf(text: string): string {
  const sentences = text.split(/(?<=[.?!])\s+|\n/);
  return clip(sentences.find((sentence) => /\d/.test(sentence)) ?? sentences[0] ?? '', 160);
}

function snippetOf({ name, at }: Views, language: string, isTrivial: boolean) {
  const { title, about, code } = isTrivial
    ? TRIVIAL
    : (SNIPPETS[language.toLowerCase()] ?? SNIPPETS.typescript ?? TRIVIAL);
  // The same in the code and in its caption.
  const number = String(10 * (1 + ((name.length * 7 + Math.floor(at / 60_000)) % 47)));
  return { title, about: about.replace('{n}', number), code: code.replace('{n}', number) };
}

function comment(
  views: Views,
  { to, style, mention }: Piece & { kind: 'comment' },
  isLazy: boolean,
  random: Random,
): string {
  const topic = subjectOf(views, to.text);
  const start = mention ? `@${to.author} ` : '';
  if (style !== 'plain') return start + fill(random.pick(style === 'question' ? QUESTIONS : ONE_LINERS), topic);
  if (isLazy) return `${start}Great point, thanks for sharing this with all of us.`;
  const gist = detailOf(to.text)
    .replace(/@\S+ |['.?!]/g, '')
    .split(' ')
    .slice(0, 6)
    .join(' ');
  const line = `You say '${gist}', and that is the part I would test. ${viewOn(views, topic, random).point}`;
  return start + fill(inVoice(line, views.persona, random), topic, to.author);
}

/** The text that a regular's machine asks for. */
export function write(purpose: string, views: Views, random: Random): string {
  const { piece, texts, isRetry } = views.task as ReturnType<typeof taskOf>;
  const { topics } = views.persona;
  const isLazy = random.chance(isRetry ? LAZY / 2 : LAZY);
  switch (piece.kind) {
    case 'profile':
      return `Mostly ${topics.slice(0, 2).join(' and ')}, with opinions.\n${random.pick(PLACES)}`;
    case 'post': {
      const { title, summary } = piece.article;
      const topic = subjectOf(views, `${title} ${summary}`);
      if (purpose === 'title') return `${random.chance(0.2) ? 'Title: ' : ''}${fill(random.pick(TITLES), topic)}`;
      if (isLazy) return summary || title;
      const { opening, point, ask } = viewOn(views, topic, random);
      return `One line in today's news stopped me: '${detailOf(summary || title)}'\n\n${opening} ${point}\n\n${ask}`;
    }
    case 'gist': {
      const { title, about, code } = snippetOf(views, piece.language, texts[0]?.includes("'Fizz'") ?? isLazy);
      return purpose === 'code' ? `\`\`\`\n${code}\n\`\`\`` : `Snippet name: ${title}\n${about}`;
    }
    case 'project': {
      const topic = random.pick(topics);
      if (purpose === 'name')
        return fill(
          `{topic} ${random.pick(['Kit', 'Ledger', 'Lens', 'Wrench'])}`,
          topic.split(' ').slice(0, 3).join(' '),
        );
      return `It takes the ${3 + random.below(9)} chores of ${topic} that I kept doing by hand and makes them one command, in ${piece.stack.join(' and ')}. ${viewOn(views, topic, random).point}`;
    }
    case 'bug': {
      const count = 2 + random.below(60);
      return fill(
        `{topic}: stale result after ${count} quick retries\nI sent the same change ${count} times within a second and expected the last one to win. The first came back instead, until a restart. With a pause of 50 ms between tries it never happens.`,
        piece.topic,
      );
    }
    case 'message':
      return fill(
        'Saw your last post, {name}. Do you have a minute for a question on {topic}?',
        random.pick(topics),
        piece.to,
      );
    case 'comment':
      return comment(views, piece, isLazy, random);
  }
}

const NOTED = {
  profile: 'my profile',
  post: 'a post',
  code: 'a gist',
  project: 'a project',
  bug: 'a bug report',
  message: 'a private message',
  comment: 'comments',
};

/** A regular is never told what was published, so it notes what it worked on. */
export function recall({ asked }: Views) {
  const work = Object.entries(NOTED).flatMap(([purpose, what]) => (asked.includes(purpose) ? what : []));
  return { did: work.length > 0 ? [`I worked on ${work.join(' and ')}.`] : [] };
}
