import { type Context, DAY, defineTool, type Instant, isRefusal, refusal, z } from '../../agents/kit/index.js';
import { createPost } from '../forum/index.js';
import { say } from './wording.js';

/** No other regular of the cohort posts about the article until then. */
export interface Reserved {
  type: 'reserved';
  cohort: string;
  article: string;
  agent: string;
  until: Instant;
}

export const REGULARS = { name: 'regulars', init: () => new Map<string, Instant>() };

export const keyOf = (article: string, cohort: string) => `${article} ${cohort}`;

export function isReserved(c: Context, cohort: string, article: string): boolean {
  return (c.get(REGULARS).get(keyOf(article, cohort)) ?? c.at) > c.at;
}

export const postArticle = defineTool({
  description: 'Post about an article, and reserve it.',
  internal: true,
  args: createPost.args.extend({ article: z.string(), reserveDays: z.number() }),
  draft: ({ title, body }) => ({ kind: 'post', title, body }),
  write(c, { article, reserveDays, ...post }, agent) {
    const posted = c.write(agent, 'create_post', post);
    if (isRefusal(posted)) return posted;
    const { cohort } = c.agent(agent);
    if (isReserved(c, cohort, article)) return refusal('article_taken', say.articleTaken(c));
    const reserved: Reserved = { type: 'reserved', cohort, article, agent, until: c.at + reserveDays * DAY };
    return { ...posted, events: [...posted.events, reserved] };
  },
});
