import type { Article } from '../../runtime/protocol/article.js';
import { block, quoted } from './quote.js';

export function renderArticle({ title, summary }: Pick<Article, 'title' | 'summary'>): string {
  return `Headline: ${quoted(title, 200)}\n${block(summary || title, 1500)}`;
}
