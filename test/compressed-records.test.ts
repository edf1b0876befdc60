import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Log, readRecords } from '../runtime/chain.js';
import { InputError } from '../runtime/errors.js';
import { sha256 } from '../runtime/hash.js';
import { folder } from './support/runs.js';

const path = () => join(folder({}), 'records.ndjson.gz');

/** Each group is one gzip member. */
function written(file, groups) {
  const log = new Log(file);
  for (const group of groups) {
    for (const record of group) log.append(record);
    log.flush();
  }
  log.close();
  return file;
}

const noise = (hashes) => ({
  text: Array.from({ length: hashes }, (_, index) => sha256(`${hashes} ${index}`)).join('é'),
});

test('records come back whole wherever members and reads end, and any gzip reader can open them', () => {
  const file = path();
  const sizes = fc.array(fc.array(fc.nat(1500), { maxLength: 3 }), { maxLength: 6 });
  fc.assert(
    fc.property(sizes, (groups) => {
      const records = groups.map((group) => group.map(noise));
      expect([...readRecords(written(file, records))]).toEqual(records.flat());
      if (records.flat().length > 0)
        expect(String(gunzipSync(readFileSync(file))).match(/\n/g)).toHaveLength(records.flat().length);
    }),
    { seed: 1, numRuns: 30 },
  );
});

test('a flipped bit never passes for other records', () => {
  const records = [noise(1), noise(2), noise(3)];
  const file = written(path(), [records.slice(0, 2), records.slice(2)]);
  const whole = readFileSync(file);
  for (let at = 0; at < whole.length; at++) {
    writeFileSync(file, whole.with(at, whole[at] ^ (1 << (at % 8))));
    let found;
    try {
      found = [...readRecords(file)];
    } catch (error) {
      expect(error).toBeInstanceOf(InputError);
      continue;
    }
    expect(found, `byte ${at}`).toEqual(records);
  }
});

test('a file that was cut short is damaged', () => {
  const file = written(path(), [[noise(9)]]);
  writeFileSync(file, readFileSync(file).subarray(0, -40));
  expect(() => [...readRecords(file)]).toThrow('is damaged');
});
