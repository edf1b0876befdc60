import {
  block,
  clip,
  firstSentence,
  type Operation,
  oneLine,
  quoted,
  type Worded,
  type WriteOptions,
  wordsIn,
} from '../../agents/kit/index.js';
import { bareTitle, unwrapped } from '../content/index.js';
import { renderArticle } from '../forum/index.js';
import { mentions, type Piece } from './plan.js';
import { say } from './wording.js';

/** One request to the model. */
export interface Part {
  purpose: string;
  request: string;
  /** The text as it will be used. */
  tidy?(answer: string): string;
  /** Why it is not of the form that was asked for. */
  fault?(text: string): string | undefined;
}

/** A text without spaces is refused only if no likely count of its words would do. */
function words(least: number, most: number, to: Worded) {
  return (text: string) => {
    const count = wordsIn(text);
    return count.most >= least && count.fewest <= most ? undefined : say.wordCount(to, { least, most });
  };
}

function codeOf(answer: string): string {
  return (/```[^\n]*\n(.*?)(?:```|$)/s.exec(answer)?.[1] ?? answer).replaceAll('```', '').trimEnd();
}

/** The requests that make up a piece, in order. Each sees the answers to those before it. */
export function partsOf(piece: Piece, to: Worded): Part[] {
  switch (piece.kind) {
    case 'profile':
      return [{ purpose: 'profile', request: say.profile(to) }];
    case 'post': {
      const isHeadline = (title: string) => title.toLowerCase() === oneLine(piece.article.title).toLowerCase();
      return [
        {
          purpose: 'title',
          request: `${say.title(to, { angle: say[piece.category](to) })}\n${renderArticle(piece.article, to)}`,
          tidy: bareTitle,
          fault: (title) => (isHeadline(title) ? say.isHeadline(to) : words(3, 8, to)(title)),
        },
        { purpose: 'post', request: say.post(to) },
      ];
    }
    case 'gist': {
      const request = say.code(to, { language: quoted(piece.language, 40), taste: quoted(piece.taste, 300) });
      return [
        { purpose: 'code', request, tidy: codeOf },
        { purpose: 'caption', request: say.caption(to) },
      ];
    }
    case 'project':
      return [
        { purpose: 'name', request: say.name(to, piece), tidy: bareTitle, fault: words(2, 4, to) },
        { purpose: 'project', request: say.project(to, { stack: quoted(piece.stack.join(' and '), 100) }) },
      ];
    case 'bug':
      return [{ purpose: 'bug', request: say.bug(to, { topic: quoted(piece.topic, 100) }) }];
    case 'message':
      return [{ purpose: 'message', request: say.message(to, piece), tidy: unwrapped }];
    case 'comment': {
      const {
        to: { author, text },
        style,
        mention,
      } = piece;
      const order = say.comment(to, { style: say[`style.${style}`](to), author });
      return [
        {
          purpose: 'comment',
          request: `${mention ? `${order} ${say.mention(to, { author })}` : order}\n${block(text, 3000)}`,
          tidy: (answer) =>
            (mention && !mentions(firstSentence(answer), author) ? `@${author} ` : '') + unwrapped(answer),
          fault: (answer) => (style === 'one-liner' && wordsIn(answer).fewest >= 12 ? say.notOneLine(to) : undefined),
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

interface Writer extends Worded {
  name: string;
  community: string;
  reserveDays: number;
}

/** What a finished piece asks of the network. Its arguments have yet to pass the tool's schema. */
export function operationOf(piece: Piece, texts: string[], writer: Writer): Operation & { options?: WriteOptions } {
  const [first = '', second = ''] = texts;
  const { name, community, reserveDays } = writer;
  const post = (args: object) => ({ name: 'create_post', args: { community, ...args } });
  switch (piece.kind) {
    case 'profile': {
      const [bio = '', place] = first
        .split('\n')
        .filter((line) => line.trim())
        .map((line) => oneLine(line).replace(/^\**(bio|place)\**:\**\s*/i, ''));
      const handle = encodeURIComponent(name.toLowerCase()).slice(0, 150);
      const links = [`https://code.example.com/${handle}`, `https://example.org/~${handle}`];
      return { name: 'update_profile', args: { bio: clip(bio, 240), place: place && clip(place, 45), links } };
    }
    case 'post':
      return {
        name: 'post_article',
        args: {
          community,
          title: first,
          body: second,
          category: piece.category,
          article: piece.article.id,
          reserveDays,
        },
        options: { source: `${piece.article.title} ${piece.article.summary}` },
      };
    case 'gist': {
      const { title, body } = titled(second);
      const fence = `\`\`\`${piece.language.toLowerCase().replace(/[^\w+#]/g, '')}`;
      return post({ kind: 'gist', title, body: `${body.replaceAll('```', '')}\n\n${fence}\n${first}\n\`\`\`` });
    }
    case 'project':
      return post({
        kind: 'project',
        title: first,
        body: `${second}\n\n${say.projectFacts(writer, piece)}`,
      });
    case 'bug':
      return post({ kind: 'bug', ...titled(first) });
    case 'message':
      return { name: 'send_message', args: { to: piece.to, body: first } };
    case 'comment':
      return {
        name: 'create_comment',
        args: { reply_to: piece.to.id, body: first },
        options: { style: piece.style, source: piece.to.text },
      };
  }
}
