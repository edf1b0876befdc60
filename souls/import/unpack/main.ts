// The process that `unpacked` starts. It prints a table as JSON, or else exits 2 with the reason.
import { readFileSync } from 'node:fs';
import { InputError, messageOf } from '../../../runtime/errors.js';
import { clip } from '../../../runtime/text.js';
import { readParquet } from './parquet.js';
import { readWorkbook } from './workbook.js';

const READERS = { '.xlsx': readWorkbook, '.parquet': readParquet };

export type Ending = keyof typeof READERS;
export type Unpacked<Own extends Ending> = Awaited<ReturnType<(typeof READERS)[Own]>>;

const [ending, file] = process.argv.slice(2) as [Ending, string];
try {
  process.stdout.write(JSON.stringify(await READERS[ending](new Uint8Array(readFileSync(file)))));
} catch (error) {
  const damage = `this ${ending} file cannot be read (${clip(messageOf(error), 200)}). Save it again, or as CSV.`;
  process.stderr.write(error instanceof InputError ? error.message : damage);
  process.exitCode = 2;
}
