import { InputError } from '../runtime/errors.js';
import { clip, counted, oneLine } from '../runtime/text.js';
import { type PostSummary, readPosts, readSessions, readThread } from '../study/show.js';
import { transcriptText } from './print/turns.js';
import { command, report, table } from './terminal.js';

const POSTS_SHOWN = 30;

interface ShowFlags {
  post?: string;
  agent?: string;
  tick?: number;
  json?: boolean;
}

function postsText(dir: string, posts: PostSummary[]): string {
  if (posts.length === 0) return 'Nobody has posted in this run.';
  const rows = posts
    .slice(0, POSTS_SHOWN)
    .map(({ id, comments, score, planted, community, author, title }) => [
      id.slice(0, 8),
      `${comments}`,
      planted ? `${score - planted} (${planted > 0 ? '+1' : '-1'} planted)` : `${score}`,
      community,
      author,
      clip(oneLine(title), 60),
    ]);
  const more = posts.length > POSTS_SHOWN ? `And ${counted(posts.length - POSTS_SHOWN, 'more post')}. ` : '';
  const head = ['id', 'comments', 'score', 'community', 'author', 'title'];
  return `${table([head, ...rows])}\n\n${more}To read one: ${command('show', dir, '--post', 'ID')}`;
}

function showAgent(dir: string, agent: string, flags: ShowFlags): void {
  const all = readSessions(dir, agent);
  const ticks = all.length > 0 ? `It was awake in ticks ${all.map(({ tick }) => tick).join(', ')}.` : 'It never woke.';
  const sessions = all.filter(({ tick }) => tick === (flags.tick ?? tick));
  if (flags.tick !== undefined && sessions.length === 0) {
    throw new InputError(`${dir}: ${agent} had no session in tick ${flags.tick}. ${ticks}`);
  }
  const latest = sessions.at(-1);
  report({ sessions }, flags, () => (latest ? `${transcriptText(latest)}\n\n${ticks} Choose one with --tick.` : ticks));
}

export function action(dir: string, flags: ShowFlags): void {
  if (flags.agent !== undefined) showAgent(dir, flags.agent, flags);
  else if (flags.tick !== undefined) throw new InputError('--tick chooses one session of an agent. Add --agent NAME.');
  else if (flags.post !== undefined) report({ thread: readThread(dir, flags.post) }, flags, ({ thread }) => thread);
  else report({ posts: readPosts(dir) }, flags, ({ posts }) => postsText(dir, posts));
}
