import type { RunData } from '../study/report/data.js';
import { Table } from './parts.js';

const LONGEST_CELL = 300;

const cellText = (cell: unknown) => {
  const text = String(cell ?? '');
  return text.length > LONGEST_CELL ? `${text.slice(0, LONGEST_CELL)}…` : text;
};

export function Tables({ run: { tables } }: { run: RunData }) {
  return (
    <>
      {tables.map(({ name, columns, rows }) => (
        <div key={name}>
          <h2>{name}</h2>
          <Table label={name} head={columns} rows={rows.map((row) => row.map(cellText))} />
        </div>
      ))}
    </>
  );
}
