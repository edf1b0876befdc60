// The tables and events of plugins.
import type { RunData } from '../study/report/data.js';
import { placesOf } from './entry.js';
import { counted } from './format.js';
import { Empty, PagedTable } from './parts.js';
import { linkTo } from './route.js';

export function Tables({ run }: { run: RunData }) {
  const { tables } = run;
  const cellOf = (text: string) =>
    placesOf(run).has(text) ? (
      <a class="whole" href={linkTo('thread', { id: text })}>
        {text.slice(0, 8)}
      </a>
    ) : (
      <div class="cell">{text}</div>
    );
  return (
    <>
      <h1>Tables</h1>
      {tables.length === 0 && <Empty>No plugin has a table or an event here.</Empty>}
      {tables.map(({ name, columns, rows }, index) => (
        <div key={name}>
          <h2>
            {name} <span class="note">{counted(rows.length, 'row')}</span>
          </h2>
          <PagedTable
            {...{ label: name, of: rows, step: 20, name: `show${index}`, empty: 'It has no rows.' }}
            head={columns.map((column, place) =>
              rows.every((row) => typeof (row[place] ?? 0) === 'number') ? `#${column}` : column,
            )}
            row={(row) => row.map((cell) => cellOf(String(cell ?? '')))}
          />
        </div>
      ))}
    </>
  );
}
