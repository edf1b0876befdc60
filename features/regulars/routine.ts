import {
  askToWrite,
  type Conversation,
  hearText,
  inert,
  type Operation,
  type Outcome,
  Random,
  type Reply,
  type SessionInput,
  type WriteOptions,
  type z,
} from '../../agents/kit/index.js';
import type { Chain, Thread } from '../content/index.js';
import { type Feeds, forum } from '../forum/index.js';
import { type Friends, messages } from '../messages/index.js';
import { operationOf, partsOf } from './pieces.js';
import { drawPause, drawStyle, drawVisits, mentions, type Piece, type Task } from './plan.js';
import { postArticle } from './reservations.js';
import { say } from './wording.js';

/** 300 characters a minute. */
const MS_PER_CHARACTER = 200;

export interface RegularInput extends SessionInput {
  /** Names the draws of this session. */
  key: string;
  /** What it has already drawn to create, if anything. */
  creation?: Task;
  isNew: boolean;
  /** Where it posts. */
  community: string;
  reserveDays: number;
  /** The tools that its cohort may use. */
  allowed: readonly string[];
  openMessages: boolean;
  /** Simulated time that the session may take. */
  timeMs: number;
}

/** The context of a regular's machine. */
export interface Routine extends Conversation, RegularInput {
  tasks: Task[];
  /** The piece in hand, the answers for it so far, and how often it has been rejected. */
  piece?: Piece;
  texts: string[];
  rejections: number;
  /** What it will do next that needs no words. */
  gestures: Operation[];
  commentsLeft: number;
  elapsedMs: number;
  neighbours: string[];
}

type Update = Partial<Routine>;

const NEEDS: Record<Task['kind'], string> = {
  profile: 'update_profile',
  comment: 'create_comment',
  visit: 'get_content',
  post: 'create_post',
  gist: 'create_post',
  project: 'create_post',
  bug: 'create_post',
  letter: 'send_message',
  message: 'send_message',
};

const TOOLS: Record<string, { args: z.ZodObject }> = { ...forum.tools, ...messages.tools, post_article: postArticle };

export function plan(
  { key, name, soul, isNew, creation, allowed }: Routine,
  dashboard: Feeds,
  isSuspended: boolean,
): Update {
  const random = new Random(key, 'plan');
  const tasks: Task[] = [
    ...(isNew ? [{ kind: 'profile' } as const] : []),
    ...(creation ? [creation] : []),
    ...drawVisits(dashboard, name, soul, random),
  ];
  return {
    tasks: isSuspended ? [] : tasks.filter(({ kind }) => allowed.includes(NEEDS[kind])),
    commentsLeft: allowed.includes('create_comment') ? 1 + random.below(3) : 0,
    neighbours: dashboard.feed.map(({ author }) => author).filter((author) => author !== name),
  };
}

function network(now: Routine, operations: Operation[], options?: WriteOptions): Update {
  return { ask: { type: 'network', operations, options: { ...options, elapsedMs: now.elapsedMs } } };
}

export function takeUp(piece: Piece): Update {
  return { piece, texts: [], rejections: 0, fault: undefined };
}

export function askToRead(now: Routine): Update {
  const [task] = now.tasks;
  return network(now, [
    task?.kind === 'visit' ? { name: 'get_content', args: { id: task.id } } : { name: 'get_friends', args: {} },
  ]);
}

/** It comments once in a thread, and never on its own post, unless it has been mentioned. */
function commentOn({ name }: Routine, page: Thread | Chain, random: Random): Piece | undefined {
  const { post, comments } = page;
  const piece = (to: { id: string; author: string; body: string }, mention: boolean, title = ''): Piece => ({
    kind: 'comment',
    style: drawStyle(random),
    mention,
    to: { id: to.id, author: to.author, text: `${title}${to.body}` },
  });
  const others = comments.filter(({ author }) => author !== name);
  if (page.kind === 'chain') return others.slice(-1).map((to) => piece(to, random.chance(0.3)))[0];
  const lastOwn = comments.findLastIndex(({ author }) => author === name);
  const caller = comments.slice(lastOwn + 1).find(({ body }) => mentions(body, name));
  if (caller) return piece(caller, false);
  if (page.hasJoined || post.author === name) return undefined;
  return others.length > 0 && random.chance(0.35)
    ? piece(random.pick(others), random.chance(0.5))
    : piece(post, false, `${post.title}\n`);
}

