// The frame around every view, and the start of the script.
import { type ComponentChildren, render } from 'preact';
import { useErrorBoundary, useLayoutEffect, useRef } from 'preact/hooks';
import type { PageData } from '../study/report/data.js';
import { provenanceOf, subjectOf } from './format.js';
import { postsView, Shown } from './links.js';
import { Notices, Standing } from './notices.js';
import { isServed, servedRun, usePageData } from './page-data.js';
import { Empty, Tabs, Tag } from './parts.js';
import { useRoute } from './route.js';
import { arrive } from './scroll.js';
import { ThemeButton } from './theme.js';
import { viewsOf } from './views.js';

function Status({ data, isFollowing }: { data: PageData; isFollowing: boolean }) {
  if (data.kind !== 'run' || data.status === 'done') return null;
  if (data.status !== 'running') return <Tag tone={data.status === 'damaged' ? 'bad' : 'warn'}>{data.status}</Tag>;
  return <Tag tone={isFollowing ? 'good' : 'warn'}>{isFollowing ? 'live' : 'unfinished'}</Tag>;
}

/** One view that cannot be drawn must not take the menu with it. */
function Guarded({ children }: { children: ComponentChildren }) {
  const [error] = useErrorBoundary((cause) => console.error(cause));
  return error ? <Empty>This view cannot be shown. Its data may be damaged.</Empty> : children;
}

function Page() {
  const { data, fault } = usePageData();
  const { view: asked, params, steps } = useRoute();
  const main = useRef<HTMLElement>(null);
  const views = data ? viewsOf(data) : [];
  const postsKey = data?.kind === 'run' && postsView(data).key;
  const view = views.find(({ key }) => key === (asked === 'forum' || asked === 'posts' ? postsKey : asked)) ?? views[0];
  // A slider or a search changes the address too, but stays in its place.
  const place = JSON.stringify([
    view?.key,
    params.id,
    params.name,
    params.agent,
    params.part,
    params.item,
    view?.key === 'session' && params.tick,
  ]);
  const lastPlace = useRef<string>(undefined);
  useLayoutEffect(() => {
    if (!view || !main.current) return;
    document.title = [main.current.querySelector('h1')?.textContent, data && subjectOf(data), 'Stoa'].join(' · ');
    arrive(main.current, place !== lastPlace.current, lastPlace.current === undefined);
    lastPlace.current = place;
  }, [place, steps]);
  const tabs = views.flatMap(({ key, title }) =>
    title ? { text: title, href: `#${key}`, isCurrent: key === (view?.under ?? view?.key) } : [],
  );
  return (
    <Shown.Provider value={data}>
      <button type="button" class="skip" onClick={() => main.current?.focus()}>
        Skip to the content
      </button>
      <header>
        <div class="brand">
          <strong>Stoa</strong>
          {servedRun !== null && <a href="./#seeds">← Experiment</a>}
          <span>{data && subjectOf(data)}</span>
          {data && <Status data={data} isFollowing={isServed && !fault} />}
        </div>
        <Tabs label="Views" tabs={tabs} />
        <ThemeButton />
      </header>
      {data && <Notices data={data} />}
      <main ref={main} tabIndex={-1}>
        <Guarded key={place}>{view?.content}</Guarded>
        {!data && !fault && <Empty>Opening…</Empty>}
      </main>
      <footer>{data && provenanceOf(data)}</footer>
      <Standing data={data} fault={fault} />
    </Shown.Provider>
  );
}

addEventListener('keydown', (event) => {
  const search = document.querySelector<HTMLElement>('input[type="search"]');
  if (event.key !== '/' || !search || event.target === search) return;
  event.preventDefault();
  search.focus();
});

render(<Page />, document.getElementById('page') as HTMLElement);
