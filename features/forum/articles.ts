// An article as a regular or a publisher reads it, before writing a post on it.
import { type Article, block, defineWording, quoted, type Worded } from '../../agents/kit/index.js';

// Stored scenarios and translations know this sentence by a key that starts with "regular".
const { say, wording } = defineWording('regular', { headline: 'Headline: {{title}}' });

export const ARTICLE_WORDING = wording;

export function renderArticle({ title, summary }: Pick<Article, 'title' | 'summary'>, to: Worded): string {
  return `${say.headline(to, { title: quoted(title, 200) })}\n${block(summary || title, 1500)}`;
}
