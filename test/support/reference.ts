import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { judgeRequest } from '../../agents/gates/judge.js';
import { interview } from '../../agents/interview.js';
import { sha256 } from '../../runtime/hash.js';

/** The run behind `BEHAVIOUR`. Its four days and its unruly residents give every official some work. */
export const REFERENCE = {
  seed: 'reference',
  ticks: 12,
  tickMinutes: 480,
  cohorts: [
    { name: 'residents', generate: 12, activity: 0.7, offline: { malformed: 0.05, ruleBreaking: 0.2, proposing: 0.5 } },
    { name: 'cast', activity: 0.15 },
    { name: 'regulars', kind: 'regular', generate: 8, activity: 0.8 },
    { name: 'brands', kind: 'publisher', generate: 2, activity: 0.5, publisher: { requireApproval: false } },
  ],
};

// No transcript holds what the gates' judge or a probe asks, so these stand for them.
const UNRECORDED = [
  judgeRequest({}, { title: 'Title', body: 'Body', source: 'Source', style: 'question' }),
  judgeRequest({}, { kind: 'gist', body: 'Code' }),
  ...[{}, { scale: [1, 5] }, { choices: ['yes', 'no'] }]
    .map((form) => interview({ settings: {}, turns: [] }, { question: 'Why?', ...form }).next().value)
    .map(({ settings: _, ...request }) => request),
].map(({ needs: _, ...request }) => request);

/** A hash of what happened in a run, and of all that its agents and officials saw and said. */
export function behaviourOf({ dir, digest }) {
  const names = readdirSync(join(dir, 'transcripts')).sort();
  const transcripts = names.map((name) => readFileSync(join(dir, 'transcripts', name), 'utf8'));
  return sha256(digest + transcripts.join('') + JSON.stringify(UNRECORDED)).slice(0, 16);
}
