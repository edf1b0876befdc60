import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { parseData } from '../sim/scenarios/document.js';
import { BUILT_IN } from '../sim/scenarios/registry.js';
import { scenarioSchemaOf } from '../sim/scenarios/schema.js';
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

  it('may quote its numbers and booleans, and a text that spells one stays a text', () => {
    const text = `{"seed": "07", "ticks": "12", "hideScores": "True", "graph": {"random": "2"},
      "cohorts": [{"name": "5", "activity": "0.5", "closing": "false"}], "interventions": [{"at": ["1", 2], "broadcast": "3"}]}`;
    expect(parseData(text, 's.json', scenarioSchemaOf(BUILT_IN))).toEqual({
      ...{ seed: '07', ticks: 12, hideScores: true, graph: { random: 2 } },
      cohorts: [{ name: '5', activity: 0.5, closing: false }],
      interventions: [{ at: [1, 2], broadcast: '3' }],
    });
  });

  it.each([
    [' \n', /s\.yaml: this file is empty/],
    ['seed:\u00a07\nticks: 3\n', /s\.yaml:1: this line has a no-break space/],
    ['// pilot\n{"ticks": 3}\n', /s\.yaml:1: this is no comment/],
    ['```yaml\nticks: "3 days"\n```\n', /s\.yaml:2: "ticks" must be .*, not "3 days"/],
    ['ticks: "-3"', /"ticks" must be at least 0, not -3/],
    ['interventions: [{ message: { to: 7, body: Hello } }]', /"to" must be a text, not 7\. Put it in quotes/],
  ])('is refused with the cause named: %j', async (text, message) => {
    await expect(estimateOf(text)).rejects.toThrow(message);
  });
});
