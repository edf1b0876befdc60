import type { CommentItem, Item, RunData, Thread } from '../study/report/data.js';
import { Byline, Slider, tickOf, valueAt } from './moment.js';
import { Choice, Empty, matcher, Paged, Search, Tag } from './parts.js';
import { linkTo, type Route } from './route.js';
import { clip, counted } from './wording.js';

/** Deeper replies are indented no further. */
const DEEPEST = 6;

interface Props {
  run: RunData;
  params: Route['params'];
}

function commentsAt({ comments }: Thread, tick: number): CommentItem[] {
  return comments.filter((comment) => comment.tick <= tick);
}

/** A post or a comment in a list, with a link to its place in the thread. */
export function Entry({ thread, item, tick, asked }: { thread: Thread; item: Item; tick: number; asked?: string }) {
  const isPost = item === thread;
  const href = linkTo('thread', { id: thread.id, comment: isPost ? undefined : item.id, tick: asked });
  return (
    <article class="entry">
      <h2 class={isPost ? undefined : 'minor'}>
        <a href={href}>{isPost ? thread.title : `Comment on: ${thread.title}`}</a>
      </h2>
      <p class="excerpt">{clip(item.body, 280)}</p>
      <div class="meta">
        <Tag>{thread.community}</Tag>
        {isPost && thread.label && <Tag tone="warn">{thread.label}</Tag>}
        {isPost && (
          <a href={href}>
            {counted(commentsAt(thread, tick).length, 'comment')}
            {thread.cut ? ' shown' : ''}
          </a>
        )}
        <Byline item={item} tick={tick} />
      </div>
    </article>
  );
}

export function Forum({ run, params }: Props) {
  const { q = '', community, sort } = params;
  const tick = tickOf(run, params.tick);
  const matches = matcher(q);
  const threads = run.threads.filter((each) => each.tick <= tick && each.community === (community ?? each.community));
  const rank = (thread: Thread, item: Item) => {
    if (sort === 'new') return item.at;
    if (sort === 'top') return valueAt(item.scores, tick) ?? 0;
    return item === thread ? commentsAt(thread, tick).length : -1;
  };
  const found = threads
    .flatMap((thread) =>
      [thread, ...(q.trim() ? commentsAt(thread, tick) : [])]
        .filter((item) => matches(`${item === thread ? thread.title : ''} ${item.author} ${item.body}`))
        .map((item) => ({ thread, item, rank: rank(thread, item) })),
    )
    .sort((a, b) => b.rank - a.rank || b.item.at - a.item.at);
  const communities = [...new Set(run.threads.map((each) => each.community))].sort();
  return (
    <div class="column">
      <h1>Forum</h1>
      <Slider run={run} tick={tick} />
      <div class="controls">
        <Search label="Search posts and comments" value={q} />
        <Choice
          label="Community"
          param="community"
          value={community}
          options={[['', 'All communities'], ...communities.map((slug): [string, string] => [slug, slug])]}
        />
        <Choice
          label="Order"
          param="sort"
          value={sort}
          options={[
            ['', 'Most discussed'],
            ['top', 'Highest score'],
            ['new', 'Newest'],
          ]}
        />
      </div>
      <p class="note" role="status">
        {q.trim() ? counted(found.length, 'match', 'matches') : counted(found.length, 'post')}
      </p>
      {found.length === 0 && (
        <Empty>{threads.length > 0 ? 'Nothing matches this search.' : 'Nobody has posted here by this time.'}</Empty>
      )}
      <Paged of={found}>
        {(shown) => (
          <div class="card list">
            {shown.map(({ thread, item }) => (
              <Entry key={item.id} {...{ thread, item, tick }} asked={params.tick} />
            ))}
          </div>
        )}
      </Paged>
    </div>
  );
}

/** In reading order. It uses no recursion, since a chain of replies can be of any length. */
function unfolded(thread: Thread, tick: number): { comment: CommentItem; depth: number }[] {
  const answers = new Map<string, CommentItem[]>();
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

export function ThreadView({ run, params }: Props) {
  const tick = tickOf(run, params.tick);
  const thread = run.threads.find(({ id }) => id === params.id);
  const comments = thread ? unfolded(thread, tick) : [];
  const wanted = comments.findIndex(({ comment }) => comment.id === params.comment);
  return (
    <div class="column">
      <a class="back" href={linkTo('forum', { tick: params.tick })}>
        ← Forum
      </a>
      <h1>{thread?.title ?? 'No such thread'}</h1>
      {thread ? (
        <Slider run={run} tick={tick} />
      ) : (
        <Empty>This thread is not in the run, or was left out of this page.</Empty>
      )}
      {thread && thread.tick > tick && <Empty>This was not posted until tick {thread.tick}.</Empty>}
      {thread && thread.tick <= tick && (
        <>
          <article class="card">
            <div class="meta">
              <Tag>{thread.community}</Tag>
              {thread.label && <Tag tone="warn">{thread.label}</Tag>}
              <Byline item={thread} tick={tick} />
            </div>
            <p class="prose">{thread.body}</p>
          </article>
          <h2>{counted(comments.length, 'comment')}</h2>
          <Paged of={comments} step={Math.max(200, wanted + 20)}>
            {(shown) =>
              shown.map(({ comment, depth }) => (
                <article
                  key={comment.id}
                  class={`comment depth-${Math.min(depth, DEEPEST)} ${comment.id === params.comment ? 'sought' : ''}`}
                >
                  <div class="meta">
                    <Byline item={comment} tick={tick} />
                    <a href={linkTo('thread', { ...params, comment: comment.id })}>Permalink</a>
                  </div>
                  <p class="prose">{comment.body}</p>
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
