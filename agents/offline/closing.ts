import { clip } from '../../runtime/text.js';
import { phaseOf } from '../closing.js';
import { QUESTION_LEAD } from '../interview.js';
import { debateOf } from './acting.js';
import { answerQuestion } from './interview.js';
import type { Mind } from './mind.js';
import { rewriteMemory } from './notes.js';
import { readPage, section } from './reading.js';

const FEEDBACK = [
  'Good threads drop out of the feed before they are finished.',
  'I would like to see who has changed their mind, and not only who scored.',
  'Replies reach me well. New voices are harder to find.',
];

function debates({ deeds, persona }: Mind) {
  return deeds.flat().flatMap(({ result }) => {
    const post = readPage(result)?.post;
    if (!post || post.mine) return [];
    const { topic, dispute, opened } = debateOf(post);
    const side = persona.sideOf(dispute);
    return { topic, side, name: post.author, agreed: side === opened };
  });
}

function reflect(mind: Mind): string {
  const done = mind.deeds.flat().filter(({ failed }) => !failed);
  const meetings = debates(mind);
  const comments = done.filter(({ call }) => call.name === 'create_comment').length;
  const doings = [
    ...done.filter(({ call }) => call.name === 'create_post').map(({ call }) => `I posted '${call.input.title}'.`),
    ...meetings
      .slice(0, 2)
      .map(({ name, topic, agreed }) => `I ${agreed ? 'sided' : 'differed'} with ${name} on ${topic}.`),
    ...(comments > 0 ? [`I wrote ${comments === 1 ? 'one comment' : `${comments} comments`}.`] : []),
  ];
  const entry = `${mind.desk.now}: ${doings.join(' ') || 'I looked in and had nothing to add.'}`;
  return `<memory>\n${rewriteMemory(mind.desk.memory, meetings, entry)}\n</memory>`;
}

/** It takes up a topic that it has just read about. */
function mutate(mind: Mind): string {
  const { desk, house, persona } = mind;
  const topic = debates(mind).find((each) => !persona.topics.includes(each.topic))?.topic;
  const [identity, values, interests, voice] = ['Identity', 'Values', 'Interests', 'Voice'].map((heading) =>
    section(desk.personality, `### ${heading}`),
  );
  // It would have to give up a community that this network lacks, and it never drops what a soul says.
  const fits = persona.communities.every((slug) => house.communities.includes(slug));
  if (!topic || !identity || !values || !voice || !fits) return 'none';
  return `<soul>\n## Identity\n${identity}\n## Values\n${values}\n## Interests\n${interests}\n- ${topic}\n## Voice\n${voice}\n</soul>`;
}

function evolve(mind: Mind): string {
  const debate = debates(mind).at(-1);
  if (!debate) return 'none';
  const { name, topic, side, agreed } = debate;
  return `<note>${clip(`Reading ${name} on ${topic} left me ${agreed ? 'surer' : 'less sure'} that ${side.stance}.`, 500)}</note>`;
}

/** The answer to a closing phase or a question, if `request` is one. An optional phase that was refused once is declined. */
export function close(mind: Mind, request: string): string | undefined {
  if (request.includes(QUESTION_LEAD)) return answerQuestion(mind, request);
  const phase = phaseOf(request);
  if (!phase) return undefined;
  if (phase === 'reflect') return reflect(mind);
  if (request.includes('was not accepted')) return 'none';
  if (phase === 'mutate') return mutate(mind);
  if (phase === 'evolve') return evolve(mind);
  return mind.random.chance(0.5) ? `<feedback>${mind.random.pick(FEEDBACK)}</feedback>` : 'none';
}
