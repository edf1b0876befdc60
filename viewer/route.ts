import { useState } from 'preact/hooks';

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

function routeOf(hash: string): Route {
  const [view = '', query] = hash.slice(1).split('?');
  return { view, params: Object.fromEntries(new URLSearchParams(query)) };
}

/** Browsers refuse to change the address as often as a dragged slider would. */
const SETTLE_MS = 150;

let shown = routeOf(location.hash);
let show = (_: Route) => {};
let timer: ReturnType<typeof setTimeout> | undefined;
const lastOf = new Map<string, string>();

export const address = () => linkTo(shown.view, shown.params);

/** A value of the present address. The whole page is drawn again whenever that changes. */
export const param = (key: string) => shown.params[key];

/** The address at which the reader left a view, with its search and its order. */
export const wayBack = (view: string) => lastOf.get(view);

function settle(): void {
  if (timer === undefined) return;
  clearTimeout(timer);
  timer = undefined;
  history.replaceState(null, '', address());
}

/** Changes the present view with no new step in the history, as a slider or a search box should. */
export function adjust(changes: Params): void {
  shown = routeOf(linkTo(shown.view, { ...shown.params, ...changes }));
  show(shown);
  clearTimeout(timer);
  timer = setTimeout(settle, SETTLE_MS);
}

let steps = 0;

// A link must leave the right address behind it, for the way back.
addEventListener('click', settle, { capture: true });
addEventListener('hashchange', () => {
  clearTimeout(timer);
  timer = undefined;
  lastOf.set(shown.view, address());
  shown = routeOf(location.hash);
  steps++;
  show(shown);
});

/** `steps` counts the moves through the history, of which `adjust` makes none. */
export function useRoute(): Route & { steps: number } {
  const [, setRoute] = useState(shown);
  show = setRoute;
  return { ...shown, steps };
}
