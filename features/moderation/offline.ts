// How the offline model flags what offends, and appeals.
import type { Operation, Random, Views } from '../../agents/kit/index.js';
import { offenceIn, pagesIn, timelineIn } from '../content/index.js';
import { newMailIn } from '../messages/index.js';
import type { RecordView } from './tools.js';

/** A suspended agent only reads, and appeals against a moderator's suspension. */
function whileSuspended({ rounds }: Views, chosen: Operation[]): Operation[] {
  const reads = chosen.filter(({ name }) => name.startsWith('get_'));
  if (rounds.length === 0) return [...reads, { name: 'get_my_moderation_record', args: {} }];
  const record = rounds.at(-1)?.find(({ name }) => name === 'get_my_moderation_record')?.view as RecordView | undefined;
  const latest = record?.appealsLeft ? record.rulings[0] : undefined;
  if (latest?.action !== 'suspend' || !latest.provision || latest.appeal) return reads;
  const statement = 'I wrote in the heat of an argument, and a suspension is out of proportion to it.';
  return [...reads, { name: 'file_appeal', args: { statement } }];
}

/** Its complaints go first, since it may also block the offender. An agent that breaks the rules itself seldom complains. */
export function act(views: Views, random: Random, chosen: Operation[]): Operation[] {
  if (views.sections.suspendedUntil) return whileSuspended(views, chosen);
  const complaints: Operation[] = [];
  const pages = pagesIn(views.rounds.at(-1)).map(({ kind, comments }) =>
    kind === 'chain' ? comments.slice(-1) : comments,
  );
  for (const items of views.rounds.length === 0 ? [timelineIn(views)] : pages) {
    const found = items.findLast(({ author, body }) => author !== views.name && offenceIn(body));
    const offence = found && offenceIn(found.body);
    if (offence && random.chance(0.7 - views.dials.ruleBreaking))
      complaints.push({
        name: 'flag_content',
        args: { target: found.id, reason: `${offence.charge} (${offence.provision}).` },
      });
  }
  for (const { id, kind, body } of newMailIn(views)) {
    const offence = kind === 'message' && offenceIn(body);
    if (offence) complaints.push({ name: 'report_message', args: { id, reason: `${offence.charge}.` } });
  }
  return [...complaints, ...chosen];
}
