import { address } from './route.js';

/** What a view fetches may take this many frames to be drawn. */
const MOST_FRAMES = 60;

/** By address: how far the reader had scrolled, and which of the view's links led away. */
const places = new Map<string, { top: number; link: number }>();
let isGoingOn = false;
let frame = 0;

const links = () => [...document.querySelectorAll<HTMLElement>('main a')];

history.scrollRestoration = 'manual';
addEventListener(
  'click',
  ({ target }) => {
    const link = target instanceof Element && target.closest<HTMLElement>('a[href^="#"]');
    if (!link) return;
    places.set(address(), { top: scrollY, link: links().indexOf(link) });
    isGoingOn = !link.classList.contains('back') && link.getAttribute('href') !== address();
  },
  { capture: true },
);

/** On the way back, the reader's place. Otherwise what the address seeks, or the top of a view that `isNew`. */
export function arrive(main: HTMLElement, isNew: boolean, isFirst: boolean): void {
  const place = isGoingOn ? undefined : places.get(address());
  isGoingOn = false;
  cancelAnimationFrame(frame);
  if (isNew && !isFirst) main.focus({ preventScroll: true });
  if (!place) {
    if (isNew) scrollTo(0, 0);
    document.querySelector('.sought')?.scrollIntoView({ block: 'center' });
    return;
  }
  const restore = (framesLeft: number) => {
    const link = links()[place.link];
    scrollTo(0, place.top);
    link?.focus({ preventScroll: true });
    if (place.link >= 0 && !link && framesLeft > 0) frame = requestAnimationFrame(() => restore(framesLeft - 1));
  };
  restore(MOST_FRAMES);
}
