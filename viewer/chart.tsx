import { type PlotOptions, plot } from '@observablehq/plot';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { clip } from './wording.js';

/** Each can be read on the light page, on the dark one and on paper. */
const COLOURS = ['#3b7dd8', '#e0802b', '#2a9d78', '#c2569b', '#8b6fd6', '#a8922a', '#d65550', '#6f8794'];
const LINE_HEIGHT = 20;

export function colourOf(index: number): string {
  return COLOURS[index % COLOURS.length] ?? '';
}

export interface Drawing extends Omit<PlotOptions, 'legend'> {
  /** The names of the colours, in order. */
  legend?: string[];
}

function element(name: string, attributes: Record<string, string | number>, text = ''): SVGElement {
  const made = document.createElementNS('http://www.w3.org/2000/svg', name);
  for (const [key, value] of Object.entries(attributes)) made.setAttribute(key, `${value}`);
  made.textContent = text;
  return made;
}

/** Plot's own legend is HTML, which a downloaded SVG would lack. */
function addLegend(svg: Element, names: string[], width: number): void {
  const ruler = document.createElement('canvas').getContext('2d');
  if (ruler) ruler.font = '12px system-ui, sans-serif';
  let [x, y] = [4, Number(svg.getAttribute('height')) + 18];
  names.forEach((whole, index) => {
    const name = clip(whole, 36);
    const room = 30 + (ruler?.measureText(name).width ?? name.length * 7);
    if (x > 4 && x + room > width) [x, y] = [4, y + LINE_HEIGHT];
    svg.append(
      element('rect', { x, y: y - 9, width: 10, height: 10, rx: 2, fill: colourOf(index) }),
      element('text', { x: x + 15, y, 'text-anchor': 'start' }, name),
    );
    x += room;
  });
  svg.setAttribute('height', `${y + 8}`);
  svg.setAttribute('viewBox', `0 0 ${width} ${y + 8}`);
}

function draw({ legend, ...options }: Drawing, width: number, title: string): Element {
  const color = legend && { domain: legend, range: legend.map((_, index) => colourOf(index)) };
  const margins = { marginLeft: 52, marginRight: 16, marginTop: 28, marginBottom: 40 };
  const svg = plot({ width, height: 250, ...margins, color, ariaLabel: title, className: 'plot', ...options });
  // The page's policy allows no style but its own.
  svg.querySelector('style')?.remove();
  svg.setAttribute('font-size', '12');
  if (legend && legend.length > 1) addLegend(svg, legend, width);
  return svg;
}

/** Dark on white, whatever the page's theme. */
function download(svg: Element, title: string, caveat?: string): void {
  const copy = svg.cloneNode(true) as Element;
  copy.setAttribute('color', '#1c1c1c');
  for (const tip of copy.querySelectorAll('[aria-label="tip"]')) tip.remove();
  for (const link of copy.querySelectorAll('a')) link.replaceWith(...link.childNodes);
  for (const halo of copy.querySelectorAll('[stroke^="var("]')) halo.setAttribute('stroke', '#fff');
  copy.prepend(element('title', {}, title), element('rect', { width: '100%', height: '100%', fill: '#fff' }));
  if (caveat) {
    const height = Number(copy.getAttribute('height')) + LINE_HEIGHT;
    copy.append(element('text', { x: 4, y: height - 6, 'text-anchor': 'start', 'font-size': 10 }, caveat));
    copy.setAttribute('height', `${height}`);
    copy.setAttribute('viewBox', `0 0 ${copy.getAttribute('width')} ${height}`);
  }
  const link = document.createElement('a');
  link.href = URL.createObjectURL(new Blob([new XMLSerializer().serializeToString(copy)], { type: 'image/svg+xml' }));
  link.download = `${title.toLowerCase().replace(/[^a-z\d]+/g, '-')}.svg`;
  link.click();
  URL.revokeObjectURL(link.href);
}

interface ChartProps {
  title: string;
  note?: string;
  /** A figure travels without its page, so the download says so too. */
  ruleBased: boolean;
  drawing(width: number): Drawing;
}

export function Chart({ title, note, ruleBased, drawing }: ChartProps) {
  const holder = useRef<HTMLDivElement>(null);
  const [width, setWidth] = useState(0);
  useLayoutEffect(() => {
    const observer = new ResizeObserver(() => setWidth(holder.current?.clientWidth ?? 0));
    if (holder.current) observer.observe(holder.current);
    return () => observer.disconnect();
  }, []);
  useLayoutEffect(() => {
    const room = holder.current?.clientWidth;
    if (room) holder.current?.replaceChildren(draw(drawing(room), room, title));
  }, [width, drawing, title]);
  const save = () => {
    const svg = holder.current?.firstElementChild;
    if (svg) download(svg, title, ruleBased ? 'Rule-based model: no evidence about language models.' : undefined);
  };
  return (
    <figure class="card chart">
      <figcaption>
        <h2>{title}</h2>
        <button type="button" onClick={save} aria-label={`Download "${title}" as SVG`}>
          SVG
        </button>
      </figcaption>
      <div ref={holder} />
      {note && <p class="note">{note}</p>}
    </figure>
  );
}
