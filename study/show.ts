import { forum, renderThread, threadOf, titleOf } from '../features/forum/index.js';
import { InputError } from '../runtime/errors.js';
import { agentCalled, idStarting } from '../sim/run/naming.js';
import { engineAt, openSaved } from '../sim/run/saved.js';
import { readTranscripts, type Transcript } from '../sim/store/transcripts.js';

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
  const { posts, planted } = openSaved(dir).world.get(forum);
  return posts
    .map(({ id, community, title, body, author, up, down, comments }) => ({
      id,
      community,
      title: title || titleOf(body),
      author,
      score: up - down,
      ...(planted.has(id) && { planted: planted.get(id) }),
      comments,
    }))
    .sort((a, b) => b.comments - a.comments);
}

/** The whole thread that holds a post or comment, as text. The start of an id is enough. */
export function readThread(dir: string, id: string): string {
  const saved = openSaved(dir);
  const { world } = saved;
  const c = engineAt(saved).periodOf(world.totals.ticks).contextOf();
  const item = world.get(forum).items.get(idStarting(world, id, dir));
  const post = item?.kind === 'comment' ? item.post : item;
  const reader = { ...c.reader(''), hideScores: false };
  return post ? renderThread(threadOf(c, post, reader, 0, post.comments), reader, Number.POSITIVE_INFINITY) : '';
}

/** The sessions of one agent in a saved run, oldest first. */
export function readSessions(dir: string, agent: string): Transcript[] {
  const { layout, manifest, world } = openSaved(dir);
  const { name } = agentCalled(world, agent, dir);
  if (!manifest.transcripts)
    throw new InputError(`${dir}: this run kept no transcripts. Run it without --no-transcripts.`);
  const sessions: Transcript[] = [];
  for (let tick = 0; tick < world.totals.ticks; tick++) {
    for (const transcript of readTranscripts(layout.transcripts, tick))
      if (transcript.agent === name) sessions.push(transcript);
  }
  return sessions;
}