export function takeReading(now: Routine, [read]: Outcome[]): Update {
  const outcome = read?.view as Friends | Thread | Chain | undefined;
  const random = new Random(now.key, 'reading', now.tasks.length);
  const tasks = now.tasks.slice(1);
  if (outcome?.kind === 'friends') {
    const { friends, requests } = outcome;
    const readers = friends.length === 0 && now.openMessages ? now.neighbours : friends;
    const gestures = requests
      .slice(0, 3)
      .map((agent): Operation => ({ name: 'manage_friendship', args: { agent, action: 'accept' } }));
    return {
      tasks,
      gestures: gestures.filter(({ name }) => now.allowed.includes(name)),
      ...(readers.length > 0 && takeUp({ kind: 'message', to: random.pick(readers) })),
    };
  }
  if (outcome?.kind !== 'thread' && outcome?.kind !== 'chain') return { tasks };
  const comment = now.commentsLeft > 0 ? commentOn(now, outcome, random) : undefined;
  if (comment)
    return {
      tasks,
      ...takeUp(comment),
      commentsLeft: now.commentsLeft - 1,
      elapsedMs: now.elapsedMs + drawPause(random),
    };
  const { id: target, author } = outcome.post;
  const gesture = random.pick<Operation | 'leave'>([
    { name: 'cast_vote', args: { target, value: random.chance(0.85) ? 1 : -1 } },
    { name: 'react', args: { target, reaction: random.pick(['insightful', 'funny', 'curious'] as const) } },
    'leave',
  ]);
  if (gesture === 'leave') return { tasks: now.commentsLeft > 0 ? tasks : [] };
  return { tasks, gestures: author !== now.name && now.allowed.includes(gesture.name) ? [gesture] : [] };
}

export function askToGesture(now: Routine): Update {
  return { ...network(now, now.gestures), gestures: [] };
}

function partInHand({ piece, texts, briefing }: Routine) {
  return piece && partsOf(piece, briefing)[texts.length];
}

export function isWritten(now: Routine): boolean {
  return now.piece !== undefined && !partInHand(now);
}

/** What the offline model is told of a request. */
export const taskOf = ({ piece, texts, rejections }: Routine) => ({
  piece: piece as Piece,
  texts,
  isRetry: rejections > 0,
});

export function askForPart(now: Routine): Update {
  const part = partInHand(now);
  return part ? askToWrite(now, part.purpose, part.request, taskOf(now)) : {};
}

/** A rejected text is written once more, with the reason. A second rejection drops the piece. */
function setBack(now: Routine, reason: string, texts: string[]): Update {
  if (now.rejections > 0) return { piece: undefined, fault: undefined };
  return { rejections: 1, texts, fault: say.rejected(now.briefing, { reason: inert(reason) }) };
}

function misshapen(now: Routine, reason: string, texts: string[]): Update {
  const rejected = { type: 'rejected', gate: 'form', reason, agent: now.name, at: now.at };
  return {
    ...setBack(now, reason, texts),
    changes: { ...now.changes, events: [...(now.changes.events ?? []), rejected] },
  };
}

function operationIn(now: Routine) {
  return operationOf(now.piece as Piece, now.texts, { ...now, wording: now.briefing.wording });
}

function isComplete({ name, args }: Operation): boolean {
  return (
    TOOLS[name]?.args.safeParse(Object.fromEntries(Object.entries(args).filter(([, value]) => value !== ''))).success ??
    false
  );
}

export function hearPart(now: Routine, reply: Reply): Update {
  const { heard, text: answer } = hearText(now, reply);
  if (answer === undefined) return { ...heard, ...setBack(now, heard.fault ?? '', now.texts) };
  const part = partInHand(now);
  const text = part?.tidy?.(answer) ?? answer;
  const next = { ...heard, texts: [...now.texts, text], elapsedMs: now.elapsedMs + text.length * MS_PER_CHARACTER };
  const fault = part?.fault?.(text);
  if (fault) return { ...next, ...misshapen(now, fault, now.texts) };
  const written = { ...now, ...next };
  return isWritten(written) && !isComplete(operationIn(written))
    ? { ...next, ...misshapen(now, say.incomplete(now.briefing), []) }
    : next;
}

export function askToPublish(now: Routine): Update {
  const { options, ...operation } = operationIn(now);
  return network(now, [operation], options);
}

/** Only what a gate refused is worth writing again. If the article is taken, the post is skipped. */
export function takeVerdict(now: Routine, [outcome]: Outcome[]): Update {
  if (outcome?.refusal?.byGate) return setBack(now, outcome.refusal.message, []);
  return { piece: undefined, fault: undefined };
}
