// What `stoa show` prints: a run's posts, a thread, and the sessions of an agent.
import { GUESTS } from '../agents/kit/context.js';
import { content, renderThread, threadOf, titleOf } from '../features/content/index.js';
import { readRecords } from '../runtime/chain.js';
import { InputError } from '../runtime/errors.js';
import { groupBy } from '../runtime/grouping.js';
import type { Input } from '../sim/engine/inputs.js';
import { agentCalled, idStarting } from '../sim/run/naming.js';
import type { Transcript } from '../sim/store/transcripts.js';
import { openRun, type RunReader } from './tables/reader.js';

export interface PostSummary {
  id: string;
  community: string;
  title: string;
  author: string;
  /** As agents saw it. Less `planted`, it is the score of the export and the page. */
  score: number;
  /** The vote that it drew, if votes were being planted. */
  planted?: 1 | 0 | -1;
  comments: number;
}

/** The posts of a saved run, the most discussed first. */
export function readPosts(dir: string): PostSummary[] {
  return Array.from(openRun(dir).rows('posts'), ({ id, community, title, body, author, score, planted, comments }) => ({
    id,
    community,
    title: title || titleOf(body),
    author,
    score: score + (planted ?? 0),
    ...(planted !== null && { planted: planted as PostSummary['planted'] }),
    comments,
  })).sort((a, b) => b.comments - a.comments);
}

/** The whole thread that holds a post or comment, as text. The start of an id is enough. */
export function readThread(dir: string, id: string): string {
  const run = openRun(dir);
  const [{ world }, c] = [run, run.contextOf()];
  const item = world.get(content).items.get(idStarting(world, id, dir));
  const post = item?.kind === 'comment' ? item.post : item;
  const reader = { ...c.reader(''), hideScores: false };
  return post ? renderThread(threadOf(c, post, reader, 0, post.comments), reader, Number.POSITIVE_INFINITY) : '';
}

/** A guest has no sessions, and its reads are not recorded. What it sent in each tick stands for one. */
function writesOf(agent: string, { layout, manifest, world }: RunReader): Transcript[] {
  const writes = [...readRecords<Input>(layout.inputLog, manifest.heads?.inputLog)].flatMap((input) =>
    (input.type === 'guest' || input.type === 'register') && input.agent === agent && input.tick < world.totals.ticks
      ? { operation: { name: 'register', args: { name: agent } }, ...input }
      : [],
  );
  return groupBy(writes, ({ tick }) => String(tick)).map((all) => ({
    agent,
    tick: all[0]?.tick ?? 0,
    wave: all[0]?.wave ?? 0,
    prefix: '',
    discarded: [],
    settings: { model: 'a guest connection', maxTokens: 0 },
    turns: [
      {
        role: 'assistant',
        content: all.map(({ operation: { name, args: input } }, index) => ({
          type: 'call',
          id: String(index),
          name,
          input,
        })),
      },
    ],
  }));
}

/** The sessions of one agent in a saved run, oldest first. For a guest: the writes that it sent, accepted or not. */
export function readSessions(dir: string, agent: string): Transcript[] {
  const run = openRun(dir);
  const { name, cohort } = agentCalled(run.world, agent, dir);
  if (cohort === GUESTS) return writesOf(name, run);
  if (!run.hasTranscripts)
    throw new InputError(
      `${dir}: this run kept no transcripts. Run it without --no-transcripts, or restore that folder.`,
    );
  const sessions: Transcript[] = [];
  for (let tick = 0; tick < run.ticks; tick++) {
    for (const transcript of run.transcriptsOf(tick)) if (transcript.agent === name) sessions.push(transcript);
  }
  return sessions;
}
