import { type ComponentChildren, render } from 'preact';
import { useErrorBoundary, useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { PageData } from '../study/report/data.js';
import { Empty, Tabs, Tag } from './parts.js';
import { useRoute } from './route.js';
import { isServed, useSupply } from './supply.js';
import { viewsOf } from './views.js';

const SYSTEM_DARK = matchMedia('(prefers-color-scheme: dark)');

/** The page follows the system until this is pressed. */
function ThemeButton() {
  const [isDark, setDark] = useState(SYSTEM_DARK.matches);
  const { dataset } = document.documentElement;
  SYSTEM_DARK.onchange = ({ matches }) => dataset.theme ?? setDark(matches);
  const toggle = () => {
    dataset.theme = isDark ? 'light' : 'dark';
    setDark(!isDark);
  };
  return (
    <button
      type="button"
      class="theme"
      onClick={toggle}
      aria-label={`Switch to the ${isDark ? 'light' : 'dark'} theme`}
    >
      {isDark ? 'Light' : 'Dark'}
    </button>
  );
}

function Status({ data, isFollowing }: { data: PageData; isFollowing: boolean }) {
  if (data.kind !== 'run' || data.status === 'done') return null;
  if (data.status !== 'running') return <Tag tone={data.status === 'damaged' ? 'bad' : 'warn'}>{data.status}</Tag>;
  return <Tag tone={isFollowing ? 'good' : 'warn'}>{isFollowing ? 'live' : 'unfinished'}</Tag>;
}

function Notices({ data, fault }: { data?: PageData; fault?: string }) {
  return (
    <div class="notices" aria-live="polite">
      {data?.ruleBased && (
        <p class="notice calm">
          <strong>Rule-based.</strong> The offline model was used here. What it does is no evidence about language
          models.
        </p>
      )}
      {[...(fault ? [fault] : []), ...(data?.notices ?? [])].map((text) => (
        <p key={text} class="notice">
          {text}
        </p>
      ))}
      {data && data.leftOut.length > 0 && (
        <details class="notice calm">
          <summary>To open quickly, this page leaves some things out. The charts and totals cover everything.</summary>
          <ul>
            {data.leftOut.map((text) => (
              <li key={text}>{text}</li>
            ))}
          </ul>
        </details>
      )}
    </div>
  );
}

function provenanceOf(data: PageData): string {
  if (data.kind === 'experiment') return `Design ${data.hash.slice(0, 16)} · ${data.models.join(', ')}`;
  if (data.kind !== 'run') return '';
  return `Seed ${data.seed} · ${data.models.join(', ')} · stoa-sim ${data.release} · digest ${data.digest || 'none'}`;
}

/** One view that cannot be drawn must not take the menu with it. */
function Guarded({ children }: { children: ComponentChildren }) {
  const [error] = useErrorBoundary((cause) => console.error(cause));
  return error ? <Empty>This view cannot be shown. Its data may be damaged.</Empty> : children;
}

function Page() {
  const { data, fault } = useSupply();
  const { view: asked, params } = useRoute();
  const main = useRef<HTMLElement>(null);
  const views = data ? viewsOf(data, params) : [];
  const view = views.find(({ key }) => key === asked) ?? views[0];
  // A slider or a search changes the address too, but stays in its place.
  const place = JSON.stringify([
    view?.key,
    params.id,
    params.name,
    params.agent,
    params.part,
    view?.key === 'session' && params.tick,
  ]);
  const hasMoved = useRef(false);
  useLayoutEffect(() => {
    if (!view) return;
    document.title = [main.current?.querySelector('h1')?.textContent, data?.name, 'Stoa'].join(' · ');
    if (hasMoved.current) main.current?.focus({ preventScroll: true });
    hasMoved.current = true;
    scrollTo(0, 0);
    document.querySelector('.sought')?.scrollIntoView({ block: 'center' });
  }, [place]);
  const tabs = views.flatMap(({ key, title }) =>
    title ? { text: title, href: `#${key}`, isCurrent: key === (view?.under ?? view?.key) } : [],
  );
  return (
    <>
      <button type="button" class="skip" onClick={() => main.current?.focus()}>
        Skip to the content
      </button>
      <header>
        <div class="brand">
          <strong>Stoa</strong>
          <span>{data?.name}</span>
          {data && <Status data={data} isFollowing={isServed && !fault} />}
        </div>
        <Tabs label="Views" tabs={tabs} />
        <ThemeButton />
      </header>
      <Notices data={data} fault={fault} />
      <main ref={main} tabIndex={-1}>
        <Guarded key={place}>{view?.content}</Guarded>
        {!data && !fault && <Empty>Opening…</Empty>}
      </main>
      <footer>{data && provenanceOf(data)}</footer>
    </>
  );
}

addEventListener('keydown', (event) => {
  const search = document.querySelector<HTMLElement>('input[type="search"]');
  if (event.key !== '/' || !search || event.target === search) return;
  event.preventDefault();
  search.focus();
});

render(<Page />, document.getElementById('page') as HTMLElement);
