// Reads the articles that publishers write about, from a feed or a table, and fetches a feed from the web.

import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import type { Article } from '../../runtime/article.js';
import { InputError } from '../../runtime/errors.js';
import { bundled, checkNoNul, fileError, readText } from '../../runtime/files.js';
import { idOf } from '../../runtime/ids.js';
import { clip, grouped } from '../../runtime/text.js';
import { download, webAddress } from './download.js';
import { type ArticleColumns, csvEntries, type Entry, jsonEntries } from './entry.js';
import { asDeclared, feedEntries } from './feed.js';
import { plainText } from './plain-text.js';

const MOST = { bytes: 10_000_000, articles: 5000, title: 200, summary: 1500, url: 2000, tags: 12, tag: 50 };
const BORROWED_TITLE = 80;
const FETCH_SECONDS = 30;

/**
 * The articles in an RSS, Atom, JSON or CSV file, in its order. A repeated one is kept once.
 * The columns that are not read are added to `notices`.
 */
export function readArticles(path: string, columns?: ArticleColumns, notices: string[] = []): Article[] {
  const entries = entriesOf(readText(path, MOST.bytes, asDeclared), path, columns, notices);
  if (entries.length > MOST.articles) {
    throw new InputError(
      `${path}: ${grouped(entries.length)} articles is over the limit of ${grouped(MOST.articles)}. Keep fewer.`,
    );
  }
  const articles = new Map<string, Article>();
  for (const article of entries.map(articleOf)) {
    if (article.title !== '' && !articles.has(article.id)) articles.set(article.id, article);
  }
  return [...articles.values()];
}

/** The path of the articles that ship with Stoa. All that they report is invented. */
export function bundledArticles(): string {
  return bundled('sim/sources/bundled-articles.json');
}

/** Saves what an http(s) address serves, byte for byte. Nothing is written unless all of it arrives. */
export async function fetchArticles(url: string, toPath: string): Promise<void> {
  const bytes = await download(url, { bytes: MOST.bytes, seconds: FETCH_SECONDS });
  try {
    mkdirSync(dirname(toPath), { recursive: true });
    writeFileSync(toPath, bytes);
  } catch (error) {
    throw fileError(toPath, error);
  }
}

/** The content decides the format, since a fetched feed has no file name to go by. */
function entriesOf(file: string, path: string, columns: ArticleColumns | undefined, notices: string[]): Entry[] {
  // Text copied out of a chat keeps its code fence. The line breaks stay, so that errors give the right line.
  const text = /^\s*```/.test(file) ? file.trimEnd().replace(/```.*/, '').replace(/```$/, '') : file;
  checkNoNul(text, path);
  const first = text.trimStart()[0];
  if (first === undefined) return [];
  if (first === '<' && columns)
    throw new InputError(`${path}: a feed has no columns. Remove "articles" from "columns".`);
  if (first === '<') return feedEntries(text, path);
  return (first === '[' || first === '{' ? jsonEntries : csvEntries)(text, path, columns, notices);
}

function articleOf(entry: Entry): Article {
  const summary = plainText(entry.summary, MOST.summary);
  // RSS and JSON Feed both allow an item with no title.
  const title = plainText(entry.title, MOST.title) || clip(summary, BORROWED_TITLE);
  const address = webAddress(entry.url)?.href ?? '';
  const url = address.length <= MOST.url ? address : '';
  const tags = new Set(entry.tags.map((tag) => plainText(tag, MOST.tag).toLowerCase()).filter((tag) => tag !== ''));
  const id = idOf('article', title, summary, url);
  return { id, title, summary, ...(url && { url }), tags: [...tags].slice(0, MOST.tags) };
}
