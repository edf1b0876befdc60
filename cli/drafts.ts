import { minuteOf } from '../runtime/clock.js';
import { counted, oneLine } from '../runtime/text.js';
import { type DraftOptions, drafts } from '../sim/drafts.js';
import type { QueuedDraft } from '../sim/run/draft-queue.js';
import { command, report } from './terminal.js';

export function draftsText(all: QueuedDraft[], showAll = false): string {
  const shown = all.filter(({ status }) => showAll || status === 'pending_approval');
  const entries = shown.map(({ id, agent, at, topic, status, decision, reason, body }) => {
    const state = decision ? `${decision}, once the run goes on` : `${status}${reason ? `: ${oneLine(reason)}` : ''}`;
    return `${id.slice(0, 8)}  ${agent} on ${oneLine(topic)}, ${minuteOf(at)} (${state})\n  ${oneLine(body)}`;
  });
  const waiting = all.filter(({ status, decision }) => status === 'pending_approval' && !decision).length;
  return [...entries, `${counted(all.length, 'draft')}, ${waiting} waiting for approval.`].join('\n\n');
}

export function action(dir: string, { json, all, ...options }: DraftOptions & { json?: boolean; all?: boolean }): void {
  report(drafts(dir, options), { json }, (result) => {
    if (result.recorded) return `Recorded. It takes effect when the run goes on:\n  ${command('resume', dir)}`;
    const isWaiting = result.drafts.some(({ status, decision }) => status === 'pending_approval' && !decision);
    return (
      draftsText(result.drafts, all) +
      (isWaiting ? ` To decide on one: ${command('drafts', dir, '--approve', 'ID')}` : '')
    );
  });
}
