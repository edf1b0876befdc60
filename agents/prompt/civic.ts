import { dayOf, minuteOf } from '../../runtime/clock.js';
import { REASON_LIMIT } from '../../runtime/protocol/civic-operations.js';
import type { CivicOutcome, Decision, LogEntry, Mail, Ruling } from '../../runtime/protocol/civic-views.js';
import { counted } from '../../runtime/text.js';
import { block, byline, idTag, quoted } from './quote.js';

const TITLE = 80;
const PREVIEW = 200;

/** `a suspension of 3 days under Article V § 1` */
export function sanctionText({ action, days = 0, provision }: Ruling): string {
  const name = {
    dismiss: 'no sanction',
    warn: 'a warning',
    remove: 'a removal',
    suspend: `a suspension of ${counted(days, 'day')}`,
  };
  return `${name[action]}${provision ? ` under ${provision}` : ''}`;
}

function effectText({ category, outcome, amendment }: Decision): string {
  if (amendment) return `; ${amendment.provision} is in version ${amendment.version} of the constitution`;
  return outcome === 'passed' && category !== 'routine' ? '; no lawful text could be drafted, so nothing changes' : '';
}

function decisionText(decision: Decision, limit: number): string {
  const { title, category, outcome, seats, steward, stewardReason } = decision;
  const ayes = seats.filter(({ vote }) => vote === 'yes').length + Number(steward === 'yes');
  const why = stewardReason ? ` The Steward's reason: ${quoted(stewardReason, limit)}` : '';
  return `The ${category} proposal ${quoted(title, TITLE)} ${outcome === 'vetoed' ? 'was vetoed by the Steward' : outcome} with ${ayes} of 5 for it${effectText(decision)}.${why}`;
}

export function entryText(entry: LogEntry, limit = PREVIEW): string {
  switch (entry.type) {
    case 'ruling':
      return `Ruling on ${entry.subject}: ${sanctionText(entry)}. ${quoted(entry.reason, limit)}`;
    case 'verdict':
      return `Appeal of ${entry.subject}: ${entry.outcome === 'unheard' ? 'not heard' : `the ruling is ${entry.outcome}`}. ${quoted(entry.reason, limit)}`;
    case 'decision':
      return decisionText(entry, limit);
    case 'emergency':
      return `Emergency measure of the Steward: ${quoted(entry.text, limit)}`;
  }
}

function entryLine(entry: LogEntry, limit?: number): string {
  return `- ${dayOf(entry.at)} ${entryText(entry, limit)} ${idTag(entry.id)}`;
}

function fullEntry(entry: LogEntry): string[] {
  if (entry.type !== 'decision') return [entryLine(entry, REASON_LIMIT)];
  const seats = entry.seats.map(
    ({ seat, vote, opinion, reason }) => `${seat} (${vote}):\n${block(`${opinion}\n${reason}`.trim(), REASON_LIMIT)}`,
  );
  const amendment = entry.amendment ? [`The new text:\n${block(entry.amendment.text, REASON_LIMIT)}`] : [];
  return [entryLine(entry, REASON_LIMIT), ...seats, `The Steward: ${entry.steward}`, ...amendment];
}

function mailLines({ id, at, kind, from, body }: Mail): string {
  const head = `- ${kind} from ${from}, ${minuteOf(at)}`;
  return kind === 'friend request'
    ? `${head}. Answer it with manage_friendship.`
    : `${head} ${idTag(id)}\n${block(body, REASON_LIMIT, '  ')}`;
}

const rest = (more: number, what: string) => (more > 0 ? [`And ${more} ${what}.`] : []);

function linesOf(outcome: CivicOutcome, reader: string): string[] {
  switch (outcome.kind) {
    case 'inbox': {
      const head = outcome.unread
        ? 'Inbox:'
        : `Inbox: nothing unread.${outcome.mail.length > 0 ? ' The last that you read:' : ''}`;
      return [head, ...outcome.mail.map(mailLines), ...rest(outcome.more, 'more unread')];
    }
    case 'friends': {
      const { friends, requests, blocked } = outcome;
      return Object.entries({ Friends: friends, 'Asking you': requests, Blocked: blocked }).map(
        ([label, names]) => `${label}: ${names.join(', ') || '(nobody)'}`,
      );
    }
    case 'record':
      return [
        `${counted(outcome.rulings.length, 'ruling')} against you, and ${counted(outcome.appealsLeft, 'appeal')} left this quarter.`,
        ...outcome.rulings.map((ruling) => `${entryLine(ruling)}${ruling.appeal ? ` · appeal: ${ruling.appeal}` : ''}`),
      ];
    case 'log':
      return [
        outcome.entries.length > 0 ? 'The log, newest first:' : 'The log is empty.',
        ...outcome.entries.map((entry) => entryLine(entry)),
        ...rest(outcome.more, 'older'),
      ];
    case 'proposals':
      return [
        outcome.proposals.length > 0 ? 'Proposals, newest first:' : 'There are no proposals.',
        ...outcome.proposals.map(
          ({ id, title, author, category, status }) =>
            `- ${quoted(title, TITLE)} ${byline(author, reader)} · ${category} · ${status} ${idTag(id)}`,
        ),
        ...rest(outcome.more, 'older'),
      ];
    case 'entry':
      return fullEntry(outcome.entry);
  }
}

export function renderCivic(outcome: CivicOutcome, reader: string): string {
  return linesOf(outcome, reader).join('\n');
}
