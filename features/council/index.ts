// The council on any platform: it decides on proposals, amends the constitution, and keeps the public log.
import { defineFeature, type Feature } from '../../agents/kit/index.js';
import { content } from '../content/index.js';
import { messages, notice } from '../messages/index.js';
import { moderation } from '../moderation/index.js';
import { convene } from './meeting.js';
import { clerk, councillor } from './offices.js';
import { act } from './offline.js';
import { COUNCIL, type LogEntry, type PublicLog } from './state.js';
import { councilMetrics, councilTables } from './tables.js';
import { getDecision, getLog, getProposals, propose, publicEntry } from './tools.js';
import { say, wording } from './wording.js';

export { dueAt, openProposals, stewardOn } from './meeting.js';
export type { LogEntry, StewardBallot, StewardVote } from './state.js';
export { councilTables } from './tables.js';
export { COUNCIL, publicEntry };

/** Proposals, the council that decides on them, and the public log. */
export const council: Feature<PublicLog, LogEntry> = defineFeature({
  ...COUNCIL,
  version: 1,
  needsConstitution: true,
  needs: [content, messages, moderation],
  events: ['decision', 'emergency', 'ruling', 'verdict'],
  apply: (log, entry: LogEntry) => log.apply(entry),
  tools: { get_governance_log: getLog, get_proposals: getProposals, get_governance_decision: getDecision, propose },
  tables: councilTables,
  metrics: councilMetrics,
  wording: { ...wording, ...councillor.wording, ...clerk.wording },
  offline: { act },
  caption(c, item) {
    const category: string | undefined = Object(item).proposal;
    return category ? say.caption(c, { category }) : undefined;
  },
  take(c, input) {
    if (input.type !== 'emergency') return [];
    const { text } = Object(input);
    return [
      { type: 'emergency', id: c.id(), at: c.at, text },
      notice(c, c.id('notice'), say.emergencyNotice(c, { text })),
    ];
  },
  endTick: convene,
});
