// A chart in its card, with the buttons that save it.
import { useContext, useLayoutEffect, useRef, useState } from 'preact/hooks';
import { type Drawing, draw } from './drawing.js';
import { provenanceOf, subjectOf } from './format.js';
import { Shown } from './links.js';
import { csvOf, save, svgOf } from './save.js';

interface ChartProps {
  title: string;
  note?: string;
  drawing(width: number): Drawing;
}

export function Chart({ title, note, drawing }: ChartProps) {
  const data = useContext(Shown);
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
  // A figure travels without its page, so it says where it comes from.
  const notes = [
    note,
    data && [subjectOf(data), provenanceOf(data, 12)].filter(Boolean).join(' · '),
    data?.ruleBased ? 'Rule-based model: no evidence about language models.' : undefined,
  ].filter((each) => each !== undefined);
  const name = [data ? subjectOf(data) : '', title];
  const formats = {
    SVG: () => save(name, 'svg', 'image/svg+xml', svgOf(drawing, title, notes)),
    CSV: () => save(name, 'csv', 'text/csv', csvOf(drawing(holder.current?.clientWidth ?? 0).rows)),
  };
  return (
    <figure class="card chart">
      <figcaption>
        <h2>{title}</h2>
        {Object.entries(formats).map(([format, onClick]) => (
          <button key={format} type="button" onClick={onClick} aria-label={`Download "${title}" as ${format}`}>
            {format}
          </button>
        ))}
      </figcaption>
      <div ref={holder} />
      {note && <p class="note">{note}</p>}
    </figure>
  );
}
