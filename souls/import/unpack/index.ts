import { spawnSync } from 'node:child_process';
import { closeSync, openSync, readSync, statSync } from 'node:fs';
import { codeOf, InputError } from '../../../runtime/errors.js';
import { bundled, fileError, fileSize } from '../../../runtime/files.js';
import { clip, grouped, oneLine } from '../../../runtime/text.js';
import { MOST_BYTES } from './limits.js';
import type { Ending, Unpacked } from './main.js';

const SECONDS = 120;
const HEAP_MIB = 2048;

/** By their first four bytes. */
const FORMATS = [
  { start: '504b0304', ending: '.xlsx', is: 'a workbook or another zip file', remedy: 'Call a workbook .xlsx.' },
  { start: '50415231', ending: '.parquet', is: 'Parquet', remedy: 'Call it .parquet.' },
  { start: 'd0cf11e0', is: 'an old or encrypted workbook', remedy: 'Save it as .xlsx with no password, or as CSV.' },
];

/** What a binary file is, whatever it is called. */
export function formatOf(file: string) {
  const start = Buffer.alloc(4);
  try {
    // To open a pipe would wait for ever.
    if (!statSync(file).isFile()) throw new InputError(`${file}: this is not a file. Give the path of one.`);
    const descriptor = openSync(file, 'r');
    readSync(descriptor, start);
    closeSync(descriptor);
  } catch (error) {
    throw fileError(file, error);
  }
  return FORMATS.find((format) => format.start === start.toString('hex'));
}

/**
 * The cells of a compressed table. Its libraries are asynchronous, and a file can lie to them about its size, so they
 * run in a process of their own, with limits on its time, heap and output.
 */
export function unpacked<Own extends Ending>(file: string, ending: Own): Unpacked<Own> {
  const format = formatOf(file);
  if (format?.ending !== ending) {
    const cause = format ? `, but ${format.is}. ${format.remedy}` : '. If it is text, call it .csv or .json.';
    throw new InputError(`${file}: this is no ${ending} file${cause}`);
  }
  if (fileSize(file) > MOST_BYTES) {
    throw new InputError(
      `${file}: ${grouped(fileSize(file))} bytes is over the limit of ${grouped(MOST_BYTES)}. Shorten it.`,
    );
  }
  const { status, stdout, stderr, error } = spawnSync(
    process.execPath,
    [`--max-old-space-size=${HEAP_MIB}`, '--no-warnings', bundled('dist/souls/import/unpack/main.js'), ending, file],
    { encoding: 'utf8', timeout: SECONDS * 1000, maxBuffer: MOST_BYTES, stdio: ['ignore', 'pipe', 'pipe'] },
  );
  if (status === 0 && !error) return JSON.parse(stdout);
  if (status === 2) throw new InputError(`${file}: ${clip(oneLine(stderr), 400)}`);
  if (['ETIMEDOUT', 'ENOBUFS'].includes(codeOf(error) ?? '') || /heap out of memory/.test(stderr ?? '')) {
    throw new InputError(
      `${file}: it does not unpack within ${SECONDS} seconds, ${grouped(HEAP_MIB)} MiB of memory and ${grouped(MOST_BYTES)} bytes. Shorten it, or save it as CSV.`,
    );
  }
  throw error ?? new Error(`${file}: the process that unpacks it failed. ${stderr}`);
}
