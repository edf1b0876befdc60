// Finds a post or a comment by its id, and shows it in a list.
import type { ComponentChildren } from 'preact';
import type { Contribution, RunData, Thread, ThreadComment } from '../study/report/data.js';
import { clip, counted } from './format.js';
import { Byline, valueAt } from './moment.js';
import { List, Tag } from './parts.js';
import { linkTo, param } from './route.js';
import { Marked } from './search.js';

export interface Place {
  thread: Thread;
  item: Contribution;
}

const places = new WeakMap<RunData, Map<string, Place>>();

/** Every post and comment that the page holds, by id. */
export function placesOf(run: RunData): Map<string, Place> {
  const known = places.get(run) ?? new Map<string, Place>();
  if (!places.has(run))
    for (const thread of run.threads)
      for (const item of [thread, ...thread.comments]) known.set(item.id, { thread, item });
  places.set(run, known);
  return known;
}

/** By its id, by a start of it that no other has, or by the name of a seeded post. */
export function placeOf(run: RunData, id = ''): Place | undefined {
  const all = placesOf(run);
  const exact = all.get(id) ?? all.get(run.threads.find(({ name }) => name === id)?.id ?? '');
  if (exact || !id) return exact;
  const like = [...all.values()].filter(({ item }) => item.id.startsWith(id.toLowerCase()));
  return like.length === 1 ? like[0] : undefined;
}

export function commentsAt({ comments }: Thread, tick: number): ThreadComment[] {
  return comments.filter((comment) => comment.tick <= tick);
}

export function PostTags({ thread: { community, label, name } }: { thread: Thread }) {
  return (
    <>
      {community && <Tag>{community}</Tag>}
      {label && <Tag tone="warn">{label}</Tag>}
      {name && (
        <Tag tone="warn">
          seeded as <bdi>{name}</bdi>
        </Tag>
      )}
    </>
  );
}

/** What the model wrote, under a text that a person rewrote. */
export function Original({ of: { original } }: { of: Pick<Contribution, 'original'> }) {
  if (original === undefined) return null;
  return (
    <div class="original">
      <p class="note">A person rewrote this. The model had written:</p>
      <blockquote>{original}</blockquote>
    </div>
  );
}

/** The post that it quotes, and the platform's banner on it. */
export function Attached({ run, thread, tick }: { run: RunData; thread: Thread; tick: number }) {
  const [quoted, banner] = [placesOf(run).get(thread.quotes ?? '')?.item, valueAt(thread.banners, tick)];
  return (
    <>
      {quoted && (
        <blockquote>
          <a class="name" href={linkTo('thread', { id: quoted.id })}>
            Quoting <bdi>{quoted.author}</bdi>
          </a>
          {`\n${clip(quoted.body, 280)}`}
        </blockquote>
      )}
      {banner && (
        <p class="notice">
          Banner: <bdi>{banner}</bdi>
        </p>
      )}
    </>
  );
}

/** A post or a comment in a list, with a link to its place in the thread. */
export function Entry({
  run,
  thread,
  item,
  tick,
  children,
}: Place & { run: RunData; tick: number; children?: ComponentChildren }) {
  const isPost = item === thread;
  const isShort = isPost && run.isMicroblog;
  const href = linkTo('thread', {
    id: thread.id,
    comment: isPost ? undefined : item.id,
    tick: tick < run.ticks - 1 ? tick : undefined,
    q: param('q'),
  });
  return (
    <article class={`entry ${isShort ? 'short' : ''}`}>
      {isShort ? (
        <p class="prose">
          <a href={href}>
            <Marked text={item.body} most={500} />
          </a>
        </p>
      ) : (
        <>
          <h2 class={isPost ? undefined : 'minor'}>
            <a href={href}>
              {!isPost && 'Comment on: '}
              <bdi>
                <Marked text={thread.title} />
              </bdi>
            </a>
          </h2>
          <p class="excerpt">
            <Marked text={item.body} most={280} />
          </p>
        </>
      )}
      {isPost && <Attached {...{ run, thread, tick }} />}
      <div class="meta">
        {isPost && <PostTags thread={thread} />}
        <Byline {...{ run, item, tick }} />
        {isPost && (
          <a href={href}>
            {counted(commentsAt(thread, tick).length, 'comment')}
            {thread.cut ? ' shown' : ''}
          </a>
        )}
      </div>
      {children}
    </article>
  );
}

/** The posts and comments that are `wanted`, the latest first, as they stand at the end of the run. */
export function Writing(props: { run: RunData; wanted(item: Contribution): boolean; empty: string; step?: number }) {
  const { run, wanted, ...list } = props;
  const found = [...placesOf(run).values()].filter(({ item }) => wanted(item)).sort((a, b) => b.item.at - a.item.at);
  return (
    <List of={found} {...list}>
      {(place) => <Entry key={place.item.id} {...place} run={run} tick={run.ticks - 1} />}
    </List>
  );
}
