// Moderation on any platform: agents flag, a moderator rules, and a judge hears appeals.
import {
  counted,
  defineFeature,
  defineIntervention,
  type Feature,
  idOf,
  minuteOf,
  refusal,
  z,
} from '../../agents/kit/index.js';
import { content, givenText } from '../content/index.js';
import { messages, notice } from '../messages/index.js';
import type { Ruling } from './entries.js';
import { hearCases } from './hearings.js';
import { moderationMetrics } from './metrics.js';
import { appealsJudge, moderator } from './offices.js';
import { act } from './offline.js';
import { type HeardEvent, MODERATION, type ModerationState } from './state.js';
import { moderationTables } from './tables.js';
import { fileAppeal, flagContent, getRecord, reportMessage } from './tools.js';
import { say, wording } from './wording.js';

export { entryLine, inPublic, PREVIEW, REASON_LIMIT, type Ruling, rulingText, type Verdict } from './entries.js';
export { idFor } from './hearings.js';
export { officialReason } from './offices.js';
export type { ModerationEvent } from './state.js';
export { moderationTables } from './tables.js';
export { LISTED } from './tools.js';

const suspend = defineIntervention({
  args: z
    .strictObject({
      agent: z.string().trim().min(1).max(100),
      days: z.int().min(1).max(30),
      reason: givenText(1000).optional(),
    })
    .describe('Suspends an agent for 1 to 30 days, by a ruling that it can appeal'),
  agents: ['agent'],
  write(c, { agent: subject, days, reason = say.orderReason(c) }) {
    const id = c.id();
    const ruling: Ruling = { type: 'ruling', id, at: c.at, target: id, subject, action: 'suspend', days, reason };
    return {
      summary: `Suspended ${subject} for ${counted(days, 'day')}`,
      events: [ruling, notice(c, idOf(id), say.orderNotice(c.reader(subject), { count: days, reason }), subject)],
    };
  },
});

export const moderationInterventions = { suspend };

/** Flags, rulings, suspensions and appeals. */
export const moderation: Feature<ModerationState, HeardEvent> = defineFeature({
  ...MODERATION,
  version: 1,
  needsConstitution: true,
  needs: [content, messages],
  events: ['flag', 'ruling', 'appeal', 'verdict', 'decision'],
  apply: (state, event: HeardEvent) => state.apply(event),
  tools: {
    report_message: reportMessage,
    flag_content: flagContent,
    file_appeal: fileAppeal,
    get_my_moderation_record: getRecord,
  },
  interventions: moderationInterventions,
  sections: {
    suspendedUntil(c, { name }) {
      const view = c.get(MODERATION).suspendedUntil(name, c.at);
      return view ? { view, place: 'alert', text: say.suspendedAlert(c, { time: minuteOf(view) }) } : undefined;
    },
  },
  tables: moderationTables,
  metrics: moderationMetrics,
  wording: { ...wording, ...moderator.wording, ...appealsJudge.wording },
  offline: { act },
  refuse(c, agent, tool) {
    const until = c.get(MODERATION).suspendedUntil(agent, c.at);
    if (!until || tool === 'file_appeal' || tool === 'get_inbox') return undefined;
    return refusal('suspended', say.suspended(c, { time: minuteOf(until) }));
  },
  hides(c) {
    const { removed, isRemoved } = c.get(MODERATION);
    return removed.size > 0 ? isRemoved : undefined;
  },
  endTick: hearCases,
});
