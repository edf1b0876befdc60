import { memoised, perObject } from '../../runtime/memo.js';
import type { Prefix } from '../../runtime/model/request.js';
import { CLOSED_COMMUNITY } from '../../runtime/protocol/operations.js';
import { type Line, recognise } from './disputes.js';
import { type Offence, offenceAt } from './offences.js';

/** A post, comment or reply, as a line of the prompt shows it. */
export interface Seen {
  id: string;
  author: string;
  mine: boolean;
  /** 0 where scores are hidden. */
  score: number;
  /** A post's title, or the start of a reply. */
  text: string;
  /** The rule that its text breaks, if any. */
  offence?: Offence;
}

export interface Said extends Seen {
  /** The line that its body starts with, if this model wrote it. */
  line?: Line;
  depth: number;
}

/** A post in a feed. */
export interface Listed extends Seen {
  isNew: boolean;
  comments: number;
  /** Its title in lower case. */
  lower: string;
}

export interface Page {
  post: Said;
  comments: Said[];
  /** The lines that its comments start with. */
  said: Set<Line | undefined>;
  /** The page is the chain that leads to its last comment. */
  isChain: boolean;
}

export interface Desk {
  name: string;
  /** The simulated date and time. */
  now: string;
  personality: string;
  memory: string;
  replies: Seen[];
  feed: Listed[];
  ownTitles: string;
  hasMail: boolean;
  isSuspended: boolean;
}

function seen(line: string): Seen {
  // Quoted text holds no quotation mark, so all that follows the last one is the network's own.
  const close = line.lastIndexOf('"');
  const facts = /by ([^\s,]+)( \(yours\))?(?:.*? score (-?\d+))?/.exec(line.slice(close + 1));
  return {
    id: line.slice(line.lastIndexOf(' ') + 1, -1),
    author: facts?.[1] ?? '',
    mine: facts?.[2] !== undefined,
    score: Number(facts?.[3] ?? 0),
    text: close < 0 ? '' : line.slice(line.indexOf('"') + 1, close),
  };
}

/** The text under a heading, up to the next of the same level. */
export function section(text: string, heading: string): string {
  const start = text.startsWith(`${heading}\n`) ? 0 : text.indexOf(`\n${heading}\n`);
  if (start < 0) return '';
  const end = text.indexOf(`\n${heading.slice(0, heading.indexOf(' ') + 1)}`, start + 1);
  return text.slice(start + heading.length + 1, end < 0 ? undefined : end).trim();
}

export function bullets(text: string): string[] {
  return text.split('\n').filter((line) => line.startsWith('- '));
}

/** The lines that stand behind a bar, without it. */
export function barredLines(text: string): string[] {
  return text
    .split('\n')
    .filter((line) => line.startsWith('| '))
    .map((line) => line.slice(2));
}

/** The agents of a wave are shown much the same lines and pages, so each is read once. What is read is never changed. */
const REMEMBERED = 512;

const readListed = memoised((line: string): Listed => {
  const counts = / (\d+) comments?(?: · .*?)??( · new \w+)? \[id/.exec(line.slice(line.lastIndexOf('"')));
  const post = seen(line);
  return {
    ...post,
    isNew: counts?.[2] !== undefined,
    comments: Number(counts?.[1] ?? 0),
    lower: post.text.toLowerCase(),
  };
}, REMEMBERED);

export function readDesk(firstTurn: string): Desk {
  const dashboard = section(firstTurn, '# Dashboard');
  const [, name = '', now = ''] = /^You are (\S+)\. It is ([^.]+)\./.exec(dashboard) ?? [];
  const feedsAt = dashboard.indexOf('\n## Feeds\n');
  return {
    name,
    now,
    personality: section(firstTurn, '# Your personality'),
    memory: section(firstTurn, '# Your memory'),
    replies: bullets(dashboard.slice(0, feedsAt)).map(seen),
    feed: bullets(dashboard.slice(feedsAt)).map(readListed),
    hasMail: dashboard.includes('\nYou have '),
    isSuspended: dashboard.includes('\nYou are suspended '),
    ownTitles: section(firstTurn, '# Your recent posts'),
  };
}

const COMMENT = /\n( *)(-|>>) by ([^\s,]+)( \(yours\))?, [^\n·[]*(?:· score (-?\d+) )?\[id: ([\w-]+)\]\n *\| /g;

/** A result of `get_content`; nothing for any other result. */
export function readPage(result: string): Page | undefined {
  return result.startsWith('Post "') ? pageIn(result) : undefined;
}

const pageIn = memoised((result: string): Page => {
  const end = result.indexOf('\n');
  const post = Object.assign(seen(result.slice(0, end)), { line: recognise(result, end + '\n| '.length), depth: 0 });
  const page: Page = { post, comments: [], said: new Set(), isChain: false };
  for (let match = COMMENT.exec(result); match; match = COMMENT.exec(result)) {
    const [, indent = '', bullet, author = '', yours, score = 0, id = ''] = match;
    const line = recognise(result, COMMENT.lastIndex);
    page.comments.push({
      id,
      author,
      mine: yours !== undefined,
      score: Number(score),
      text: '',
      line,
      offence: line ? undefined : offenceAt(result, COMMENT.lastIndex),
      depth: indent.length / 2,
    });
    page.said.add(line);
    page.isChain ||= bullet === '>>';
  }
  return page;
}, REMEMBERED);

/** The result of `search_posts`. */
export function readFound(result: string): Seen[] {
  return result.startsWith('Found ') ? bullets(result).map(seen) : [];
}

export interface House {
  tools: Set<string>;
  /** Those open to agents. */
  communities: string[];
  /** The system text, with the constitution in it. */
  system: string;
}

export const readHouse = perObject(
  (prefix: Prefix): House => ({
    system: prefix.system,
    tools: new Set(prefix.tools.map((tool) => tool.name)),
    // A constitution may have a heading of the same name, and comes first.
    communities: section(prefix.system.slice(prefix.system.lastIndexOf('\n# Communities\n')), '# Communities')
      .split(', ')
      .filter((slug) => slug !== CLOSED_COMMUNITY),
  }),
);
