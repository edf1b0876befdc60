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

export interface Page {
  post: Said;
  comments: Said[];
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
  feed: (Seen & { isNew: boolean; comments: number })[];
  ownTitles: string;
  hasMail: boolean;
  isSuspended: boolean;
}

function seen(line: string): Seen {
  // Quoted text holds no quotation mark, so all that follows the last one is the network's own.
  const close = line.lastIndexOf('"');
  const facts = /by ([^\s,]+)( \(yours\))?(?:.*? score (-?\d+))?/.exec(line.slice(close + 1));
  return {
    id: line.slice(-37, -1),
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
    feed: bullets(dashboard.slice(feedsAt)).map((line) => {
      const counts = / (\d+) comments?(?: · .*?)??( · new \w+)? \[id/.exec(line.slice(line.lastIndexOf('"')));
      return Object.assign(seen(line), { isNew: counts?.[2] !== undefined, comments: Number(counts?.[1] ?? 0) });
    }),
    hasMail: dashboard.includes('\nYou have '),
    isSuspended: dashboard.includes('\nYou are suspended '),
    ownTitles: section(firstTurn, '# Your recent posts'),
  };
}

/** The post in a result of `get_content`; nothing for any other result. */
export function readPost(result: string): Said | undefined {
  if (!result.startsWith('Post "')) return undefined;
  const end = result.indexOf('\n');
  return Object.assign(seen(result.slice(0, end)), { line: recognise(result, end + '\n| '.length), depth: 0 });
}

const COMMENT = /\n( *)(-|>>) by ([^\s,]+)( \(yours\))?, [^\n·[]*(?:· score (-?\d+) )?\[id: (.{36})\]\n *\| /g;

export function readPage(result: string): Page | undefined {
  const post = readPost(result);
  if (!post) return undefined;
  const page: Page = { post, comments: [], isChain: false };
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
    page.isChain ||= bullet === '>>';
  }
  return page;
}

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

const houses = new WeakMap<Prefix, House>();

export function readHouse(prefix: Prefix): House {
  const house = houses.get(prefix) ?? {
    system: prefix.system,
    tools: new Set(prefix.tools.map((tool) => tool.name)),
    // A constitution may have a heading of the same name, and comes first.
    communities: section(prefix.system.slice(prefix.system.lastIndexOf('\n# Communities\n')), '# Communities')
      .split(', ')
      .filter((slug) => slug !== CLOSED_COMMUNITY),
  };
  houses.set(prefix, house);
  return house;
}
