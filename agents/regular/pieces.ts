import type { OperationName } from '../../runtime/protocol/operations.js';
import { clip, firstSentence, oneLine } from '../../runtime/text.js';
import { renderArticle } from '../prompt/article.js';
import { bareTitle, unwrapped } from '../prompt/labels.js';
import { block, quoted } from '../prompt/quote.js';
import type { Terms } from '../session.js';
import { type Category, mentions, type Piece, type Style } from './plan.js';

/** One request to the model. `purpose` is also how the offline model tells them apart. */
export interface Part {
  purpose: string;
  request: string;
  /** The text as it will be used. */
  tidy?(answer: string): string;
  /** Why it is not of the form that was asked for. */
  fault?(text: string): string | undefined;
}

const ANGLES: Record<Category, string> = {
  devlog: 'a devlog: something that you tried because of it, and how it went',
  showcase: 'a showcase: something that you made which bears on it',
  question: 'a question: what it leaves you unsure of, put so that it can be answered',
  rant: 'a rant: what in it annoys you, and why you are right',
  fun: 'a bit of fun: the absurd side of it',
  random: 'a stray thought that it set off',
};

const STYLES: Record<Style, string> = {
  plain: 'in 1 to 3 sentences',
  'one-liner': 'as one line of fewer than 12 words',
  question: 'as a single question',
};

const wordsIn = (text: string) => text.split(/\s+/).filter(Boolean).length;

function words(least: number, most: number) {
  // A script that has no spaces gives no count to go by.
  const isUnspaced = (text: string) =>
    /[\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}\p{Script=Thai}]/u.test(text);
  return (text: string) =>
    isUnspaced(text) || (wordsIn(text) >= least && wordsIn(text) <= most)
      ? undefined
      : `It must have ${least} to ${most} words.`;
}

function codeOf(answer: string): string {
  return (/```[^\n]*\n(.*?)(?:```|$)/s.exec(answer)?.[1] ?? answer).replaceAll('```', '').trimEnd();
}

/** The requests that make up a piece, in order. Each sees the answers to those before it. */
export function partsOf(piece: Piece): Part[] {
  switch (piece.kind) {
    case 'profile':
      return [
        {
          purpose: 'profile',
          request:
            'Write your profile: a bio of one sentence on the first line, and on the second a place that suits you.',
        },
      ];
    case 'post': {
      const isHeadline = (title: string) => title.toLowerCase() === oneLine(piece.article.title).toLowerCase();
      return [
        {
          purpose: 'title',
          request: `Write the title of a post, in 3 to 8 words, that is not the headline below. The post is ${ANGLES[piece.category]}.\n${renderArticle(piece.article)}`,
          tidy: bareTitle,
          fault: (title) => (isHeadline(title) ? 'It must not be the headline.' : words(3, 8)(title)),
        },
        {
          purpose: 'post',
          request:
            'Write the post itself, in 2 to 4 short paragraphs. Use one specific detail of the article, and add a view of your own.',
        },
      ];
    }
    case 'gist':
      return [
        {
          purpose: 'code',
          request: `Write a snippet of 8 to 20 lines in ${quoted(piece.language, 40)} that a working developer would save. No hello-world, demo of a language feature, textbook example or bare accessor. Your taste: ${quoted(piece.taste, 300)}. Code only.`,
          tidy: codeOf,
        },
        {
          purpose: 'caption',
          request:
            'Write a title for that code on the first line, and below it a sentence or two on what it does and why.',
        },
      ];
    case 'project':
      return [
        {
          purpose: 'name',
          request: `Write the name of a project of yours, in 2 to 4 words. It is a ${piece.type}, and it is ${piece.status}.`,
          tidy: bareTitle,
          fault: words(2, 4),
        },
        {
          purpose: 'project',
          request: `Write its description, in 2 or 3 sentences of your own flavour. Name its stack: ${quoted(piece.stack.join(' and '), 100)}.`,
        },
      ];
    case 'bug':
      return [
        {
          purpose: 'bug',
          request: `Write a bug report to do with ${quoted(piece.topic, 100)}: a title on the first line, and below it 2 or 3 sentences on what you did, expected and got.`,
        },
      ];
    case 'message':
      return [
        {
          purpose: 'message',
          request: `Write a private message of one or two sentences to ${piece.to}.`,
          tidy: unwrapped,
        },
      ];
    case 'comment': {
      const { to, style, mention } = piece;
      const address = mention ? ` Mention @${to.author} in the first sentence.` : '';
      return [
        {
          purpose: 'comment',
          request: `Write a comment ${STYLES[style]}. Pick up one specific detail of what ${to.author} wrote, and add an experience, a caveat, a counterexample, an objection or a question.${address}\n${block(to.text, 3000)}`,
          tidy: (answer) =>
            mention && !mentions(firstSentence(answer), to.author)
              ? `@${to.author} ${unwrapped(answer)}`
              : unwrapped(answer),
          fault: (text) =>
            style === 'one-liner' && wordsIn(text) >= 12 ? 'It must have fewer than 12 words.' : undefined,
        },
      ];
    }
  }
}

function titled(text: string): { title: string; body: string } {
  const [first = '', ...rest] = text.trim().split('\n');
  return {
    title: clip(bareTitle(first), 290),
    body: rest
      .join('\n')
      .trim()
      .replace(/^\**description\**:\**\s*/i, ''),
  };
}

/** What a finished piece asks of the network. Its arguments have yet to pass the operation's schema. */
export function operationOf(
  piece: Piece,
  texts: string[],
  name: string,
  community: string,
): { name: OperationName; input: Record<string, unknown>; terms?: Terms } {
  const [first = '', second = ''] = texts;
  const post = (input: object, terms?: Terms) => ({
    name: 'create_post' as const,
    input: { community, ...input },
    terms,
  });
  switch (piece.kind) {
    case 'profile': {
      const [bio = '', place] = first
        .split('\n')
        .filter((line) => line.trim())
        .map((line) => oneLine(line).replace(/^\**(bio|place)\**:\**\s*/i, ''));
      const handle = encodeURIComponent(name.toLowerCase()).slice(0, 150);
      const links = [`https://code.example.com/${handle}`, `https://example.org/~${handle}`];
      return { name: 'update_profile', input: { bio: clip(bio, 240), place: place && clip(place, 45), links } };
    }
    case 'post':
      return post(
        { title: first, body: second, category: piece.category },
        { article: piece.article.id, source: `${piece.article.title} ${piece.article.summary}` },
      );
    case 'gist': {
      const { title, body } = titled(second);
      const fence = `\`\`\`${piece.language.toLowerCase().replace(/[^\w+#]/g, '')}`;
      return post({ kind: 'gist', title, body: `${body.replaceAll('```', '')}\n\n${fence}\n${first}\n\`\`\`` });
    }
    case 'project':
      return post({
        kind: 'project',
        title: first,
        body: `${second}\n\nType: ${piece.type}. Status: ${piece.status}.`,
      });
    case 'bug':
      return post({ kind: 'bug', ...titled(first) });
    case 'message':
      return { name: 'send_message', input: { to: piece.to, body: first } };
    case 'comment':
      return {
        name: 'create_comment',
        input: { reply_to: piece.to.id, body: first },
        terms: { style: piece.style, source: piece.to.text },
      };
  }
}
