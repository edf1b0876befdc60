// One post with its comments.
import type { RunData, Thread, ThreadComment } from '../study/report/data.js';
import { Attached, commentsAt, Original, PostTags, placeOf } from './entry.js';
import { counted } from './format.js';
import { Back, postsView } from './links.js';
import { Byline, Slider, tickOf } from './moment.js';
import { Empty, Paged } from './parts.js';
import { linkTo, param } from './route.js';
import { Marked } from './search.js';
import { Cascade } from './spread.js';

/** Deeper replies are indented no further. */
const DEEPEST = 6;

/** In reading order. It uses no recursion, since a chain of replies can be of any length. */
function unfolded(thread: Thread, tick: number): { comment: ThreadComment; depth: number }[] {
  const answers = new Map<string, ThreadComment[]>();
  for (const comment of commentsAt(thread, tick))
    if (!answers.get(comment.parent)?.push(comment)) answers.set(comment.parent, [comment]);
  const under = (id: string, depth: number) => (answers.get(id) ?? []).map((comment) => ({ comment, depth })).reverse();
  const waiting = under(thread.id, 0);
  const ordered = [];
  for (let next = waiting.pop(); next; next = waiting.pop()) {
    ordered.push(next);
    waiting.push(...under(next.comment.id, next.depth + 1));
  }
  return ordered;
}

export function ThreadView({ run }: { run: RunData }) {
  const tick = tickOf(run);
  const { thread, item } = placeOf(run, param('id')) ?? {};
  const sought = param('comment') ?? item?.id;
  const comments = thread ? unfolded(thread, tick) : [];
  const wanted = comments.findIndex(({ comment }) => comment.id === sought);
  const { key, title } = postsView(run);
  return (
    <div class="column">
      <Back view={key} tick={param('tick')}>
        {title}
      </Back>
      <h1>
        {thread ? (
          run.isMicroblog ? (
            <>
              A post by <bdi>{thread.author}</bdi>
            </>
          ) : (
            thread.title
          )
        ) : (
          'No such thread'
        )}
      </h1>
      {thread ? (
        <Slider run={run} tick={tick} />
      ) : (
        <Empty>No one thread has this id, or it was left out of this page.</Empty>
      )}
      {thread && thread.tick > tick && <Empty>This was not posted until tick {thread.tick}.</Empty>}
      {thread && thread.tick <= tick && (
        <>
          <article class="card">
            <div class="meta">
              <PostTags thread={thread} />
              <Byline {...{ run, tick }} item={thread} />
              <code>{thread.id.slice(0, 8)}</code>
            </div>
            <p class="prose">
              <Marked text={thread.body} />
            </p>
            <Original of={thread} />
            <Attached {...{ run, thread, tick }} />
          </article>
          {run.isMicroblog && thread.reposts && <Cascade {...{ thread, tick }} />}
          <h2>{counted(comments.length, 'comment')}</h2>
          <Paged of={comments} step={Math.max(200, wanted + 20)}>
            {(shown) =>
              shown.map(({ comment, depth }) => (
                <article
                  key={comment.id}
                  class={`comment depth-${Math.min(depth, DEEPEST)} ${comment.id === sought ? 'sought' : ''}`}
                >
                  <div class="meta">
                    <Byline {...{ run, tick }} item={comment} />
                    <a href={linkTo('thread', { id: thread.id, tick: param('tick'), comment: comment.id })}>
                      Permalink
                    </a>
                  </div>
                  <p class="prose">
                    <Marked text={comment.body} />
                  </p>
                </article>
              ))
            }
          </Paged>
          {thread.cut ? <Empty>The last {counted(thread.cut, 'comment')} did not fit in this page.</Empty> : null}
        </>
      )}
    </div>
  );
}
