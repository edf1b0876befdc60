import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { estimate } from '../study/index.js';
import { folder } from './support/runs.js';

const estimateOf = (text) => estimate(join(folder({ 's.yaml': text }), 's.yaml'));

describe('a scenario as people save it', () => {
  it('is read inside a Markdown fence', async () => {
    expect((await estimateOf('```yaml\r\nticks: 3\r\n```\r\n')).ticks).toBe(3);
  });

  it('gives the same agents however an accent in a name is encoded', async () => {
    const text = 'cohorts:\n  - name: Zürich\n    generate: 40\n';
    expect(await estimateOf(text.normalize('NFD'))).toEqual(await estimateOf(text));
  });

  it.each([
    [' \n', /s\.yaml: this file is empty/],
    ['seed:\u00a07\nticks: 3\n', /s\.yaml:1: this line has a no-break space/],
    ['// pilot\n{"ticks": 3}\n', /s\.yaml:1: this is no comment/],
    ['```yaml\nticks: "3"\n```\n', /s\.yaml:2: "ticks" must be .*, not "3"\. Leave out the quotes\./],
  ])('is refused with the cause named: %j', async (text, message) => {
    await expect(estimateOf(text)).rejects.toThrow(message);
  });
});
