import {
  type Article,
  type Atom,
  block,
  keywordsOf,
  overlap,
  quoted,
  type Random,
  type Soul,
  type Worded,
} from '../../agents/kit/index.js';
import { renderArticle } from '../forum/index.js';
import type { Performance, Topic } from './topics.js';
import { say } from './wording.js';

const RECENT_SHOWN = 8;
const TOPICS_SHOWN = 8;

/** One slot of the schedule, or one draft that a person asked for. */
export interface Slot {
  topic: Topic;
  news?: Pick<Article, 'title' | 'summary'>;
  evidence?: Atom;
}

const wordsOf = ({ name, keywords }: Topic) => keywordsOf((keywords ?? [name]).join(' '));

/** An article that holds one of the topic's keywords, if it asks for news and there is one. */
export function newsFor(topic: Topic, articles: readonly Article[], random: Random): Article | undefined {
  const wanted = wordsOf(topic);
  const fitting = topic.news
    ? articles.filter(
        ({ title, summary, tags }) => overlap(wanted, keywordsOf(`${title} ${summary} ${tags.join(' ')}`)) > 0,
      )
    : [];
  return random.sample(fitting, 1)[0];
}

/** Atoms are evidence and not copy: only one that fits both the brand's positioning and the topic is offered. */
export function evidenceFor(topic: Topic, soul: Soul, atoms: readonly Atom[], random: Random): Atom | undefined {
  const positioning = keywordsOf([soul.identity, ...soul.values, ...soul.interests.topics].join(' '));
  const wanted = wordsOf(topic);
  const fitting = atoms.filter(({ text }) => {
    const words = keywordsOf(text);
    return overlap(words, positioning) >= 2 && overlap(words, wanted) >= 1;
  });
  return random.sample(fitting, 1)[0];
}

/** The request for a draft. Its four sources are independent: any of them may be empty. */
export function draftRequest(
  { topic, news, evidence }: Slot,
  voice: string,
  recent: readonly string[],
  record: readonly Performance[],
  to: Worded,
): string {
  const best = [...record].sort((a, b) => b.engagement - a.engagement).slice(0, TOPICS_SHOWN);
  const line = (each: Performance) =>
    say.topicRecord(to, { topic: quoted(each.topic, 80), count: each.posts, engagement: each.engagement.toFixed(1) });
  const sources = [
    [say.voice(to), voice && block(voice, 1000)],
    [
      say.recent(to),
      recent
        .slice(-RECENT_SHOWN)
        .map((body) => `- ${quoted(body, 300)}`)
        .join('\n'),
    ],
    [say.news(to), news && renderArticle(news, to)],
    [say.evidence(to), evidence && block(evidence.text, 600)],
    [say.record(to), best.map((each) => `- ${line(each)}`).join('\n')],
  ];
  const given = sources.flatMap(([name, text]) => (text ? `${name}:\n${text}` : []));
  return [say.draft(to, { topic: quoted(topic.name, 100) }), ...given].join('\n\n');
}

export function replyRequest(author: string, text: string, voice: string, to: Worded): string {
  return `${say.reply(to, { author })}\n${block(text, 2000)}\n\n${say.voice(to)}:\n${block(voice || say.plainVoice(to), 1000)}`;
}
