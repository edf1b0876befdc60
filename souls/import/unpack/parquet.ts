import { parquetMetadata, parquetReadObjects, parquetSchema } from 'hyparquet';
import { compressors } from 'hyparquet-compressors';
import { cellText } from './cells.js';
import { checkBytes, checkCells } from './limits.js';

/** Lists and objects keep their shape, and all else becomes text. */
function plain(cell: unknown): unknown {
  if (typeof cell !== 'object' || cell === null || cell instanceof Date) return cellText(cell);
  if (Array.isArray(cell) || ArrayBuffer.isView(cell)) return Array.from(cell as unknown[], plain);
  return Object.fromEntries(Object.entries(cell).map(([key, part]) => [key, plain(part)]));
}

/** A 32-bit 0.1 arrives as 0.10000000149011612. */
function shortest(float: unknown): unknown {
  if (typeof float !== 'number') return float;
  const spellings = [6, 7, 8, 9].map((digits) => Number(float.toPrecision(digits)));
  return spellings.find((each) => Math.fround(each) === float) ?? float;
}

export async function readParquet({ buffer: file }: Uint8Array<ArrayBuffer>) {
  const metadata = parquetMetadata(file);
  const chunks = metadata.row_groups.flatMap(({ columns }) => columns.flatMap(({ meta_data: chunk }) => chunk ?? []));
  checkBytes(chunks.reduce((sum, chunk) => sum + Number(chunk.total_uncompressed_size), 0));
  checkCells(chunks.reduce((sum, chunk) => sum + Number(chunk.num_values), 0));
  const columns = parquetSchema(metadata).children.map(({ element }) => element);
  const records = await parquetReadObjects({ file, metadata, compressors });
  let characters = 0;
  const rows = records.map((record) => {
    const cells = columns.map(({ name, type }) => plain(type === 'FLOAT' ? shortest(record[name]) : record[name]));
    // A long text is stored once, however many rows have it.
    characters += JSON.stringify(cells).length;
    checkBytes(characters);
    return cells;
  });
  return { header: columns.map(({ name }) => name), rows };
}
