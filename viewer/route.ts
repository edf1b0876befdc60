import { useEffect, useState } from 'preact/hooks';

type Params = Record<string, string | number | undefined>;

/** All that is on show is in the address, as `#view?key=value`, so every view has a link. */
export interface Route {
  view: string;
  params: Record<string, string | undefined>;
}

export function linkTo(view: string, params: Params = {}): string {
  const given = Object.entries(params).flatMap(([key, value]) =>
    value === undefined || value === '' ? [] : [[key, `${value}`]],
  );
  return given.length > 0 ? `#${view}?${new URLSearchParams(given)}` : `#${view}`;
}

function current(): Route {
  const [view = '', query] = location.hash.slice(1).split('?');
  return { view, params: Object.fromEntries(new URLSearchParams(query)) };
}

/** Changes the present view with no new step in the history, as a slider or a search box should. */
export function adjust(changes: Params): void {
  const { view, params } = current();
  location.replace(linkTo(view, { ...params, ...changes }));
  // The browser's own event comes later, by when a stale value would have been put back into the control.
  dispatchEvent(new Event('hashchange'));
}

export function useRoute(): Route {
  const [route, setRoute] = useState(current);
  useEffect(() => {
    const follow = () => setRoute(current());
    addEventListener('hashchange', follow);
    follow();
    return () => removeEventListener('hashchange', follow);
  }, []);
  return route;
}
