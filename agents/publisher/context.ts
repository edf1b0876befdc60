import { keywordsOf, overlap } from '../../runtime/keywords.js';
import { type ModelRequest, type ModelSettings, prefixOf } from '../../runtime/model/request.js';
import type { Article } from '../../runtime/protocol/article.js';
import type { Random } from '../../runtime/random.js';
import { counted } from '../../runtime/text.js';
import type { Atom } from '../../souls/mining/atoms.js';
import type { Soul } from '../../souls/soul.js';
import { renderArticle } from '../prompt/article.js';
import { block, quoted } from '../prompt/quote.js';
import type { Performance, Topic } from './topics.js';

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
): string {
  const best = [...record].sort((a, b) => b.engagement - a.engagement).slice(0, TOPICS_SHOWN);
  const sources = {
    'The brand voice': voice && block(voice, 1000),
    'Your recent posts, not to be echoed': recent
      .slice(-RECENT_SHOWN)
      .map((body) => `- ${quoted(body, 300)}`)
      .join('\n'),
    'The news': news && renderArticle(news),
    'Evidence, to draw on and not to copy': evidence && block(evidence.text, 600),
    'How your topics have done': best
      .map(
        ({ topic, posts, engagement }) =>
          `- ${quoted(topic, 80)}: ${counted(posts, 'post')}, engagement ${engagement.toFixed(1)} each`,
      )
      .join('\n'),
  };
  const given = Object.entries(sources).flatMap(([name, text]) => (text ? `${name}:\n${text}` : []));
  return [`Write one post of at most 280 characters on ${quoted(topic.name, 100)}.`, ...given].join('\n\n');
}

export function replyRequest(author: string, text: string, voice: string): string {
  return `Write a reply of at most 280 characters to ${author}, who answered you:\n${block(text, 2000)}\n\nThe brand voice:\n${block(voice || 'Plain.', 1000)}`;
}

const SEARCHER = prefixOf(
  [],
  'Search the web for one recent piece of news on the given subject. Answer with its headline on the first line and two sentences of fact below it, and nothing else.',
);

/** A request of its own, since a session's tools must stay the same from first to last. */
export function searchRequest(settings: ModelSettings, { name, keywords = [] }: Topic): ModelRequest {
  const content = quoted([name, ...keywords].join(', '), 300);
  return {
    settings: { ...settings, webSearch: true },
    prefix: { ...SEARCHER, mark: undefined },
    turns: [{ role: 'user', content }],
  };
}
