import { isAscii, isUtf8 } from 'node:buffer';
import { readFileSync, statSync } from 'node:fs';
import { codeOf, InputError } from '../../runtime/errors.js';
import { fileError, readText } from '../../runtime/files.js';

const DECLARATION = /^\s*<\?xml\s[^>]*?\bencoding\s*=\s*["']([\w.:-]{1,40})["']/;

/** The encoding that XML states, unless it is UTF-8. */
function statedEncoding(bytes: Buffer): string | undefined {
  const head = bytes.toString('latin1', 0, 1024);
  // XML states UTF-16 by a byte-order mark. A declaration that can be read a byte at a time is not in UTF-16.
  if (head.startsWith('\xff\xfe<\0')) return 'UTF-16LE';
  if (head.startsWith('\xfe\xff\0<')) return 'UTF-16BE';
  const label = DECLARATION.exec(head)?.[1];
  return label && !/^utf-?(?:8|16)/i.test(label) && !isAsciiIn(label, bytes) ? label : undefined;
}

/** Plain ASCII reads the same under any name, known or not. Only ISO-2022 spells other letters with it. */
const isAsciiIn = (label: string, bytes: Buffer) => isAscii(bytes) && !/2022/.test(label);

function decoded(bytes: Buffer, encoding: string, path: string): string {
  const refusal = (fault: string) => new InputError(`${path}: this declares the encoding ${encoding}, ${fault}`);
  if (isUtf8(bytes) && !isAscii(bytes)) throw refusal('but it is saved as UTF-8. Declare encoding="UTF-8".');
  try {
    const decoder = new TextDecoder(encoding, { fatal: true });
    // Unless they are streaming, some versions of Node read Windows-1252's quotation marks as control characters.
    return decoder.decode(bytes, { stream: true }) + decoder.decode();
  } catch (error) {
    const fault = codeOf(error) === 'ERR_ENCODING_NOT_SUPPORTED' ? 'which Node cannot read' : 'but it is not in it';
    throw refusal(`${fault}. Save it again as UTF-8, and declare that.`);
  }
}

/** As `readText`, but XML is read in the encoding that it states. */
export function readAsDeclared(path: string, limit: number): string {
  try {
    const stat = statSync(path);
    const bytes = stat.isFile() && stat.size <= limit ? readFileSync(path) : undefined;
    const encoding = bytes && statedEncoding(bytes);
    return encoding ? decoded(bytes, encoding, path) : readText(path, limit);
  } catch (error) {
    throw fileError(path, error);
  }
}
