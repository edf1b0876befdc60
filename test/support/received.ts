import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { seal } from '../../runtime/chain.js';
import { records } from './runs.js';
import { changeManifest } from './saved.js';

/** Makes a run into one that somebody else could send: its events are changed at will, and its chain is whole. */
export function rewriteEvents(dir, change) {
  let head = '';
  const lines = change(records(dir).map(({ hash: _, ...event }) => event)).map((event) => {
    const { text, digest } = seal(event, head);
    head = digest;
    return `${text}\n`;
  });
  writeFileSync(join(dir, 'events.ndjson'), lines.join(''));
  changeManifest(dir, { digest: head });
}

/** Gives the agents these names, in the order in which they joined. */
export function renameAgents(dir, names) {
  rewriteEvents(dir, (events) => {
    const joined = events.filter(({ type }) => type === 'joined').map(({ agent }) => agent);
    return JSON.parse(JSON.stringify(events), (_, value) => names[joined.indexOf(value)] ?? value);
  });
}
